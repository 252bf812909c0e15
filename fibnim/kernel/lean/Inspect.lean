import Lean.Replay
import Lean.Util.Path

/-!
# What the built modules say

This program loads the library, and has the kernel replay the declarations of the further modules
that it is given, as `leanchecker` does. For each `Fibnim.Statement.x` it prints the module that
states it, whether `Fibnim.x` is a theorem of exactly that type, and the axioms under that theorem.
It also prints every axiom that the project declares.

It prints the axioms under all the library's lemmas too, unless `--passed` says that those were
found standard before. Each is then taken to use all three.

The modules are read as data, so no macro, notation or extension in them can change the report.
-/

open Lean

abbrev Constants := Name → Option ConstantInfo

/-- Remembers the axioms under each constant, since the theorems share most of their lemmas. -/
abbrev Walk := StateRefT (Std.HashMap Name (List Name)) IO

partial def axiomsUnder (find : Constants) (name : Name) : Walk (List Name) := do
  if let some known := (← get)[name]? then return known
  let some info := find name | throw (.userError s!"unknown constant {name}")
  -- A type and its constructors mention each other.
  modify (·.insert name [])
  let mut used := info.type.getUsedConstants
  if let some value := info.value? (allowOpaque := true) then used := used ++ value.getUsedConstants
  if let .inductInfo type := info then used := used ++ type.ctors
  let mut axioms := if info matches .axiomInfo _ then [name] else []
  for next in used do
    axioms := (← axiomsUnder find next).foldr List.insert axioms
  modify (·.insert name axioms)
  return axioms

def outcome (find : Constants) (statement : Name) : Walk (List String) := do
  let name := statement.replacePrefix `Fibnim.Statement `Fibnim
  let some (.thmInfo proof) := find name | return ["missing"]
  unless proof.type == .const statement [] do return ["mistyped"]
  return "proved" :: (← axiomsUnder find name).map toString

def report (find : Constants) (modules : List (Name × ModuleData)) : Walk Unit := do
  for (module, data) in modules do
    IO.println s!"module {module}"
    for info in data.constants do
      if info matches .axiomInfo _ then IO.println s!"axiom {info.name}"
      if info.name.getPrefix == `Fibnim.Statement && info.type.isProp then
        let words := " ".intercalate (← outcome find info.name)
        IO.println s!"statement {info.name.getString!} {module} {words}"

def reportLemmas (find : Constants) (library : List (Name × ModuleData)) (passed : Bool) :
    Walk Unit := do
  for (_, data) in library do
    for info in data.constants do
      unless info matches .thmInfo _ do continue
      if passed then modify (·.insert info.name [``propext, ``Classical.choice, ``Quot.sound])
      else for used in ← axiomsUnder find info.name do IO.println s!"lemma {info.name} {used}"

def main (arguments : List String) : IO Unit := do
  initSearchPath (← findSysroot)
  let names := (arguments.erase "--passed").map String.toName
  let added ← names.mapM fun name => return (name, (← readModuleData (← findOLean name)).1)
  let needed := added.flatMap (·.2.imports.toList.map (·.module)) |>.filter (!names.contains ·)
  let env ← importModules ((`Fibnim :: needed).toArray.map ({ module := · })) {}
  let mut new : Std.HashMap Name ConstantInfo := {}
  for (_, data) in added do
    for info in data.constants do
      -- Lean makes some lemmas afresh in each module that needs them. The first is the one in use.
      unless env.contains info.name || new.contains info.name do new := new.insert info.name info
      if info.name.getPrefix == `Fibnim.Statement && env.contains info.name then
        throw (.userError s!"{info.name} is stated twice")
  let library := (env.header.moduleNames.zip env.header.moduleData).toList.filter fun (module, _) =>
    ![`Init, `Std, `Lean].contains module.getRoot
  let find name := new[name]? <|> env.find? name
  StateRefT'.run' (s := {}) do
    reportLemmas find library (arguments.contains "--passed")
    report find (library ++ added)
  try discard (env.replay new); IO.println "replayed"
  catch refusal => IO.println s!"refused {(toString refusal).replace "\n" " "}"
