import Fibnim.Fibonacci

/-!
# The golden ratio in Zeckendorf numerals

Shifting a numeral multiplies by the golden ratio: `shift n + 1 = golden (n + 1)`. No real number is
needed. It follows from `le_golden_iff_golden_lt`, which is `φ = 1 + 1 / φ` said in integers.
-/

namespace Fibnim

/-- The floor of `d` times the golden ratio. -/
def golden (d : Nat) : Nat := (d + Nat.sqrt (5 * d ^ 2)) / 2

variable {d e x y : Nat}

theorem le_sqrt_iff : x ≤ Nat.sqrt y ↔ x * x ≤ y := by
  refine ⟨fun h => Nat.le_trans (Nat.mul_le_mul h h) (Nat.sqrt_le y), fun h => ?_⟩
  exact Nat.le_of_lt_succ <|
    Nat.mul_self_lt_mul_self_iff.1 (Nat.lt_of_le_of_lt h (Nat.lt_succ_sqrt y))

theorem le_golden_iff : x ≤ golden y ↔ x * x ≤ x * y + y * y := by
  rw [golden, Nat.pow_two]
  by_cases h : 2 * x ≤ y
  · have := Nat.mul_le_mul_left x (show x ≤ y by omega)
    omega
  · obtain ⟨e, he⟩ : ∃ e, 2 * x = e + y := ⟨2 * x - y, by omega⟩
    have : e * e + 4 * (x * y) = 4 * (x * x) + y * y := by grind
    have := le_sqrt_iff (x := e) (y := 5 * (y * y))
    omega

/-- The golden ratio is irrational. -/
theorem eq_zero_of_sq_eq (h : x * x = x * y + y * y) : x = 0 ∧ y = 0 := by
  induction x using Nat.strongRecOn generalizing y with | _ x ih
  rcases Nat.eq_zero_or_pos y with rfl | hy
  · simpa [Nat.mul_eq_zero] using h
  have hlt : y < x := Nat.lt_of_mul_lt_mul_left (a := x) (by have := Nat.mul_pos hy hy; omega)
  obtain ⟨e, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_lt hlt)
  have := ih y hlt (y := e) (by
    simp only [Nat.mul_add, Nat.add_mul, Nat.mul_comm e y] at h
    omega)
  omega

theorem le_golden_iff_golden_lt (x y : Nat) (h : 0 < x + y) : x ≤ golden y ↔ golden x < x + y := by
  rw [← Nat.not_le (b := golden x), le_golden_iff, le_golden_iff]
  have := @eq_zero_of_sq_eq x y
  simp only [Nat.mul_add, Nat.add_mul, Nat.mul_comm y x]
  omega

@[simp] theorem golden_zero : golden 0 = 0 := by
  have := le_golden_iff (x := 1) (y := 0)
  omega

theorem le_golden (d : Nat) : d ≤ golden d := le_golden_iff.2 (Nat.le_add_right _ _)

/-- With `y = golden x - x`, `x` lies just above `golden y`. -/
theorem exists_golden_eq (hx : 0 < x) :
    ∃ y, golden x = x + y ∧ golden y < x ∧ x ≤ golden (y + 1) := by
  obtain ⟨y, hy⟩ := Nat.exists_eq_add_of_le (le_golden x)
  have := le_golden_iff_golden_lt x y
  have := le_golden_iff_golden_lt x (y + 1)
  exact ⟨y, by omega⟩

theorem golden_eq (h₁ : golden y < x) (h₂ : x ≤ golden (y + 1)) : golden x = x + y := by
  have := le_golden_iff_golden_lt x y
  have := le_golden_iff_golden_lt x (y + 1)
  omega

theorem golden_lt_golden (h : d < e) : golden d < golden e := by
  rcases Nat.eq_zero_or_pos d with rfl | hd
  · have := le_golden e; rw [golden_zero]; omega
  obtain ⟨y, hy⟩ := exists_golden_eq hd
  have := le_golden_iff_golden_lt e y
  omega

/-- The multiples of the golden ratio and of its square cover every number (Beatty). -/
theorem exists_eq_golden_or_eq_golden_add (x : Nat) : ∃ d, x = golden d ∨ x = golden d + d := by
  rcases Nat.eq_zero_or_pos x with rfl | hx
  · exact ⟨0, by simp⟩
  obtain ⟨y, hy⟩ := exists_golden_eq hx
  by_cases h : x = golden (y + 1)
  · exact ⟨_, .inl h⟩
  have := le_golden y
  have := le_golden_iff_golden_lt y (x - y)
  have := le_golden_iff_golden_lt (y + 1) (x - y)
  exact ⟨x - y, .inr (by omega)⟩

variable {j k n r : Nat}

local notation "F" => digit (times 2)
local notation "up" => shift (times 2)

/-- The index of the smallest term of the Zeckendorf numeral. -/
def lowest (n : Nat) : Nat := index (times 2) (smallest (times 2) n)

