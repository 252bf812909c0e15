import Fibnim.Automata.Linear
import Fibnim.Automata.Logic
import Fibnim.Automata.Numerations
import Fibnim.Automata.Projection
import Fibnim.Automata.Terms
import Fibnim.Statement.Language
import Fibnim.Strategy
import Fibnim.WythoffNumerals

/-!
# From a claim to the machines

A generated proof takes its claim apart with these equivalences, until only linear comparisons and
the machines about terms are left. Tracks hold natural numbers, so an integer of unknown sign is
split into the cases `y` and `-y - 1`.
-/

namespace Fibnim.Claim

open Automata

variable {f : Nat → Nat} {a b v : Int} {x y : Nat}

/-- Some natural number has the property. -/
def natural (φ : Int → Prop) : Prop := ∃ y : Nat, φ y

theorem exists_split (φ : Int → Prop) : (∃ t, φ t) ↔ natural φ ∨ natural fun y => φ (-y - 1) := by
  refine ⟨fun ⟨t, h⟩ => ?_, fun h => h.elim (fun ⟨_, h⟩ => ⟨_, h⟩) fun ⟨_, h⟩ => ⟨_, h⟩⟩
  cases t with
  | ofNat y => exact .inl ⟨y, h⟩
  | negSucc y => exact .inr ⟨y, show φ _ from (by omega : Int.negSucc y = -y - 1) ▸ h⟩

theorem exists_natural {φ ψ : Int → Prop} (h : ∀ t, φ t → 0 ≤ t) :
    (∃ t, φ t ∧ ψ t) ↔ natural fun t => φ t ∧ ψ t :=
  ⟨fun ⟨t, ht⟩ => ⟨t.toNat, (Int.toNat_of_nonneg (h t ht.1)).symm ▸ ht⟩, fun ⟨_, h⟩ => ⟨_, h⟩⟩

theorem forall_iff {φ ψ : Int → Prop} : (∀ t, φ t → ψ t) ↔ ¬ ∃ t, φ t ∧ ¬ ψ t := by simp

theorem name_integer (φ : Int → Prop) (s : Int) : φ s ↔ ∃ t, t = s ∧ φ t := by simp

theorem name_natural (φ : Int → Prop) (s : Int) (h : 0 ≤ s) : φ s ↔ natural fun t => t = s ∧ φ t :=
  (name_integer φ s).trans (exists_natural fun _ same => same ▸ h)

/-- A built-in function takes a negative argument as 0. -/
theorem name_argument (φ : Int → Prop) (s : Int) (h : ∀ t : Int, φ t ↔ φ t.toNat) :
    φ s ↔ natural fun t => (t = s ∨ t = 0 ∧ s < 0) ∧ φ t :=
  (h s).trans ⟨fun h => ⟨s.toNat, by omega, h⟩, fun ⟨y, _, h⟩ => (by omega : y = s.toNat) ▸ h⟩

theorem if_iff {p q r : Prop} [Decidable p] : (if p then q else r) ↔ p ∧ q ∨ ¬ p ∧ r := by grind

theorem eq_if {p : Prop} [Decidable p] : v = (if p then a else b) ↔ p ∧ v = a ∨ ¬ p ∧ v = b := by
  grind

theorem eq_minimum {P : Int → Prop} : v = minimum P ↔
    (P v ∧ ∀ w, P w → v ≤ w) ∨ v = 0 ∧ ¬ ∃ u, P u ∧ ∀ w, P w → u ≤ w := by
  unfold minimum
  split
  next h => have := h.choose_spec; generalize h.choose = u at this; grind
  grind

theorem eq_maximum {P : Int → Prop} : v = maximum P ↔
    (P v ∧ ∀ w, P w → w ≤ v) ∨ v = 0 ∧ ¬ ∃ u, P u ∧ ∀ w, P w → w ≤ u := by
  unfold maximum
  split
  next h => have := h.choose_spec; generalize h.choose = u at this; grind
  grind

theorem eq_reply {c : Rat} (p q : Nat) (h : 1 ≤ c ∧ 0 < q ∧ c * q = p) :
    v = reply (times c) x ↔ v = p * x / q := by
  rw [reply, times_eq_div p q h.1 h.2.1 h.2.2]
  rfl

theorem eq_smallest : y = smallest f x ↔ Fibnim.smallest f x = y := Int.natCast_inj.trans eq_comm

theorem eq_largest : y = largest f x ↔ (numeral f x).headD 0 = y := Int.natCast_inj.trans eq_comm

theorem eq_shift : y = shift f x ↔ Compares true (Fibnim.shift f x - y) 0 := by
  simp only [shift, Compares, Int.toNat_natCast, ↓reduceIte]
  omega

