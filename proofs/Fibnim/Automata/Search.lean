import Fibnim.Automata.Plan
import Std.Data.HashMap

/-!
# Finding walks

Nothing here is trusted, and nothing is proved of it. It runs a machine on every letter, minimises
what it finds, and packs the result. A mistake only makes the kernel refuse the walk.
-/

namespace Fibnim.Automata.Search

/-- A node's moves have a letter and a target: 0 or 1 for an answer, and otherwise 2 + a node. -/
structure Graph where
  guards : Array Nat := #[]
  built : Array Nat := #[]
  moves : Array (Array (Nat × Nat)) := #[]

def letters (S : Places) (k guard : Nat) : Array (Nat × Nat) :=
  (Array.range (S.radix ^ k)).filterMap fun c =>
    match S.advance k guard c with
    | 0 => none
    | next + 1 => some (c, next)

/-- Every node that numerals reach, unless that takes more than `budget` moves. -/
def explore (S : Places) (k : Nat) (R : Reader) (budget : Nat) : Option Graph := do
  let mut guards := #[0]
  let mut built := #[R.start]
  let mut moves := #[]
  let mut numbers : Std.HashMap (Nat × Nat) Nat := {((0, R.start), 0)}
  let mut allowed : Std.HashMap Nat (Array (Nat × Nat)) := {}
  while R.start > 1 && moves.size < built.size do
    if built.size * S.radix ^ k > budget then failure
    let guard := guards[moves.size]!
    unless allowed.contains guard do allowed := allowed.insert guard (letters S k guard)
    let loaded := R.load built[moves.size]!
    let mut row := #[]
    for (c, next) in allowed[guard]! do
      let state := R.step loaded c
      if state < 2 then row := row.push (c, state); continue
      match numbers[(next, state)]? with
      | some node => row := row.push (c, node + 2)
      | none =>
        numbers := numbers.insert (next, state) built.size
        row := row.push (c, built.size + 2)
        guards := guards.push next
        built := built.push state
    moves := moves.push row
  return ⟨guards, built, moves⟩

/-- For each target, whether some word from it gets this answer. -/
def reaching (sources : Array (Array Nat)) (answers : Array Nat) (answer : Nat) : Array Bool :=
  Id.run do
  let mut found := answers.map (· == answer)
  let mut waiting := (Array.range answers.size).filter (found[·]!)
  while !waiting.isEmpty do
    let target := waiting.back!
    waiting := waiting.pop
    for source in sources[target]! do
      unless found[source]! do
        found := found.set! source true
        waiting := waiting.push source
  return found

/-- Each target's state in the least table, by Moore's refinement, and the number of states. -/
def classes (moves : Array (Array (Nat × Nat))) (answers : Array Nat) : Array Nat × Nat := Id.run do
  let mut sources := Array.replicate answers.size #[]
  for node in [:moves.size] do
    for (_, target) in moves[node]! do
      if target != 0 || sources[0]!.back? != some (node + 2) then
        sources := sources.modify target (·.push (node + 2))
  let accepts := reaching sources answers 1
  let rejects := reaching sources answers 0
  let moves := moves.map (·.filter (accepts[·.2]!))
  let mut states := answers.mapIdx fun i answer =>
    if !accepts[i]! then 0 else if !rejects[i]! then 1 else 2 + answer
  let mut count := 0
  repeat
    let before := states
    let mut numbers : Std.HashMap UInt64 Nat := {}
    for node in [:moves.size] do
      if before[node + 2]! < 2 then continue
      let key := moves[node]!.foldl (init := hash before[node + 2]!) fun key (c, target) =>
        mixHash key (c + 1048576 * before[target]!).toUInt64
      numbers := numbers.insertIfNew key (numbers.size + 2)
      states := states.set! (node + 2) numbers[key]!
    if numbers.size + 2 == count then break
    count := numbers.size + 2
  return (states, count)

/-- The kernel shifts a whole leaf to read one row of it. -/
partial def pack (rows : Array Nat) : Rows :=
  let width := (rows.foldl max 0).log2 + 1
  let half := rows.size / 2
  if half > 0 && width * rows.size > 8192 then .node half (pack rows[:half]) (pack rows[half:])
  else .leaf width (rows.foldr (fun row later => later <<< width ||| row) 0)

def packRow (width : Nat) (field : Nat → Nat) (moves : Array (Nat × Nat)) : Nat :=
  moves.foldl (init := 0) fun row (c, target) =>
    if target == 0 then row else row ||| field target <<< (width * c)

structure Found where
  table : Table
  walk : Walk
  nodes : Nat
  deriving Inhabited

def certify (R : Reader) (graph : Graph) : Found := Id.run do
  let answers := #[0, 1] ++ graph.built.map fun state => if state < 2 then state else R.answer state
  let (states, count) := classes graph.moves answers
  let width := (count - 1).log2 + 1
  let mut rows := Array.replicate count 0
  for node in [:graph.moves.size] do
    let state := states[node + 2]!
    if state > 1 && rows[state]! == 0 then
      rows := rows.set! state
        (answers[node + 2]! + 2 * packRow width (states[·]!) graph.moves[node]!)
  let nodeWidth := (graph.built.size - 1).log2 + 1
  let successors := graph.moves.map (packRow nodeWidth (· - 2))
  return ⟨⟨width, states[2]!, pack rows⟩,
    ⟨nodeWidth, pack graph.guards, pack states[2:], pack graph.built, pack successors⟩,
      graph.built.size⟩

/-- How many leading zeros settle the start of a subset construction. -/
def zeros (S : Places) (k : Nat) (A : View) : Nat := Id.run do
  let rows := A.rows S k
  let mut set := A.padded S rows 0
  for count in [:A.members S] do
    let next := entry (A.members S) (A.images S rows set) 0
    if next == set then return count
    set := next
  return 0

end Fibnim.Automata.Search
