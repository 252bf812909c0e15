import Fibnim.Statement.Language

/-!
# The catalogue's claims

Printed from their trees by `python -m fibnim.engines.lean`. `Fibnim.Catalogue` shows that each
follows from the theorem that was written by hand.
-/

namespace Fibnim.Claim.printed_pair_rule

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ cap : Int, 1 ≤ cap → (wins
  rule heap cap ↔ smallest (places rule) heap ≤ cap))

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ cap : Int, 1 ≤ cap → heap ≥
  0 ∧ cap ≥ 0 ∧ heap ≥ 1)

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_pair_rule

def Fibnim.Statement.printed_pair_rule : Prop := Claim.printed_pair_rule.statement

namespace Fibnim.Claim.printed_winning_take

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → ¬ wins rule (heap - smallest
  (places rule) heap) (reply rule (smallest (places rule) heap))

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → heap ≥ 1 ∧ smallest (places
  rule) heap ≥ 1 ∧ heap - smallest (places rule) heap ≥ 0 ∧ reply rule (smallest (places rule) heap)
  ≥ 0

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_winning_take

def Fibnim.Statement.printed_winning_take : Prop := Claim.printed_winning_take.statement

namespace Fibnim.Claim.printed_opener_loses_on_digits

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (opener_wins rule heap ↔ ¬
  is_digit (places rule) heap)

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → heap ≥ 0

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_opener_loses_on_digits

def Fibnim.Statement.printed_opener_loses_on_digits : Prop :=
  Claim.printed_opener_loses_on_digits.statement

namespace Fibnim.Claim.printed_terms_are_separated

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → terms (places rule) heap ≥ 2 →
  reply rule (smallest (places rule) heap) < smallest (places rule) (heap - smallest (places rule)
  heap)

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → heap ≥ 0 ∧ (¬ (terms (places
  rule) heap ≥ 2) ∨ heap ≥ 1 ∧ smallest (places rule) heap ≥ 1 ∧ heap - smallest (places rule) heap
  ≥ 1)

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_terms_are_separated

def Fibnim.Statement.printed_terms_are_separated : Prop :=
  Claim.printed_terms_are_separated.statement

namespace Fibnim.Claim.printed_numeral_is_unique

def holds : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ d : Int, 1 ≤ d → is_digit
  (places rule) d ∧ d < heap ∧ reply rule d < smallest (places rule) (heap - d) → smallest (places
  rule) heap = d)

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ d : Int, 1 ≤ d → (¬
  (is_digit (places rule) d ∧ d < heap) ∨ d ≥ 1 ∧ heap - d ≥ 1) ∧ (¬ (is_digit (places rule) d ∧ d <
  heap ∧ reply rule d < smallest (places rule) (heap - d)) ∨ heap ≥ 1))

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
  heap → (¬ wins rule (heap - take) (reply rule take) ↔ take = heap ∨ is_tail (places rule) take
  heap ∧ reply rule take < smallest (places rule) (heap - take)))

def defined : Prop := ∀ rule, Regular rule → ∀ heap : Int, 1 ≤ heap → (∀ take : Int, 1 ≤ take → ¬
  (take ≤ heap) ∨ take ≥ 1 ∧ heap - take ≥ 0 ∧ reply rule take ≥ 0 ∧ (¬ (¬ (take = heap)) ∨ heap ≥ 0
  ∧ (¬ is_tail (places rule) take heap ∨ take ≥ 1 ∧ heap - take ≥ 1)))

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_all_winning_takes

def Fibnim.Statement.printed_all_winning_takes : Prop := Claim.printed_all_winning_takes.statement

namespace Fibnim.Claim.printed_least_gap_is_floor_of_factor

def holds : Prop := ∀ factor : Rat, 1 ≤ factor → ∀ heap : Int, 1 ≤ heap → terms (places (times
  factor)) heap ≥ 2 → gap (times factor) heap ≥ factor.floor ∧ gap (times factor) (factor.floor + 2)
  = factor.floor

def defined : Prop := ∀ factor : Rat, 1 ≤ factor → ∀ heap : Int, 1 ≤ heap → heap ≥ 0 ∧ (¬ (terms
  (places (times factor)) heap ≥ 2) ∨ heap ≥ 0 ∧ terms (places (times factor)) heap ≥ 2 ∧ (¬ (gap
  (times factor) heap ≥ factor.floor) ∨ factor.floor + 2 ≥ 0 ∧ terms (places (times factor))
  (factor.floor + 2) ≥ 2))

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_least_gap_is_floor_of_factor

def Fibnim.Statement.printed_least_gap_is_floor_of_factor : Prop :=
  Claim.printed_least_gap_is_floor_of_factor.statement

namespace Fibnim.Claim.printed_lag_recurrence

def holds : Prop := ∀ factor : Rat, 1 ≤ factor → ∀ k : Int, 0 ≤ k → k ≥ start (times factor) → digit
  (places (times factor)) k = digit (places (times factor)) (k - 1) + digit (places (times factor))
  (k - lag (times factor))

def defined : Prop := ∀ factor : Rat, 1 ≤ factor → ∀ k : Int, 0 ≤ k → ¬ (k ≥ start (times factor)) ∨
  k ≥ 0 ∧ k - 1 ≥ 0 ∧ k - lag (times factor) ≥ 0

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_lag_recurrence

def Fibnim.Statement.printed_lag_recurrence : Prop := Claim.printed_lag_recurrence.statement

namespace Fibnim.Claim.printed_zeckendorf

def holds : Prop := ∀ heap : Int, 1 ≤ heap → (∀ k : Int, 0 ≤ k → digit (places (times 2)) k = fib (k
  + 2) ∧ (terms (places (times 2)) heap = 1 ∨ gap (times 2) heap ≥ 2))

def defined : Prop := ∀ heap : Int, 1 ≤ heap → (∀ k : Int, 0 ≤ k → k ≥ 0 ∧ k + 2 ≥ 0 ∧ (¬ (digit
  (places (times 2)) k = fib (k + 2)) ∨ heap ≥ 0 ∧ (¬ (¬ (terms (places (times 2)) heap = 1)) ∨ heap
  ≥ 0 ∧ terms (places (times 2)) heap ≥ 2)))

def statement : Prop := holds ∧ defined

end Fibnim.Claim.printed_zeckendorf

def Fibnim.Statement.printed_zeckendorf : Prop := Claim.printed_zeckendorf.statement