theorem eq_index (m r : Nat) : r = index f x % m ↔ Fibnim.index f x % m = r :=
  Int.natCast_inj.trans eq_comm

theorem is_tail_iff : is_tail f y x ↔ IsTail f y x := by simp [is_tail]

theorem is_tail_sign (h : a < 0) : is_tail f a b ↔ 0 ≤ a ∧ False := by
  simp [is_tail, Int.not_le.2 h]

theorem is_digit_iff : is_digit f x ↔ 1 ≤ (x : Int) ∧ x = smallest f x := by
  rw [eq_smallest, is_digit, Int.toNat_natCast]
  rcases Nat.eq_zero_or_pos x with rfl | h
  · simpa [IsDigit] using fun k => Nat.ne_of_gt (digit_pos f k)
  · rw [smallest_eq_self_iff h]; grind

theorem wins_iff (N : Numeration f) : wins f x y ↔ 1 ≤ (x : Int) ∧ smallest f x ≤ y := by
  simp only [wins, smallest, Int.toNat_natCast]
  rcases Nat.eq_zero_or_pos x with rfl | h
  · simp [not_wins_zero]
  · rw [N.regular.wins_iff h]; omega

theorem opener_wins_iff : opener_wins f x ↔ wins f x (x - 1) := by
  simp [opener_wins, OpenerWins, wins]

theorem misere_wins_iff : misere_wins f x y ↔ (x : Int) = 0 ∨ wins f (x - 1) y := by
  rcases Nat.eq_zero_or_pos x with rfl | h
  · rw [misere_wins, MisereWins]; simp
  · simp [misere_wins, wins, misereWins_iff h, Nat.ne_of_gt h]

theorem eq_least_win (N : Numeration f) : v = least_win f x ↔ v = smallest f x := by
  have wins (q : Int) : (0 ≤ q ∧ wins f x q) ↔ 1 ≤ x ∧ smallest f x ≤ q := by
    have := wins_iff (x := x) (y := q.toNat) N
    have := smallest_pos f (n := x)
    simp only [wins, smallest, Int.toNat_natCast] at *
    rw [‹Wins _ _ _ ↔ _›]
    omega
  simp only [least_win, wins, eq_minimum]
  rcases Nat.eq_zero_or_pos x with rfl | h
  · simp [smallest]
  · simp only [show 1 ≤ x from h, true_and]
    exact ⟨fun h => h.elim (fun h => Int.le_antisymm (h.2 _ (Int.le_refl _)) h.1)
      fun h => (h.2 ⟨_, Int.le_refl _, fun _ => id⟩).elim, fun h => .inl (by simp [h])⟩

theorem wythoff_wins_iff : wythoff_wins x y ↔
    ¬ (max (x : Int) y = shift (times 2) (min x y) ∧
      (min (x : Int) y = 0 ∨ index (times 2) (smallest (times 2) (min x y)) % 2 = 0)) := by
  have := (not_wythoffWins_iff x y).trans isPair_iff_shift
  simp only [wythoff_wins, shift, index, smallest, Int.toNat_natCast, lowest,
    show (min (x : Int) y).toNat = min x y by omega] at this ⊢
  grind

theorem isqrt_eq (a : Int) (h : a ≠ 0) :
    (a.natAbs + isqrt (5 * a ^ 2)) / 2 = shift (times 2) (a.natAbs - 1) + 1 := by
  have := golden_succ (a.natAbs - 1)
  rw [Nat.sub_add_cancel (by omega), golden] at this
  have square : 5 * a ^ 2 = (5 * a.natAbs ^ 2 : Nat) := by
    rw [Int.natCast_mul, Nat.pow_two, Int.natAbs_mul_self]
    grind
  rw [isqrt, shift, square, Int.toNat_natCast,
    show ((a.natAbs : Int) - 1).toNat = a.natAbs - 1 by omega]
  omega

theorem isqrt_zero : isqrt (5 * 0 ^ 2) = 0 := by decide +kernel

theorem eq_golden (a square : Int) {sum : Int} (h : square = 5 * a ^ 2 ∧ sum = a + isqrt square) :
    v = sum / 2 ↔ a = 0 ∧ v = 0 ∨ 0 < a ∧ v = shift (times 2) (a - 1) + 1 ∨
      a < 0 ∧ v = shift (times 2) (-a - 1) + 1 + a := by
  obtain ⟨rfl, rfl⟩ := h
  have := isqrt_eq a
  rcases Int.lt_trichotomy a 0 with h | rfl | h
  · rw [show (a.natAbs : Int) = -a by omega] at this; omega
  · rw [isqrt_zero]; omega
  · rw [show (a.natAbs : Int) = a by omega] at this; omega

