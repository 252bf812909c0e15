/-!
# The take-away theorems

This file imports nothing and has no lemmas, so it is all that a sceptic of these theorems reads.
A move takes from 1 to `cap` counters, and the next cap is `reply take`. Subtraction stops at 0.
-/
namespace Fibnim

/-- The mover wins in normal play, where a player who cannot move loses. -/
def Wins (reply : Nat → Nat) (heap cap : Nat) : Prop :=
  ∃ take, ∃ _ : 1 ≤ take ∧ take ≤ heap ∧ take ≤ cap, ¬ Wins reply (heap - take) (reply take)
termination_by heap

/-- The mover wins in misère play, where whoever takes the last counter loses. -/
def MisereWins (reply : Nat → Nat) (heap cap : Nat) : Prop :=
  heap = 0 ∨ ∃ take, ∃ _ : 1 ≤ take ∧ take ≤ heap ∧ take ≤ cap,
    ¬ MisereWins reply (heap - take) (reply take)
termination_by heap

/-- The opener, who may take anything but the whole heap, wins. -/
def OpenerWins (reply : Nat → Nat) (heap : Nat) : Prop := Wins reply heap (heap - 1)

/-- A rule is regular if it never falls and always allows the last take again.
No move takes 0, so a rule given from 1 on can be extended by `reply 0 = 0`. -/
structure Regular (reply : Nat → Nat) : Prop where
  mono : ∀ {s t}, s ≤ t → reply s ≤ reply t
  le_reply : ∀ t, t ≤ reply t

/-- The least `i < bound` that passes the test, or `bound` if none does. -/
def least (bound : Nat) (test : Nat → Bool) : Nat := (List.range bound).findIdx test

/-- The digits start at 1. Each is the last plus the first whose reply reaches the last. -/
def nextDigit (reply : Nat → Nat) (earlier : List Nat) : Nat :=
  match earlier.getLast? with
  | none => 1
  | some last => last + (earlier.find? (last ≤ reply ·)).getD last

/-- The first so many digits, in ascending order. -/
def firstDigits (reply : Nat → Nat) : Nat → List Nat
  | 0 => []
  | k + 1 => let earlier := firstDigits reply k; earlier ++ [nextDigit reply earlier]

/-- The digit of index `k`, counting from 0. -/
def digit (reply : Nat → Nat) (k : Nat) : Nat := nextDigit reply (firstDigits reply k)

def IsDigit (reply : Nat → Nat) (n : Nat) : Prop := ∃ k, digit reply k = n

/-- The index of the largest place value that is at most `n`, for `1 ≤ n`. -/
def topIndex (place : Nat → Nat) (n : Nat) : Nat := least n fun k => n < place (k + 1)

/-- The terms of the greedy sum of place values that makes `n`, largest first. -/
def greedy (place : Nat → Nat) (n : Nat) : List Nat :=
  let largest := place (topIndex place n)
  if 1 ≤ largest ∧ largest ≤ n then largest :: greedy place (n - largest) else []
termination_by n
decreasing_by omega

/-- A rule's numerals have its digits as their place values. -/
def numeral (reply : Nat → Nat) (n : Nat) : List Nat := greedy (digit reply) n

def index (reply : Nat → Nat) (n : Nat) : Nat := topIndex (digit reply) n

def terms (reply : Nat → Nat) (n : Nat) : Nat := (numeral reply n).length

/-- The numeral's smallest term, for `1 ≤ n`. -/
def smallest (reply : Nat → Nat) (n : Nat) : Nat := (numeral reply n).getLast?.getD 0

/-- `t` is the sum of the smallest few terms of `n`'s numeral, possibly none or all. -/
def IsTail (reply : Nat → Nat) (t n : Nat) : Prop := ∃ i, ((numeral reply n).drop i).sum = t

namespace Statement

def pair_rule : Prop := ∀ reply, Regular reply → ∀ heap cap, 1 ≤ heap →
  (Wins reply heap cap ↔ smallest reply heap ≤ cap)

def winning_take : Prop := ∀ reply, Regular reply → ∀ heap, 1 ≤ heap →
  ¬ Wins reply (heap - smallest reply heap) (reply (smallest reply heap))

def opener_loses_on_digits : Prop := ∀ reply, Regular reply → ∀ heap, 1 ≤ heap →
  (OpenerWins reply heap ↔ ¬ IsDigit reply heap)

def terms_are_separated : Prop := ∀ reply, Regular reply → ∀ heap, 2 ≤ terms reply heap →
  reply (smallest reply heap) < smallest reply (heap - smallest reply heap)

def numeral_is_unique : Prop := ∀ reply, Regular reply → ∀ heap d,
  IsDigit reply d ∧ d < heap ∧ reply d < smallest reply (heap - d) → smallest reply heap = d

def misere_shift : Prop := ∀ reply heap cap, 1 ≤ heap →
  (MisereWins reply heap cap ↔ Wins reply (heap - 1) cap)

def all_winning_takes : Prop := ∀ reply, Regular reply → ∀ heap take, 1 ≤ take → take ≤ heap →
  (¬ Wins reply (heap - take) (reply take) ↔
    take = heap ∨ (IsTail reply take heap ∧ reply take < smallest reply (heap - take)))

end Fibnim.Statement
