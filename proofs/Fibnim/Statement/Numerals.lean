import Fibnim.Statement.Digits

/-! # Numerations other than a rule's, and patterns of figures -/

namespace Fibnim

/-- Place values that begin with `first`, and go on by a recurrence: Pell's are
`recurrent [1, 2] [2, 1]`, and those of base 3 are `recurrent [1] [3]`. -/
def recurrent (first recurrence : List Nat) (k : Nat) : Nat :=
  if k < first.length ∨ k = 0 then first.getD k 0
  else (recurrence.zipIdx.map fun (times, i) => times * recurrent first recurrence (k - 1 - i)).sum
termination_by k
decreasing_by omega

/-- The last so many figures of the greedy numeral of `n`. -/
def lastFigures (place : Nat → Nat) : Nat → Nat → List Nat
  | 0, _ => []
  | k + 1, n => n / place k :: lastFigures place k (n % place k)

/-- The numeral of `n`, most significant figure first and with no leading zero. -/
def figures (place : Nat → Nat) (n : Nat) : List Nat := (lastFigures place n n).dropWhile (· = 0)

/-- A regular expression. -/
inductive Pattern
  | empty
  | oneOf (figures : List Nat)
  | either (one other : Pattern)
  | next (first second : Pattern)
  | star (repeated : Pattern)
  deriving DecidableEq

inductive Pattern.Fits : Pattern → List Nat → Prop
  | empty : Fits .empty []
  | oneOf {figures figure} : figure ∈ figures → Fits (.oneOf figures) [figure]
  | left {p q word} : Fits p word → Fits (.either p q) word
  | right {p q word} : Fits q word → Fits (.either p q) word
  | next {p q word more} : Fits p word → Fits q more → Fits (.next p q) (word ++ more)
  | never {p} : Fits (.star p) []
  | again {p word more} : Fits p word → Fits (.star p) more → Fits (.star p) (word ++ more)

end Fibnim
