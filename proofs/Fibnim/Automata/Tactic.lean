import Fibnim.Automata.Formula
import Fibnim.Automata.Search
import Lean.Elab.Tactic.ElabTerm
import Lean.Meta.Eval

/-!
# The `automata` tactic

`automata p within moves` proves what the `Pred` means. It finds a walk for each step of the plan,
and only if all of them fit the budget does it hand them to the kernel, as one lemma each. Nothing
here is trusted.
-/

namespace Fibnim.Automata

open Lean Meta Elab Tactic

deriving instance ToExpr for Pattern
deriving instance ToExpr for Test

def Rows.quote : Rows → Expr
  | leaf width packed => mkApp2 (mkConst ``leaf) (mkRawNatLit width) (mkRawNatLit packed)
  | node split left right => mkApp3 (mkConst ``node) (mkRawNatLit split) left.quote right.quote

instance : ToExpr Rows := ⟨Rows.quote, mkConst ``Rows⟩

deriving instance ToExpr for Table
deriving instance ToExpr for Walk
deriving instance ToExpr for Atom

/-- A step of a plan, with its table. Its declarations are named after it. -/
structure Stage where
  name : Name
  table : Table
  deriving Inhabited

def Stage.part (stage : Stage) (part : Name) : Expr := mkConst (stage.name ++ part)

/-- A stage that the kernel has yet to see. `reads` proves that `reader` is right about `plan`. -/
structure Pending where
  stage : Stage
  tracks : Nat
  plan : Expr
  reader : Expr
  reads : Expr
  block : Nat
  found : Search.Found

/-- The tables of earlier calls, whose lemmas can be used again. -/
initialize tables : IO.Ref (Std.HashMap Name Table) ← IO.mkRef {}

structure Progress where
  pending : Array Pending := #[]
  stages : Std.HashMap Name Stage := {}
  moves : Nat := 0

structure Setting where
  numeration : Expr
  places : Places
  budget : Nat

abbrev SearchM := ReaderT Setting (StateRefT Progress MetaM)

def app (function : Name) (args : Array Expr) : Expr := mkAppN (mkConst function) args

def placesOf (numeration : Expr) : Expr := app ``Numeration.toPlaces #[numeration]

/-- The kernel frees its memory after each block of so many moves. -/
def blockMoves : Nat := 10000

