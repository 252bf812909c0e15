import Fibnim.Certificate
import Fibnim.Statement.Catalogue
import Fibnim.Theorems

/-!
# The printed statements follow from the written ones

A printed statement speaks of integers, and also says that every value in it is defined.
-/

namespace Fibnim

theorem forall_natural {P : Int → Prop} : (∀ x : Int, 0 ≤ x → P x) ↔ ∀ x : Nat, P x :=
  ⟨fun h x => h x (by omega), fun h x hx => Int.toNat_of_nonneg hx ▸ h x.toNat⟩

theorem forall_positive {P : Int → Prop} : (∀ x : Int, 1 ≤ x → P x) ↔ ∀ x : Nat, 1 ≤ x → P x :=
  ⟨fun h x _ => h x (by omega), fun h x hx => (by omega : x.toNat = x) ▸ h x.toNat (by omega)⟩

theorem toNat_sub_one (n : Nat) : ((n : Int) - 1).toNat = n - 1 := by omega

section

variable (f : Nat → Nat) (n t : Int)

open Claim (places)

theorem digit_places : Claim.digit (places f) n = digit f n.toNat := rfl
theorem is_digit_places : Claim.is_digit (places f) n ↔ IsDigit f n.toNat := .rfl
theorem smallest_places : Claim.smallest (places f) n = smallest f n.toNat := rfl
theorem terms_places : Claim.terms (places f) n = terms f n.toNat := rfl
theorem is_tail_places : Claim.is_tail (places f) t n ↔ 0 ≤ t ∧ IsTail f t.toNat n.toNat := .rfl

end

/-- Unfolds a printed statement into the same about natural numbers. -/
local macro "naturally" : tactic => `(tactic|
  simp only [forall_natural, forall_positive, Claim.wins, Claim.misere_wins, Claim.opener_wins,
    Claim.reply, digit_places, is_digit_places, smallest_places, terms_places, Claim.gap,
    is_tail_places, Claim.fib, Int.toNat_natCast, Int.toNat_sub, toNat_sub_one])

theorem printed_pair_rule : Statement.printed_pair_rule := by
  refine ⟨fun f hf => ?_, fun _ _ _ _ _ _ => by omega⟩
  naturally
  exact fun n hn q _ => (pair_rule f hf n q hn).trans Int.ofNat_le.symm

theorem printed_winning_take : Statement.printed_winning_take := by
  refine ⟨fun f hf => ?_, fun f _ => ?_⟩ <;> naturally
  · exact winning_take f hf
  · intro n hn
    have := smallest_le f n
    have := smallest_pos f hn
    omega

theorem printed_opener_loses_on_digits : Statement.printed_opener_loses_on_digits := by
  refine ⟨fun f hf => ?_, fun _ _ _ _ => by omega⟩
  naturally
  exact opener_loses_on_digits f hf

theorem printed_terms_are_separated : Statement.printed_terms_are_separated := by
  refine ⟨fun f hf => ?_, fun f _ => ?_⟩ <;> naturally <;> intro n hn
  · have := terms_are_separated f hf n
    omega
  · have := @smallest_lt_of_two_le_terms f n
    have := smallest_pos f hn
    omega

theorem printed_numeral_is_unique : Statement.printed_numeral_is_unique := by
  refine ⟨fun f hf => ?_, fun _ _ _ _ _ _ => by grind⟩
  naturally
  exact fun n _ d _ h => congrArg _ (numeral_is_unique f hf n d ⟨h.1, by omega⟩)

theorem printed_misere_shift : Statement.printed_misere_shift := by
  refine ⟨fun f _ => ?_, fun _ _ _ _ _ _ => by omega⟩
  naturally
  exact fun n hn q _ => misere_shift f n q hn

theorem printed_all_winning_takes : Statement.printed_all_winning_takes := by
  refine ⟨fun f hf => ?_, fun f _ => ?_⟩ <;> naturally <;> intro n _ t ht
  · intro h
    rw [all_winning_takes f hf n t ht (by omega)]
    simp [Int.natCast_inj]
  · grind

theorem printed_least_gap_is_floor_of_factor : Statement.printed_least_gap_is_floor_of_factor := by
  refine ⟨fun c hc => ?_, fun c hc => ?_⟩ <;> naturally <;> intro n _
  all_goals
    have : 1 ≤ c.floor := Rat.le_floor_iff.2 hc
    obtain ⟨attained, least⟩ := least_gap_is_floor_of_factor c hc
    have := least n
    rw [show (c.floor + 2).toNat = c.floor.toNat + 2 by omega]
    omega

theorem Claim.lag_eq {f : Nat → Nat} {j : Nat} (h : IsLag f j) : lag f = j := by
  obtain ⟨m, hm⟩ := Classical.epsilon_spec ⟨j, h⟩
  obtain ⟨n, hn⟩ := h
  exact congrArg _ ((hm (m + n) (by omega)).symm.trans (hn _ (by omega)))

theorem Claim.start_eq {f : Nat → Nat} {j s : Nat} (hj : IsLag f j) (h : IsStart f j s) :
    start f = s := by
  rw [start, lag_eq hj, Int.toNat_natCast]
  obtain ⟨m, same, hm, first⟩ := Classical.epsilon_spec ⟨s, h⟩
  obtain ⟨n, rfl, hn, earliest⟩ := h
  have := first n
  have := earliest m
  omega

theorem Recurs.printed {f : Nat → Nat} {j s : Nat} (h : Recurs f j s) {k : Int} (hk : k ≥ s) :
    Claim.digit (Claim.places f) k =
      Claim.digit (Claim.places f) (k - 1) + Claim.digit (Claim.places f) (k - j) := by
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le (show 0 ≤ k by omega)
  naturally
  have := h.2.2 k (by omega)
  omega

/-- What `prove` says of one factor. -/
theorem Certified.printed {c low high : Rat} {j s : Nat} (h : Certified c j s low high) (k : Int)
    (_ : 0 ≤ k) (hk : k ≥ s) :
    let digit := Claim.digit (Claim.places (times c))
    digit k = digit (k - 1) + digit (k - j) ∧
      Claim.lag (times c) = j ∧ Claim.start (times c) = s :=
  ⟨h.recurs.printed hk, Claim.lag_eq h.isLag, Claim.start_eq h.isLag h.isStart⟩

theorem printed_lag_recurrence : Statement.printed_lag_recurrence := by
  refine ⟨fun c hc k _ => ?_, fun c hc k _ => ?_⟩
  all_goals
    obtain ⟨j, s, hj, hs, recurs, -⟩ := lag_recurrence c hc
    rw [Claim.lag_eq hj, Claim.start_eq hj hs]
  · exact recurs.printed
  · obtain ⟨_, _, -⟩ := recurs
    omega

theorem printed_zeckendorf : Statement.printed_zeckendorf := by
  refine ⟨show ∀ _, _ from ?_, show ∀ _, _ from ?_⟩ <;> naturally <;> intro n hn k
  · rw [show ((k : Int) + 2).toNat = k + 2 by omega]
    have := zeckendorf k n hn
    omega
  · have : 0 < terms (times 2) n := by simp [terms, numeral_of_pos hn]
    omega

end Fibnim