@[simp] theorem shift_zero : up 0 = 0 := by simp [shift]

theorem shift_digit_add (h : r < F (reach (times 2) k)) : up (F k + r) = F (k + 1) + up r := by
  simp [shift, numeral_digit_add h]

theorem shift_lt_digit (h : n < F j) : up n < F (j + 1) := by
  induction n using greedy_induction (times 2) generalizing j with
  | zero => simpa using digit_pos _ _
  | split k r hr ih =>
    have : k < j := digit_lt_digit_iff (f := times 2) |>.1 (by omega)
    have := digit_le_digit (times 2) (show k + 2 ≤ j + 1 by omega)
    have := digit_two_add_two k
    have : up r < F k := by
      cases k with
      | zero => simp_all
      | succ k => simpa only [reach_two_succ] using ih hr
    rw [shift_digit_add hr]
    omega

theorem shift_lt_digit_reach (h : r < F (reach (times 2) k)) :
    up r < F (reach (times 2) (k + 1)) := by
  rw [reach_two_succ]
  cases k with
  | zero => simp_all
  | succ k => simpa only [reach_two_succ] using shift_lt_digit h

theorem shift_shift (n : Nat) : up (up n) = up n + n := by
  induction n using greedy_induction (times 2) with
  | zero => simp
  | split k r h ih =>
    rw [shift_digit_add h, shift_digit_add (shift_lt_digit_reach h), digit_two_add_two, ih]
    omega

theorem shift_pos (hn : 0 < n) : 0 < up n := by
  simp [shift, numeral_of_pos hn, Nat.add_pos_left (digit_pos _ _)]

theorem lowest_shift (hn : 0 < n) : lowest (up n) = lowest n + 1 := by
  unfold lowest
  induction n using greedy_induction (times 2) with
  | zero => omega
  | split k r h ih =>
    rw [shift_digit_add h]
    rcases Nat.eq_zero_or_pos r with rfl | hr
    · simp
    rw [smallest_digit_add h hr, smallest_digit_add (shift_lt_digit_reach h) (shift_pos hr), ih hr]

/-- After two shifts there is room for the digit 1. -/
theorem numeral_shift_shift_succ (n : Nat) :
    numeral (times 2) (up (up n) + 1) = numeral (times 2) (up (up n)) ++ [F 0] := by
  rw [← numeral_digit]
  rcases Nat.eq_zero_or_pos n with rfl | hn
  · simp
  have hf := regular_times one_le_two
  refine hf.numeral_add (t := 1) ?_
  have hlow : lowest (up (up n)) = lowest n + 2 := by
    rw [lowest_shift (shift_pos hn), lowest_shift hn]
  obtain ⟨k, hk⟩ := isDigit_smallest (times 2) (shift_pos (shift_pos hn))
  rw [lowest, ← hk, index_digit] at hlow
  have := lt_digit (times 2) k
  rw [times_two_one]
  omega

theorem shift_shift_shift_succ (n : Nat) : up (up (up n) + 1) = up (up (up n)) + 2 := by
  rw [shift, numeral_shift_shift_succ, List.map_append, List.sum_append, ← shift]
  simp only [List.map_singleton, index_digit]
  simp [digit_succ]

/-- A positive number's numeral ends in 0 or in 01, given the multiplication law below it. -/
theorem exists_eq_shift (hn : 0 < n) (law : ∀ m, m < n → golden (m + 1) = up m + 1) :
    ∃ m, m < n ∧ (n = up m ∨ n = up (up m) + 1) := by
  have := golden_eq (x := 1) (y := 0) (by simp) (le_golden 1)
  obtain ⟨d, hd⟩ := exists_eq_golden_or_eq_golden_add (n + 1)
  obtain ⟨m, rfl⟩ : ∃ m, d = m + 1 := ⟨d - 1, by have := golden_zero; grind⟩
  have := le_golden_iff_golden_lt (m + 1) 1
  have hm : m < n := by have := le_golden (m + 1); grind
  have := law m hm
  have := shift_shift m
  exact ⟨m, hm, by omega⟩

theorem golden_succ (n : Nat) : golden (n + 1) = up n + 1 := by
  induction n using Nat.strongRecOn with | _ n ih
  rcases Nat.eq_zero_or_pos n with rfl | hn
  · simpa using golden_eq (x := 1) (y := 0) (by simp) (le_golden 1)
  obtain ⟨m, hm, hcases⟩ := exists_eq_shift hn ih
  have := ih m hm
  have := golden_lt_golden (Nat.lt_add_one m)
  have := golden_eq (x := up m + 1) (y := m) (by omega) (by omega)
  have := shift_shift m
  rcases hcases with rfl | rfl
  · omega
  have := golden_lt_golden (Nat.lt_add_one (up m + 1))
  rw [golden_eq (y := up m + 1) (by omega) (by omega), shift_shift_shift_succ, shift_shift (up m)]
  omega

end Fibnim