/-- `build` gives the machine, the same as a term, and the proof that it is right. -/
def stageOf (plan : Expr) (tracks : Nat) (build : Unit → Reader × Expr × Expr)
    (block := blockMoves) : SearchM Stage := do
  let { numeration, places, budget } ← read
  let key := hash (toString plan ++ toString numeration)
  let name := (← getMainModule) ++ Name.mkSimple s!"step{key}"
  if let some stage := (← get).stages[name]? then return stage
  if (← getEnv).contains (name ++ `decides) then
    if let some table := (← tables.get)[name]? then return ⟨name, table⟩
  let (machine, reader, reads) := build ()
  let some graph := Search.explore places tracks machine (budget - (← get).moves)
    | throwError "too large: its automata have more than {budget} moves"
  if graph.built.any fun state => state > 1 && machine.answer state > 1 then
    throwError "no automaton: a part of it has none in these numerals"
  let found := Search.certify machine graph
  let stage : Stage := ⟨name, found.table⟩
  modify fun so => ⟨so.pending.push ⟨stage, tracks, plan, reader, reads, block, found⟩,
    so.stages.insert name stage, so.moves + found.nodes * places.radix ^ tracks⟩
  return stage

def search (plan : Plan) : SearchM Stage := do
  let { numeration := N, places := S, .. } ← read
  let view (operand : Stage) (k : Nat) (sign : Bool) (tracks : List Nat) := app ``Table.view
    #[operand.part `table, app ``Places.radix #[placesOf N], toExpr k, toExpr sign, toExpr tracks]
  match plan with
  | .atom a =>
    stageOf (app ``Plan.atom #[toExpr a]) a.tracks fun _ =>
      (a.reader S, app ``Atom.reader #[placesOf N, toExpr a], app ``Plan.atom_reads #[N, toExpr a])
  | .product and k s t a s' t' b =>
    let A ← search a
    let B ← search b
    let args := #[toExpr and, toExpr k, toExpr s, toExpr t, A.part `plan, toExpr s', toExpr t',
      B.part `plan]
    stageOf (app ``Plan.product args) k fun _ =>
      (product and (A.table.view S.radix k s t) (B.table.view S.radix k s' t'),
        app ``product #[toExpr and, view A k s t, view B k s' t'],
        app ``Plan.product_reads
          (#[N] ++ args ++ #[A.part `table, B.part `table, A.part `decides, B.part `decides]))
  | .project k s t a =>
    let A ← search a
    let args := #[toExpr k, toExpr s, toExpr t, A.part `plan]
    -- Each block works out the members' rows again.
    let rows := S.states * 2 ^ A.table.width * S.radix ^ (k + 1)
    stageOf (app ``Plan.project args) k (block := min (8 * blockMoves) (blockMoves + rows)) fun _ =>
      let inner := A.table.view S.radix (k + 1) s t
      let zeros := Search.zeros S k inner
      (inner.subsets S k zeros,
        app ``View.subsets #[view A (k + 1) s t, placesOf N, toExpr k, toExpr zeros],
        app ``Plan.project_reads (#[N] ++ args ++ #[A.part `table, toExpr zeros, A.part `decides]))

def declare (N : Expr) (letters : Nat) (step : Pending) : MetaM Unit := do
  let own := step.stage.part
  let define (part type : Name) (value : Expr) : MetaM Unit := addDecl <| .defnDecl
    { name := step.stage.name ++ part, levelParams := [], type := mkConst type, value,
      hints := .abbrev, safety := .safe }
  let prove (part : Name) (type value : Expr) : MetaM Expr := do
    addDecl (.thmDecl { name := step.stage.name ++ part, levelParams := [], type, value })
    return own part
  define `plan ``Plan step.plan
  define `table ``Table (toExpr step.found.table)
  define `walk ``Walk (toExpr step.found.walk)
  define `reader ``Reader step.reader
  let args := #[placesOf N, toExpr step.tracks, own `reader, own `table, own `walk]
  let mut closed := app ``Closed.begin args
  let mut done := 0
  let all := 2 ^ step.found.walk.width
  while done < all do
    let upTo := done + max 1 (step.block / letters)
    let upTo := if upTo < step.found.nodes then upTo else all
    closed := app ``Closed.block (args ++ #[toExpr done, toExpr upTo, closed, reflBoolTrue])
    if upTo < all then
      closed ← prove (.mkSimple s!"closed{upTo}") (app ``Closed (args.push (toExpr upTo))) closed
    done := upTo
  let meaning := app ``Plan.holds #[N, own `plan]
  discard <| prove `decides (app ``Table.Decides #[own `table, N, toExpr step.tracks, meaning]) <|
    app ``Closed.decides (#[N] ++ args[1:] ++ #[meaning, step.reads, closed, reflBoolTrue])
  tables.modify (·.insert step.stage.name step.stage.table)

def prove (N pred : Expr) (budget : Nat) : MetaM Expr := do
  let planned := app ``Pred.plan #[N, pred]
  let finish (part proof : Expr) := app ``Pred.holds_of_part
    #[N, pred, part, mkApp2 (mkConst ``Eq.refl [1]) (mkConst ``Part) part, proof]
  let type := mkApp2 (mkConst ``Prod [0, 0]) (mkConst ``Places) (mkConst ``Part)
  let (places, part) ← unsafe evalExpr (Places × Part) type
    (← mkAppM ``Prod.mk #[placesOf N, planned])
  match part with
  | .unknown _ =>
    throwError "no automaton: a part of it is not linear, or needs other numerals"
  | .const false => throwError "the automata show that this is false"
  | .const true => return finish (app ``Part.const #[toExpr true]) reflBoolTrue
  | .node sign _ plan =>
    let (stage, progress) ← (search plan).run ⟨N, places, budget⟩ |>.run {}
    unless stage.table.start == sign.toNat do throwError "the automata show that this is false"
    for step in progress.pending do declare N (places.radix ^ step.tracks) step
    return finish (app ``Part.node #[toExpr sign, toExpr ([] : List Nat), stage.part `plan]) <|
      app ``Part.holds_of_table
        #[N, toExpr sign, stage.part `plan, stage.part `table, stage.part `decides, reflBoolTrue]

elab "automata " pred:term " within " budget:num : tactic => withMainContext do
  let pred ← instantiateMVars (← elabTerm pred none)
  (← getMainGoal).assign
    (← prove (← instantiateMVars (← inferType pred)).appArg! pred budget.getNat)

/-- Like `exact`, but it leaves it to the kernel to see that the two types agree. -/
elab "by_unfolding " proof:term : tactic => withMainContext do
  (← getMainGoal).assign (← elabTerm proof none)

/-- The last argument of a definition's value: the body of a `recursion`. -/
elab "body_of% " definition:ident : term => do
  return (← getConstInfo (← realizeGlobalConstNoOverloadWithInfo definition)).value!.appArg!

end Fibnim.Automata
