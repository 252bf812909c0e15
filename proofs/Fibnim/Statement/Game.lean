/-!
# Games from their moves, and recursive definitions

This file imports nothing and has no lemmas. Play is on a sum of positions: a move replaces one of
them by any number of others.
-/

namespace Fibnim

abbrev Position := List Int

/-- A function of so many integers. -/
@[reducible] def Curried (α : Type) : Nat → Type
  | 0 => α
  | size + 1 => Int → Curried α size

def Curried.at {α : Type} : {size : Nat} → Curried α size → Position → α
  | 0, value, _ => value
  | _ + 1, f, p => Curried.at (f (p.headD 0)) p.tail

/-- So many numbers, of which none is negative. -/
def Natural : Nat → Position → Prop
  | 0, p => match p with | [] => True | _ => False
  | size + 1, p => match p with | [] => False | x :: others => 0 ≤ x ∧ Natural size others

/-- The first so many numbers come earlier, as in a dictionary, and no way down is endless. -/
def Before : Nat → Position → Position → Prop
  | 0, _, _ => False
  | size + 1, p, q =>
    0 ≤ p.headD 0 ∧ (p.headD 0 < q.headD 0 ∨ p.headD 0 = q.headD 0 ∧ Before size p.tail q.tail)

/-- `.each low high` is `for ... in range(low, high)`, `.when` is `if`, and `.to` has what is left.
-/
inductive Move
  | each (low high : Int) (move : Int → Move)
  | when (test : Prop) (move : Move)
  | to (parts : List Position)

/-- Some way to make the move leaves parts with this property. -/
def Move.Leaves (property : List Position → Prop) : Move → Prop
  | each low high move => ∃ t, low ≤ t ∧ t < high ∧ (move t).Leaves property
  | when test move => test ∧ move.Leaves property
  | .to parts => property parts

structure Game where
  size : Nat
  given : Curried Prop size
  moves : Curried (List Move) size
  measure : List (Curried Int size)
  misere : Bool := false

namespace Game

variable (game : Game)

def Legal (p : Position) : Prop := Natural game.size p ∧ game.given.at p

def CanLeave (p : Position) (property : List Position → Prop) : Prop :=
  (game.moves.at p).foldr (fun move others => move.Leaves property ∨ others) False

def Lower (q p : Position) : Prop :=
  Before game.measure.length (game.measure.map (·.at q)) (game.measure.map (·.at p))

/-- Play ends: a move leaves only legal positions, each of a lower measure. -/
def Ends : Prop := ∀ p parts, game.Legal p → game.CanLeave p (· = parts) →
  ∀ q ∈ parts, game.Legal q ∧ game.Lower q p

def Step (sum next : List Position) : Prop := ∃ before p parts after,
  sum = before ++ p :: after ∧ game.CanLeave p (· = parts) ∧ next = before ++ parts ++ after

/-- The mover can force a win. A player with no move loses, or in misère play wins. -/
inductive Wins : List Position → Prop
  | stuck {sum} : game.misere → (∀ next, ¬ game.Step sum next) → Wins sum
  | move {sum next} : game.Step sum next → (game.misere → ∃ reply, game.Step next reply) →
      (∀ reply, game.Step next reply → Wins reply) → Wins sum

def wins (p : Position) : Prop := game.Legal p ∧ game.Wins [p]

def nimSum (value : Position → Nat) (sum : List Position) : Nat := sum.foldr (value · ^^^ ·) 0

/-- Each value is the least that no move leaves. -/
def IsGrundy (value : Position → Nat) : Prop := ∀ p, game.Legal p →
  ¬ game.CanLeave p (nimSum value · = value p) ∧ ∀ v, v < value p →
    game.CanLeave p (nimSum value · = v)

open Classical in
/-- The Grundy value in normal play. If play ends, there is just one. -/
noncomputable def grundy (p : Position) : Int :=
  if game.Legal p then (epsilon game.IsGrundy p : Nat) else 0

end Game

def Earlier (size : Nat) (q p : Position) : Prop := Natural size q ∧ Before size q p

open Classical in
/-- The one function that equals its `body`. A call that does not descend gives `nothing`. -/
noncomputable def recursion {α : Type} (size : Nat) (nothing : α)
    (body : (Position → α) → Curried α size) : Position → α :=
  @epsilon _ ⟨fun _ => nothing⟩ fun f => ∀ p, f p =
    if Natural size p then (body fun q => if Earlier size q p then f q else nothing).at p
    else nothing

end Fibnim
