import Fibnim.Automata.Functions
import Fibnim.Golden

/-! # Fibonacci numbers and the golden ratio, in Zeckendorf numerals -/

namespace Fibnim.Automata.Op

open Classical

variable {N : Numeration} {e : Env} {K : Int → Prop}

def isZeckendorf (S : Places) : Bool := S.first = [1, 2] ∧ S.recurrence = [(1, 0), (1, 1)]

theorem place_of_isZeckendorf (h : isZeckendorf N.toPlaces) : N.place = Fibnim.digit (times 2) := by
  obtain ⟨first, recurrence⟩ := of_decide_eq_true h
  have start : N.start = 2 := congrArg List.length first
  refine funext fun m =>
    Int.natCast_inj.1 (N.obeys.eq (h := fun m => Fibnim.digit (times 2) m) ?_ N.sound ?_ m)
  · intro m large
    obtain ⟨m, rfl⟩ : ∃ k, m = k + 2 := ⟨m - 2, by omega⟩
    simp [recurrence, weigh, digit_two_add_two]
  · intro m small
    rw [N.place_eq, Places.sequence, if_pos (.inl small), first, digit_two_eq_fib]
    obtain rfl | rfl : m = 0 ∨ m = 1 := by omega
    all_goals rfl

def fib : Value N :=
  (Value.cond (#0 ≤' .num 0) (.num 0)
    (.cond (#0 =' .num 1) (.num 1) (digit.call [#0 -' .num 2]))).provided
    (isZeckendorf N.toPlaces) (exactly fun e => Claim.fib (e 0)) ⟨_, rfl, fun h e => by
      simp [Claim.digit, Claim.fib, place_of_isZeckendorf h, digit_two_eq_fib]
      obtain h | h | h : (e 0).toNat = 0 ∨ (e 0).toNat = 1 ∨ (e 0).toNat = (e 0 - 2).toNat + 2 := by
        omega
      · rw [h, Fibnim.fib.eq_1]; omega
      · rw [h, Fibnim.fib.eq_2]; omega
      · rw [h]; omega⟩

theorem abs_eq (a : Int) : Claim.abs a = a.natAbs := by unfold Claim.abs; omega

theorem isqrt_square (a : Int) : Claim.isqrt (5 * a ^ 2) = Nat.sqrt (5 * a.natAbs ^ 2) := by
  have square : 5 * a ^ 2 = (5 * a.natAbs ^ 2 : Nat) := by
    rw [Int.natCast_mul, Nat.pow_two, Int.natAbs_mul_self]
    grind
  rw [Claim.isqrt, square, Int.toNat_natCast]

/-- The floor of the golden ratio times a natural number. -/
def golden : Value N :=
  (Value.cond (#0 ≤' .num 0) (.num 0) (shift.call [#0 -' .num 1] +' .num 1)).provided
    (isZeckendorf N.toPlaces) (exactly fun e => Fibnim.golden (e 0).toNat) ⟨_, rfl, fun h e => by
      have := golden_succ (e 0 - 1).toNat
      have same (x : Int) : Claim.shift N.place x = Fibnim.shift (times 2) x.toNat := by
        rw [place_of_isZeckendorf h]; rfl
      by_cases zero : e 0 ≤ 0
      · simp [zero, Int.toNat_of_nonpos zero]
      · rw [show (e 0 - 1).toNat + 1 = (e 0).toNat by omega] at this
        simp [zero, same, this]⟩

@[simp] theorem golden_pass : (golden : Value N).pass e K ↔ K (Fibnim.golden (e 0).toNat) := .rfl

def floor_phi : Value N := (Value.cond (.num 0 ≤' #0) golden (.num (-1) -' golden.call [neg])).as
  (exactly fun e => Claim.floor_phi (e 0)) ⟨_, rfl, fun e => by
    simp [Claim.floor_phi, isqrt_square, Fibnim.golden]
    split
    · rw [show (e 0).toNat = (e 0).natAbs by omega]; omega
    · rw [show (-e 0).toNat = (e 0).natAbs by omega]; omega⟩

/-- Half of a number and its root, where `square` is 5 times the square however it is spelt. -/
def halfRoot (square : Int → Int) (sum : Int → Int → Int)
    (spelt : ∀ x y, square x = 5 * x ^ 2 ∧ sum x y = x + y := by grind) : Value N :=
  (Value.cond (.num 0 ≤' #0) golden (golden.call [neg] +' #0)).as
    (exactly fun e => sum (e 0) (Claim.isqrt (square (e 0))) / 2) ⟨_, rfl, fun e => by
      simp [fun x => (spelt x 0).1, fun x y => (spelt x y).2, isqrt_square, Fibnim.golden]
      split
      · rw [show (e 0).toNat = (e 0).natAbs by omega]; omega
      · rw [show (-e 0).toNat = (e 0).natAbs by omega]; omega⟩

def halfRootOfAbs (square : Int → Int) (sum : Int → Int → Int)
    (spelt : ∀ x y, square x = 5 * x ^ 2 ∧ sum x y = x + y := by grind) : Value N :=
  (golden.call [abs]).as (exactly fun e => sum (Claim.abs (e 0)) (Claim.isqrt (square (e 0))) / 2)
    ⟨_, rfl, fun e => by
      simp [abs, fun x => (spelt x 0).1, fun x y => (spelt x y).2, isqrt_square, Fibnim.golden,
        abs_eq]⟩

def root (square : Int → Int) (spelt : ∀ x, square x = 5 * x ^ 2 := by grind) : Value N :=
  (Value.given abs (golden.call [.num 2 *' #0] -' #0)).as (exactly fun e =>
    Claim.isqrt (square (e 0)))
    ⟨_, rfl, fun e => by
      simp [abs, spelt, isqrt_square, abs_eq]
      generalize (e 0).natAbs = a
      rw [show (2 * (a : Int)).toNat = 2 * a by omega]
      have same (x : Nat) : a + x ≤ Fibnim.golden (2 * a) ↔ x ≤ Nat.sqrt (5 * a ^ 2) := by
        rw [le_golden_iff, le_sqrt_iff]; grind
      have := same (Nat.sqrt (5 * a ^ 2))
      have := same (Nat.sqrt (5 * a ^ 2) + 1)
      omega⟩

theorem square_nonneg (c : Nat) (x : Int) : 0 ≤ c * x ^ 2 := by
  rw [show x ^ 2 = x * x by grind, ← Int.natAbs_mul_self, ← Int.natCast_mul]
  exact Int.natCast_nonneg _

def isSquare (c : Nat) (square : Int → Int) (spelt : ∀ x, square x = c * x ^ 2 := by
  grind) : Pred N :=
  Pred.yes.as (fun e => 0 ≤ square (e 0)) (by simp [spelt, square_nonneg])

end Fibnim.Automata.Op
