import Fibnim.Statement.Language

/-!
# The catalogue's claims

Printed from their trees by `python -m fibnim.engines.lean`. `Fibnim.Catalogue` shows that each
follows from the theorem that was written by hand.
-/

namespace Fibnim.Claim.printed_pair_rule

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ cap : Int, 1 ≤ cap → (wins
  rule heap cap ↔ smallest rule heap ≤ cap))

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ cap : Int, 1 ≤ cap → heap ≥
  0 ∧ cap ≥ 0 ∧ heap ≥ 1)

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_pair_rule

def Fibnim.Statement.printed_pair_rule : Prop := Claim.printed_pair_rule.statement

namespace Fibnim.Claim.printed_winning_take

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → ¬ wins rule (heap - smallest
  rule heap) (reply rule (smallest rule heap))

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → heap ≥ 1 ∧ smallest rule heap
  ≥ 1 ∧ heap - smallest rule heap ≥ 0 ∧ reply rule (smallest rule heap) ≥ 0

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_winning_take

def Fibnim.Statement.printed_winning_take : Prop := Claim.printed_winning_take.statement

namespace Fibnim.Claim.printed_opener_loses_on_digits

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (opener_wins rule heap ↔ ¬
  is_digit rule heap)

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → heap ≥ 0

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_opener_loses_on_digits

def Fibnim.Statement.printed_opener_loses_on_digits : Prop :=
  Claim.printed_opener_loses_on_digits.statement

namespace Fibnim.Claim.printed_terms_are_separated

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → terms rule heap ≥ 2 → reply rule
  (smallest rule heap) < smallest rule (heap - smallest rule heap)

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → heap ≥ 0 ∧ (¬ (terms rule heap
  ≥ 2) ∨ heap ≥ 1 ∧ smallest rule heap ≥ 1 ∧ heap - smallest rule heap ≥ 1)

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_terms_are_separated

def Fibnim.Statement.printed_terms_are_separated : Prop :=
  Claim.printed_terms_are_separated.statement

namespace Fibnim.Claim.printed_numeral_is_unique

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ d : Int, 1 ≤ d → is_digit
  rule d ∧ d < heap ∧ reply rule d < smallest rule (heap - d) → smallest rule heap = d)

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ d : Int, 1 ≤ d → (¬
  (is_digit rule d ∧ d < heap) ∨ d ≥ 1 ∧ heap - d ≥ 1) ∧ (¬ (is_digit rule d ∧ d < heap ∧ reply rule
  d < smallest rule (heap - d)) ∨ heap ≥ 1))

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_numeral_is_unique

def Fibnim.Statement.printed_numeral_is_unique : Prop := Claim.printed_numeral_is_unique.statement

namespace Fibnim.Claim.printed_misere_shift

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ cap : Int, 1 ≤ cap →
  (misere_wins rule heap cap ↔ wins rule (heap - 1) cap))

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ cap : Int, 1 ≤ cap → heap ≥
  0 ∧ cap ≥ 0 ∧ heap - 1 ≥ 0)

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_misere_shift

def Fibnim.Statement.printed_misere_shift : Prop := Claim.printed_misere_shift.statement

namespace Fibnim.Claim.printed_all_winning_takes

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ take : Int, 1 ≤ take → take ≤
  heap → (¬ wins rule (heap - take) (reply rule take) ↔ take = heap ∨ is_tail rule take heap ∧ reply
  rule take < smallest rule (heap - take)))

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ take : Int, 1 ≤ take → ¬
  (take ≤ heap) ∨ take ≥ 1 ∧ heap - take ≥ 0 ∧ reply rule take ≥ 0 ∧ (¬ (¬ (take = heap)) ∨ heap ≥ 0
  ∧ (¬ is_tail rule take heap ∨ take ≥ 1 ∧ heap - take ≥ 1)))

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_all_winning_takes

def Fibnim.Statement.printed_all_winning_takes : Prop := Claim.printed_all_winning_takes.statement

namespace Fibnim.Claim.printed_least_gap_is_floor_of_factor

def holds : Prop := ∀ factor : Rat, 1 ≤ factor → ∀ heap : Int, 1 ≤ heap → terms (times factor) heap
  ≥ 2 → gap (times factor) heap ≥ factor.floor ∧ gap (times factor) (factor.floor + 2) =
  factor.floor

def defined : Prop := ∀ factor : Rat, 1 ≤ factor → ∀ heap : Int, 1 ≤ heap → heap ≥ 0 ∧ (¬ (terms
  (times factor) heap ≥ 2) ∨ heap ≥ 0 ∧ terms (times factor) heap ≥ 2 ∧ (¬ (gap (times factor) heap
  ≥ factor.floor) ∨ factor.floor + 2 ≥ 0 ∧ terms (times factor) (factor.floor + 2) ≥ 2))

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_least_gap_is_floor_of_factor

