import Fibnim.Digits

/-!
# Numerals

Every positive number splits as `digit k + r` with `r < digit (reach k)`, and its numeral is
`digit k` followed by the numeral of `r`. Induction on this split shows that the numeral is the one
separated sum of digits (Schwenk, "Take-away games", 1970).
-/

namespace Fibnim

variable {f : Nat → Nat} {i k n r t : Nat}

theorem lt_digit_index_succ (f : Nat → Nat) (n : Nat) : n < digit f (index f n + 1) := by
  rcases Nat.lt_or_eq_of_le (show index f n ≤ n from least_le _ _) with h | h
  · exact of_decide_eq_true (least_spec h)
  · have := lt_digit f (index f n + 1); omega

theorem digit_index_le (f : Nat → Nat) (hn : 0 < n) : digit f (index f n) ≤ n := by
  cases h : index f n with
  | zero => exact hn
  | succ i => simpa using not_of_lt_least (show i < index f n by omega)

theorem index_lt_iff (hn : 0 < n) : index f n < k ↔ n < digit f k := by
  have := lt_digit_index_succ f n
  have := digit_index_le f hn
  have := @digit_le_digit k (index f n) f
  have := @digit_le_digit (index f n + 1) k f
  omega

theorem index_digit_add (h : r < digit f (reach f k)) : index f (digit f k + r) = k := by
  have hn : 0 < digit f k + r := by have := digit_pos f k; omega
  have := index_lt_iff (f := f) (k := k) hn
  have := index_lt_iff (f := f) (k := k + 1) hn
  have := digit_succ f k
  omega

@[simp] theorem index_digit : index f (digit f k) = k := index_digit_add (digit_pos f _)

/-- Induction on the greedy split of a number into its largest digit and the rest. -/
theorem greedy_induction (f : Nat → Nat) {motive : Nat → Prop} (zero : motive 0)
    (split : ∀ k r, r < digit f (reach f k) → motive r → motive (digit f k + r)) (n : Nat) :
    motive n := by
  induction n using Nat.strongRecOn with | _ n ih
  rcases Nat.eq_zero_or_pos n with rfl | hn
  · exact zero
  have := lt_digit_index_succ f n
  have hle := digit_index_le f hn
  have := digit_succ f (index f n)
  have := digit_pos f (index f n)
  rw [← Nat.add_sub_of_le hle]
  exact split _ _ (by omega) (ih _ (by omega))

@[simp] theorem numeral_zero : numeral f 0 = [] := by
  rw [numeral, greedy, if_neg (by omega)]

theorem numeral_of_pos (hn : 0 < n) :
    numeral f n = digit f (index f n) :: numeral f (n - digit f (index f n)) := by
  rw [numeral, greedy]
  exact if_pos ⟨digit_pos f _, digit_index_le f hn⟩

theorem numeral_digit_add (h : r < digit f (reach f k)) :
    numeral f (digit f k + r) = digit f k :: numeral f r := by
  rw [numeral_of_pos (by have := digit_pos f k; omega), index_digit_add h, Nat.add_sub_cancel_left]

@[simp] theorem numeral_digit : numeral f (digit f k) = [digit f k] := by
  simpa using numeral_digit_add (digit_pos f (reach f k))

@[simp] theorem sum_numeral : (numeral f n).sum = n := by
  induction n using greedy_induction f with
  | zero => simp
  | split k r h ih => simp [numeral_digit_add h, ih]

@[simp] theorem smallest_zero : smallest f 0 = 0 := by simp [smallest]

@[simp] theorem smallest_digit : smallest f (digit f k) = digit f k := by simp [smallest]

theorem smallest_digit_add (h : r < digit f (reach f k)) (hr : 0 < r) :
    smallest f (digit f k + r) = smallest f r := by
  simp [smallest, numeral_digit_add h, numeral_of_pos hr]

theorem smallest_le (f : Nat → Nat) (n : Nat) : smallest f n ≤ n := by
  induction n using greedy_induction f with
  | zero => simp
  | split k r h ih =>
    rcases Nat.eq_zero_or_pos r with rfl | hr
    · simp
    · rw [smallest_digit_add h hr]; omega

