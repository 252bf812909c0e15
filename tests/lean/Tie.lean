import Fibnim.Catalogue

/-!
Prints values of the definitions in `Fibnim.Statement`, one a line: `rule function arguments value`.
The functions have the names that the claim language gives them.
-/

open Fibnim

/-- Tries each legal take, given who wins after it. -/
@[instance_reducible] def trySomeTake (heap cap : Nat) (wins : Nat → Prop)
    (decides : ∀ take, 1 ≤ take ∧ take ≤ heap ∧ take ≤ cap → Decidable (wins take)) :
    Decidable (∃ take, ∃ _ : 1 ≤ take ∧ take ≤ heap ∧ take ≤ cap, ¬ wins take) :=
  decidable_of_iff ((List.range (heap + 1)).any fun take =>
    if h : 1 ≤ take ∧ take ≤ heap ∧ take ≤ cap then !(decides take h).decide else false)
    (by simp; grind)

-- These play the game out, using nothing but the rules.
set_option warn.classDefReducibility false

instance decideWins (f : Nat → Nat) (heap cap : Nat) : Decidable (Wins f heap cap) :=
  have := trySomeTake heap cap _ fun take _ => decideWins f (heap - take) (f take)
  decidable_of_iff' _ (Iff.of_eq (Wins.eq_1 f heap cap))
termination_by heap

instance decideMisereWins (f : Nat → Nat) (heap cap : Nat) : Decidable (MisereWins f heap cap) :=
  have := trySomeTake heap cap _ fun take _ => decideMisereWins f (heap - take) (f take)
  decidable_of_iff' _ (Iff.of_eq (MisereWins.eq_1 f heap cap))
termination_by heap

instance (f : Nat → Nat) (heap : Nat) : Decidable (OpenerWins f heap) := decideWins ..

def isDigit (f : Nat → Nat) (n : Nat) : Bool := digit f (index f n) == n

def isTail (f : Nat → Nat) (t n : Nat) : Bool :=
  (List.range (terms f n + 1)).any fun i => ((numeral f n).drop i).sum == t

def rules : List (String × (Nat → Nat)) :=
  [1, 3 / 2, 2, 5 / 2, 3, 7 / 2, 8].map (fun c : Rat => (toString c, times c)) ++
    [("t+1", (· + 1)), ("t**2", (· ^ 2))]

def main : IO Unit := do
  for (rule, f) in rules do
    let say (name : String) (numbers : List Nat) :=
      IO.println (" ".intercalate (rule :: name :: numbers.map toString))
    for k in [0:40] do
      say "digit" [k, digit f k]
      say "source" [k, reach f k]
    for n in [1:51] do
      say "reply" [n, f n]
      say "is_digit" [n, (isDigit f n).toNat]
      if isDigit f n then say "index" [n, index f n]
      for term in numeral f n, place in [0:n] do say "term" [n, place, term]
      say "terms" [n, terms f n]
      say "smallest" [n, smallest f n]
      if 2 ≤ terms f n then say "gap" [n, gap f n]
      say "shift" [n, shift f n]
    for n in [0:14] do
      say "opener_wins" [n, (decide (OpenerWins f n)).toNat]
      for q in [0:n + 2] do
        say "wins" [n, q, (decide (Wins f n q)).toNat]
        say "misere_wins" [n, q, (decide (MisereWins f n q)).toNat]
        say "is_tail" [q, n, (isTail f q n).toNat]
  for a in [0:20] do IO.println s!"2 fib {a} {fib a}"