def Fibnim.Statement.printed_least_gap_is_floor_of_factor : Prop :=
  Claim.printed_least_gap_is_floor_of_factor.statement

namespace Fibnim.Claim.printed_lag_recurrence

def holds : Prop := ∀ factor : Rat, 1 ≤ factor → ∀ k : Int, 0 ≤ k → k ≥ start (times factor) → digit
  (times factor) k = digit (times factor) (k - 1) + digit (times factor) (k - lag (times factor))

def defined : Prop := ∀ factor : Rat, 1 ≤ factor → ∀ k : Int, 0 ≤ k → ¬ (k ≥ start (times factor)) ∨
  k ≥ 0 ∧ k - 1 ≥ 0 ∧ k - lag (times factor) ≥ 0

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_lag_recurrence

def Fibnim.Statement.printed_lag_recurrence : Prop := Claim.printed_lag_recurrence.statement

namespace Fibnim.Claim.printed_zeckendorf

def holds : Prop := ∀ heap : Int, 1 ≤ heap → (∀ k : Int, 0 ≤ k → digit (times 2) k = fib (k + 2) ∧
  (terms (times 2) heap = 1 ∨ gap (times 2) heap ≥ 2))

def defined : Prop := ∀ heap : Int, 1 ≤ heap → (∀ k : Int, 0 ≤ k → k ≥ 0 ∧ k + 2 ≥ 0 ∧ (¬ (digit
  (times 2) k = fib (k + 2)) ∨ heap ≥ 0 ∧ (¬ (¬ (terms (times 2) heap = 1)) ∨ heap ≥ 0 ∧ terms
  (times 2) heap ≥ 2)))

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_zeckendorf

def Fibnim.Statement.printed_zeckendorf : Prop := Claim.printed_zeckendorf.statement

namespace Fibnim.Claim.printed_nim_xor_rule

def holds : Prop := ∀ a : Int, 0 ≤ a → (∀ b : Int, 0 ≤ b → (∀ c : Int, 0 ≤ c → (nim_wins [a, b, c] ↔
  xor (xor a b) c ≠ 0)))

def defined : Prop := ∀ a : Int, 0 ≤ a → (∀ b : Int, 0 ≤ b → (∀ c : Int, 0 ≤ c → a ≥ 0 ∧ b ≥ 0 ∧ c ≥
  0))

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_nim_xor_rule

def Fibnim.Statement.printed_nim_xor_rule : Prop := Claim.printed_nim_xor_rule.statement

namespace Fibnim.Claim.printed_misere_nim_rule

def holds : Prop := ∀ a : Int, 0 ≤ a → (∀ b : Int, 0 ≤ b → (∀ c : Int, 0 ≤ c → (misere_nim_wins [a,
  b, c] ↔ ¬ (xor (xor a b) c ≠ 0 ↔ max (max a b) c ≤ 1))))

def defined : Prop := ∀ a : Int, 0 ≤ a → (∀ b : Int, 0 ≤ b → (∀ c : Int, 0 ≤ c → a ≥ 0 ∧ b ≥ 0 ∧ c ≥
  0))

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_misere_nim_rule

def Fibnim.Statement.printed_misere_nim_rule : Prop := Claim.printed_misere_nim_rule.statement

namespace Fibnim.Claim.printed_wythoff_numerals

def holds : Prop := ∀ a : Int, 0 ≤ a → (∀ b : Int, 0 ≤ b → (¬ wythoff_wins a b ↔ max a b = shift
  (times 2) (min a b) ∧ (min a b = 0 ∨ index (times 2) (smallest (times 2) (min a b)) % 2 = 0)))

def defined : Prop := ∀ a : Int, 0 ≤ a → (∀ b : Int, 0 ≤ b → a ≥ 0 ∧ b ≥ 0 ∧ min a b ≥ 0 ∧ (¬ (max a
  b = shift (times 2) (min a b)) ∨ ¬ (¬ (min a b = 0)) ∨ min a b ≥ 1 ∧ is_digit (times 2) (smallest
  (times 2) (min a b))))

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_wythoff_numerals

def Fibnim.Statement.printed_wythoff_numerals : Prop := Claim.printed_wythoff_numerals.statement

namespace Fibnim.Claim.printed_wythoff_golden_ratio

def holds : Prop := ∀ a : Int, 0 ≤ a → (∀ b : Int, 0 ≤ b → (¬ wythoff_wins a b ↔ min a b = (abs (a -
  b) + isqrt (5 * (a - b) ^ 2)) / 2))

def defined : Prop := ∀ a : Int, 0 ≤ a → (∀ b : Int, 0 ≤ b → a ≥ 0 ∧ b ≥ 0 ∧ 5 * (a - b) ^ 2 ≥ 0)

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_wythoff_golden_ratio

def Fibnim.Statement.printed_wythoff_golden_ratio : Prop :=
  Claim.printed_wythoff_golden_ratio.statement
