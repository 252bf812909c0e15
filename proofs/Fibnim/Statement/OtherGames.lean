import Fibnim.Statement.Digits

/-! # The theorems about Nim and Wythoff's game -/

namespace Fibnim

/-- The mover wins at Nim, where a move lowers one heap and a player who cannot move loses. -/
def NimWins (heaps : List Nat) : Prop :=
  ∃ before heap after left, ∃ _ : heaps = before ++ heap :: after ∧ left < heap,
    ¬ NimWins (before ++ left :: after)
termination_by heaps.sum
decreasing_by simp_all

/-- The mover wins at misère Nim, where whoever takes the last counter loses. -/
def MisereNimWins (heaps : List Nat) : Prop :=
  heaps.sum = 0 ∨ ∃ before heap after left, ∃ _ : heaps = before ++ heap :: after ∧ left < heap,
    ¬ MisereNimWins (before ++ left :: after)
termination_by heaps.sum
decreasing_by simp_all

/-- The mover wins Wythoff's game, where a move lowers one heap, or both by the same amount. -/
def WythoffWins (a b : Nat) : Prop :=
  ∃ x y, ∃ _ : (x < a ∧ y = b) ∨ (x = a ∧ y < b) ∨ (x < a ∧ y < b ∧ a - x = b - y),
    ¬ WythoffWins x y
termination_by a + b

namespace Statement

/-! ## Nim, with any number of heaps -/

def nim_xor_rule : Prop := ∀ heaps, NimWins heaps ↔ heaps.foldr (· ^^^ ·) 0 ≠ 0

def misere_nim_rule : Prop := ∀ heaps,
  MisereNimWins heaps ↔ ¬ (heaps.foldr (· ^^^ ·) 0 ≠ 0 ↔ heaps.foldr max 0 ≤ 1)

/-! ## Wythoff's game -/

def wythoff_golden_ratio : Prop := ∀ a b,
  let difference := max a b - min a b
  ¬ WythoffWins a b ↔ min a b = (difference + Nat.sqrt (5 * difference ^ 2)) / 2

def wythoff_numerals : Prop := ∀ a b,
  ¬ WythoffWins a b ↔ max a b = shift (times 2) (min a b) ∧
    (min a b = 0 ∨ index (times 2) (smallest (times 2) (min a b)) % 2 = 0)

end Fibnim.Statement