theorem eq_floor_phi : v = floor_phi a ↔ a = 0 ∧ v = 0 ∨ 0 < a ∧ v = shift (times 2) (a - 1) + 1 ∨
    a < 0 ∧ v = -shift (times 2) (-a - 1) - 2 := by
  have := isqrt_eq a
  rw [floor_phi]
  rcases Int.lt_trichotomy a 0 with h | rfl | h
  · rw [show (a.natAbs : Int) = -a by omega] at this; omega
  · rw [isqrt_zero]; omega
  · rw [show (a.natAbs : Int) = a by omega] at this; omega

theorem square_nonneg (a : Int) (c : Nat) (h : b = c * (a * a)) : b ≥ 0 ↔ True := by
  rw [h, ← Int.natAbs_mul_self, ← Int.natCast_mul, iff_true]
  exact Int.natCast_nonneg _

/-! An index `k` rides on the track of digit `k`. -/

theorem exists_index (φ : Int → Prop) : natural φ ↔ natural fun d => is_digit f d ∧ φ (index f d) :=
  ⟨fun ⟨k, h⟩ => ⟨Fibnim.digit f k, ⟨k, rfl⟩, by simpa [index]⟩, fun ⟨_, _, h⟩ => ⟨_, h⟩⟩

theorem index_le : index f x ≤ a ↔ 0 ≤ a ∧ x < digit f (a + 1) := by
  have := digit_pos f (a + 1).toNat
  simp only [index, digit, Int.toNat_natCast]
  rcases Nat.eq_zero_or_pos x with rfl | h
  · rw [show Fibnim.index f 0 = 0 from rfl]; omega
  · have := index_lt_iff (f := f) (k := (a + 1).toNat) h; omega

theorem eq_digit_value (h : digit f a = b) : v = digit f a ↔ v = b := h ▸ Iff.rfl

theorem eq_digit_index (h : a = index f x) : v = digit f a ↔ v = max 1 (largest f x) := by
  simp only [h, digit, index, largest, Int.toNat_natCast]
  rcases Nat.eq_zero_or_pos x with rfl | h
  · simp [show Fibnim.index f 0 = 0 from rfl, show max (1 : Int) 0 = 1 from rfl]
  · have := digit_pos f (Fibnim.index f x)
    rw [numeral_of_pos h, List.headD_cons]
    omega

theorem shift_digit (h : 0 ≤ a) : shift f (digit f a) = digit f (a + 1) := by
  simp [shift, digit, Fibnim.shift, show (a + 1).toNat = a.toNat + 1 by omega]

theorem digit_of_nonpos (h : a ≤ 0) : digit f a = 1 := by simp [digit, Int.toNat_of_nonpos h]

theorem eq_digit_above (h : a = b + 1) :
    v = digit f a ↔ a ≤ 0 ∧ v = 1 ∨ 0 < a ∧ v = shift f (digit f b) := by
  have := @digit_of_nonpos f a
  have := h ▸ @shift_digit f b
  omega

theorem eq_digit_below (h : b = a + 1) :
    v = digit f a ↔ a < 0 ∧ v = 1 ∨ 0 ≤ a ∧ is_digit f v ∧ shift f v = digit f b := by
  rcases Int.lt_or_le a 0 with ha | ha
  · simp [digit_of_nonpos (Int.le_of_lt ha), ha, Int.not_le.2 ha]
  simp only [Int.not_lt.2 ha, ha, h, false_and, false_or, true_and]
  refine ⟨fun h => h ▸ ⟨⟨_, rfl⟩, shift_digit ha⟩, fun ⟨⟨k, hk⟩, same⟩ => ?_⟩
  have := digit_pos f k
  obtain rfl : v = digit f k := by simp only [digit, Int.toNat_natCast]; omega
  rw [shift_digit (by omega)] at same
  have := digit_inj (Int.natCast_inj.1 same)
  rw [show a = k by omega]

theorem eq_fib : v = fib a ↔ a ≤ 0 ∧ v = 0 ∨ a = 1 ∧ v = 1 ∨ 2 ≤ a ∧ v = digit (times 2) (a - 2) := by
  rw [fib, digit, digit_two_eq_fib]
  obtain h | h | h : a.toNat = 0 ∨ a.toNat = 1 ∨ a.toNat = (a - 2).toNat + 2 := by omega
  · rw [h, Fibnim.fib]; omega
  · rw [h, Fibnim.fib]; omega
  · rw [h]; omega

/-- Shows that a linear comparison is the one that its machine decides. -/
macro "weigh" : tactic => `(tactic|
  (simp only [Compares, dot, Nat.reduceAdd, Bool.false_eq_true, ↓reduceIte] <;> omega))

end Fibnim.Claim