theorem isDigit_smallest (f : Nat → Nat) (hn : 0 < n) : IsDigit f (smallest f n) := by
  induction n using greedy_induction f with
  | zero => omega
  | split k r h ih =>
    rcases Nat.eq_zero_or_pos r with rfl | hr
    · exact ⟨k, by simp⟩
    · rw [smallest_digit_add h hr]; exact ih hr

theorem smallest_pos (f : Nat → Nat) (hn : 0 < n) : 0 < smallest f n := by
  obtain ⟨k, hk⟩ := isDigit_smallest f hn
  exact hk ▸ digit_pos f k

theorem smallest_eq_self_iff (hn : 0 < n) : smallest f n = n ↔ IsDigit f n :=
  ⟨fun h => h ▸ isDigit_smallest f hn, fun ⟨_, hk⟩ => hk ▸ smallest_digit⟩

theorem smallest_lt_of_two_le_terms (h : 2 ≤ terms f n) : smallest f n < n := by
  rcases Nat.eq_zero_or_pos n with rfl | hn
  · simp [terms] at h
  refine Nat.lt_of_le_of_ne (smallest_le f n) fun heq => ?_
  obtain ⟨k, rfl⟩ := (smallest_eq_self_iff hn).1 heq
  simp [terms] at h

theorem Regular.separated_numeral (hf : Regular f) (n : Nat) : Separated f (numeral f n) := by
  induction n using greedy_induction f with
  | zero => simp [Separated]
  | split k r h ih =>
    rcases Nat.eq_zero_or_pos r with rfl | hr
    · simp [Separated, IsDigit]
    rw [numeral_digit_add h]
    rw [numeral_of_pos hr] at ih ⊢
    exact ⟨⟨k, rfl⟩, hf.lt_reach_iff.1 ((index_lt_iff hr).2 h), ih⟩

theorem Regular.numeral_sum (hf : Regular f) : ∀ {l}, Separated f l → numeral f l.sum = l
  | [], _ => by simp
  | [_], ⟨k, rfl⟩ => by simp
  | _ :: e :: rest, ⟨⟨k, rfl⟩, hlt, hrest⟩ => by
    have ih := hf.numeral_sum hrest
    have hr : 0 < (e :: rest).sum := Nat.pos_of_ne_zero fun h => by simp [h] at ih
    have he := (List.cons.inj ((numeral_of_pos hr).symm.trans ih)).1
    rw [← he, ← hf.lt_reach_iff, index_lt_iff hr] at hlt
    rw [List.sum_cons, numeral_digit_add hlt, ih]

/-- Adding a number whose reply is below the smallest term carries nothing. -/
theorem Regular.numeral_add (hf : Regular f) (ht : f t < smallest f n) :
    numeral f (n + t) = numeral f n ++ numeral f t := by
  induction n using greedy_induction f with
  | zero => simp
  | split k r h ih =>
    rcases Nat.eq_zero_or_pos r with rfl | hr
    · have := hf.digit_le_reply_reach k
      have := @hf.mono (digit f (reach f k)) t
      rw [Nat.add_zero, smallest_digit] at ht
      simpa using numeral_digit_add (by omega)
    have ih := ih (smallest_digit_add h hr ▸ ht)
    have hrt : 0 < r + t := by omega
    have hindex : index f (r + t) = index f r := by
      rw [numeral_of_pos hr, numeral_of_pos hrt] at ih
      exact digit_inj (List.cons.inj ih).1
    have : r + t < digit f (reach f k) := by rwa [← index_lt_iff hrt, hindex, index_lt_iff hr]
    rw [Nat.add_assoc, numeral_digit_add this, numeral_digit_add h, ih, List.cons_append]

theorem Regular.numeral_eq_append (hf : Regular f) (ht : f t < smallest f (n - t)) :
    numeral f n = numeral f (n - t) ++ numeral f t := by
  have := smallest_le f (n - t)
  rw [← hf.numeral_add ht, Nat.sub_add_cancel (by omega)]

theorem Regular.smallest_eq (hf : Regular f) (hd : IsDigit f t) (ht : f t < smallest f (n - t)) :
    smallest f n = t := by
  obtain ⟨k, rfl⟩ := hd
  simp [smallest, hf.numeral_eq_append ht]

theorem Regular.isTail (hf : Regular f) (ht : f t < smallest f (n - t)) : IsTail f t n :=
  ⟨terms f (n - t), by simp [terms, hf.numeral_eq_append ht]⟩

end Fibnim
