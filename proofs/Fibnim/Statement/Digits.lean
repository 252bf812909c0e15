import Fibnim.Statement.TakeAway

/-!
# The theorems about digits and numerals

Numbers are natural numbers, whose subtraction stops at 0, unless they are marked `Rat`.
-/

namespace Fibnim

/-- The rule "at most `factor` times the last take". Fibonacci Nim is `times 2`. -/
def times (factor : Rat) (take : Nat) : Nat := (factor * take).floor.toNat

/-- The index differences of neighbouring terms. -/
def gaps (reply : Nat → Nat) (n : Nat) : List Nat :=
  let indices := (numeral reply n).map (index reply)
  List.zipWith (· - ·) indices indices.tail

/-- The least index difference of neighbouring terms, for a numeral of two terms or more. -/
def gap (reply : Nat → Nat) (n : Nat) : Nat := (gaps reply n).min?.getD 0

/-- `n` with every term of its numeral moved up one digit. -/
def shift (reply : Nat → Nat) (n : Nat) : Nat :=
  ((numeral reply n).map fun term => digit reply (index reply term + 1)).sum

/-- A list of digits, each beyond the reply to the next. -/
def Separated (reply : Nat → Nat) : List Nat → Prop
  | [] => True
  | [d] => IsDigit reply d
  | d :: e :: rest => IsDigit reply d ∧ reply e < d ∧ Separated reply (e :: rest)

/-- The Fibonacci numbers. -/
def fib : Nat → Nat
  | 0 => 0
  | 1 => 1
  | k + 2 => fib (k + 1) + fib k

/-! ## The lag -/

/-- The index of the first digit whose reply reaches digit `k`. -/
def reach (reply : Nat → Nat) (k : Nat) : Nat :=
  least k fun i => digit reply k ≤ reply (digit reply i)

/-- How far back from digit `k + 1` lies the digit that was added to make it. -/
def lagAt (reply : Nat → Nat) (k : Nat) : Nat := k + 1 - reach reply k

/-- `lag` is the final value of `lagAt`. -/
def IsLag (reply : Nat → Nat) (lag : Nat) : Prop := ∃ n, ∀ k, n ≤ k → lagAt reply k = lag

/-- `start` is one more than the least index at which `lagAt` is `lag`. -/
def IsStart (reply : Nat → Nat) (lag start : Nat) : Prop :=
  ∃ n, start = n + 1 ∧ lagAt reply n = lag ∧ ∀ k, k < n → lagAt reply k ≠ lag

/-- The recurrence with this lag holds from `start` on, and no index in it is negative. -/
def Recurs (reply : Nat → Nat) (lag start : Nat) : Prop :=
  1 ≤ lag ∧ lag ≤ start ∧
    ∀ k, start ≤ k → digit reply k = digit reply (k - 1) + digit reply (k - lag)

/-- What the certificate of one factor establishes. -/
structure Certified (factor : Rat) (lag start : Nat) (low high : Rat) : Prop where
  one_le_low : 1 ≤ low
  within : low ≤ factor ∧ factor < high
  isLag : IsLag (times factor) lag
  isStart : IsStart (times factor) lag start
  recurs_iff : ∀ s, Recurs (times factor) lag s ↔ start ≤ s
  same_digits_iff : ∀ other : Rat, 1 ≤ other →
    (digit (times other) = digit (times factor) ↔ low ≤ other ∧ other < high)

namespace Statement

/-! ## Every regular rule -/

/-- The numeral is a separated sum of digits that makes the heap, and there is no other. -/
def separated_sum_is_numeral : Prop := ∀ reply, Regular reply → ∀ heap list,
  (Separated reply list ∧ list.sum = heap ↔ list = numeral reply heap)

/-! ## Every rational factor -/

def factor_is_regular : Prop := ∀ factor : Rat, 1 ≤ factor → Regular (times factor)

def least_gap_is_floor_of_factor : Prop := ∀ factor : Rat, 1 ≤ factor →
  let floor := factor.floor.toNat
  terms (times factor) (floor + 2) = 2 ∧ ∀ heap, 2 ≤ terms (times factor) heap →
    floor ≤ gap (times factor) heap ∧ gap (times factor) (floor + 2) = floor

def lag_never_falls : Prop := ∀ factor : Rat, 1 ≤ factor →
  ∀ i k, i ≤ k → lagAt (times factor) i ≤ lagAt (times factor) k

def lag_settles : Prop := ∀ factor : Rat, 1 ≤ factor →
  ∃ lag, IsLag (times factor) lag ∧ lag ≤ (factor.floor.toNat + 1) ^ 2

/-- The lag and the start exist, and the recurrence holds from the start and from no earlier. -/
def lag_recurrence : Prop := ∀ factor : Rat, 1 ≤ factor →
  ∃ lag start, IsLag (times factor) lag ∧ IsStart (times factor) lag start ∧
    Recurs (times factor) lag start ∧ ∀ s, Recurs (times factor) lag s → start ≤ s

/-- A lag that is the same `lag` indices later is final. -/
def certificate_is_sound : Prop := ∀ factor : Rat, 1 ≤ factor → ∀ n lag,
  lagAt (times factor) n = lag → lagAt (times factor) (n + lag) = lag →
    ∀ k, n ≤ k → lagAt (times factor) k = lag

/-- Another factor has the same digits exactly when it lies between the ratios of digits that
occur up to the end of a certificate's window. -/
def digits_are_stable : Prop := ∀ factor other : Rat, 1 ≤ factor → 1 ≤ other → ∀ n lag,
  let a := digit (times factor)
  let m := reach (times factor)
  lagAt (times factor) n = lag → lagAt (times factor) (n + lag) = lag →
    (digit (times other) = a ↔
      ∀ k, k ≤ n + lag → a k ≤ other * a (m k) ∧ (1 ≤ m k → other * a (m k - 1) < a k))

/-! ## Factor 2 -/

def zeckendorf : Prop := ∀ k heap, 1 ≤ heap →
  digit (times 2) k = fib (k + 2) ∧ (terms (times 2) heap = 1 ∨ 2 ≤ gap (times 2) heap)

end Fibnim.Statement
