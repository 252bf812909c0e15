import Lean.Environment
import Lean.Util.FoldConsts
import Lean.Util.Path

/-!
# What the built modules say

`lean --run Inspect.lean MODULE...` prints, for each `Fibnim.Statement.x`, the module that states
it, whether `Fibnim.x` is a theorem of exactly that type, and the axioms under that theorem. It also
prints every axiom that the project declares.

The modules are read as data, so no macro, notation or extension in them can change the report.
-/

open Lean

/-- Remembers the axioms under each constant, since the theorems share most of their lemmas. -/
abbrev Walk := StateT (Std.HashMap Name (List Name)) IO

partial def axiomsUnder (env : Environment) (name : Name) : Walk (List Name) := do
  if let some known := (← get)[name]? then return known
  let some info := env.find? name | throw (.userError s!"unknown constant {name}")
  -- A type and its constructors mention each other.
  modify (·.insert name [])
  let mut used := info.type.getUsedConstants
  if let some value := info.value? (allowOpaque := true) then used := used ++ value.getUsedConstants
  if let .inductInfo type := info then used := used ++ type.ctors
  let mut axioms := if info matches .axiomInfo _ then [name] else []
  for next in used do
    axioms := (← axiomsUnder env next).foldr List.insert axioms
  modify (·.insert name axioms)
  return axioms

def outcome (env : Environment) (statement : Name) : Walk (List String) := do
  let name := statement.replacePrefix `Fibnim.Statement `Fibnim
  let some (.thmInfo proof) := env.find? name | return ["missing"]
  unless proof.type == .const statement [] do return ["mistyped"]
  return "proved" :: (← axiomsUnder env name).map toString

def report (env : Environment) : Walk Unit := do
  for module in env.header.moduleNames, data in env.header.moduleData do
    if [`Init, `Std, `Lean].contains module.getRoot then continue
    IO.println s!"module {module}"
    for info in data.constants do
      if info matches .axiomInfo _ then IO.println s!"axiom {info.name}"
      if info.name.getPrefix == `Fibnim.Statement && info.type.isProp then
        let words := " ".intercalate (← outcome env info.name)
        IO.println s!"statement {info.name.getString!} {module} {words}"

def main (modules : List String) : IO Unit := do
  initSearchPath (← findSysroot)
  let env ← importModules (modules.toArray.map ({ module := ·.toName })) {}
  (report env).run' {}
