import Fibnim.Fibonacci
import Fibnim.Stability
import Fibnim.Strategy

/-!
# The theorems

Each `Statement.x` is proved here as `x`. The audit refuses the project if one is missing or has any
other type.
-/

namespace Fibnim

theorem pair_rule : Statement.pair_rule := fun _ hf _ cap hn => hf.wins_iff hn cap

theorem winning_take : Statement.winning_take := fun _ hf heap _ => hf.not_wins_sub_smallest heap

theorem opener_loses_on_digits : Statement.opener_loses_on_digits :=
  fun _ hf _ hn => hf.openerWins_iff hn

theorem terms_are_separated : Statement.terms_are_separated :=
  fun _ hf _ h => hf.reply_smallest_lt (smallest_lt_of_two_le_terms h)

theorem numeral_is_unique : Statement.numeral_is_unique :=
  fun _ hf _ _ ⟨hd, _, hlt⟩ => hf.smallest_eq hd hlt

theorem separated_sum_is_numeral : Statement.separated_sum_is_numeral := fun _ hf heap _ =>
  ⟨fun ⟨hsep, hsum⟩ => hsum ▸ (hf.numeral_sum hsep).symm,
    fun h => h ▸ ⟨hf.separated_numeral heap, sum_numeral⟩⟩

theorem misere_shift : Statement.misere_shift := fun _ _ cap hn => misereWins_iff hn cap

theorem all_winning_takes : Statement.all_winning_takes := fun _ hf _ _ _ hle =>
  (hf.not_wins_sub_iff hle).trans (or_congr_right ⟨fun h => ⟨hf.isTail h, h⟩, And.right⟩)

theorem factor_is_regular : Statement.factor_is_regular := fun _ => regular_times

theorem least_gap_is_floor_of_factor : Statement.least_gap_is_floor_of_factor := by
  intro c hc
  rw [← times_one]
  exact ⟨(gap_attained hc).1, fun _ h => ⟨le_gap hc h, (gap_attained hc).2⟩⟩

theorem lag_never_falls : Statement.lag_never_falls := fun _ hc _ _ => lagAt_mono hc

theorem lag_settles : Statement.lag_settles := by
  intro c hc
  obtain ⟨lag, n, hn⟩ := exists_isLag hc
  exact ⟨lag, ⟨n, hn⟩, hn n (Nat.le_refl n) ▸ times_one ▸ lagAt_le hc n⟩

theorem lag_recurrence : Statement.lag_recurrence := by
  intro c hc
  obtain ⟨lag, hlag⟩ := exists_isLag hc
  obtain ⟨start, hstart⟩ := hlag.exists_isStart
  have h := recurs_iff hc hlag hstart
  exact ⟨lag, start, hlag, hstart, (h start).2 (Nat.le_refl start), fun s => (h s).1⟩

theorem certificate_is_sound : Statement.certificate_is_sound :=
  fun _ hc _ _ h₁ h₂ _ => lagAt_eq_of_window hc h₁ h₂

theorem digits_are_stable : Statement.digits_are_stable := by
  intro c other hc ho n lag a m h₁ h₂
  simpa only [mul_below_lt_iff] using digit_eq_iff_window ho fun _ => lagAt_eq_of_window hc h₁ h₂

theorem zeckendorf : Statement.zeckendorf :=
  fun k _ hn => ⟨digit_two_eq_fib k, terms_eq_one_or_two_le_gap hn⟩

end Fibnim
