import Fibnim.Automata.Functions
import Fibnim.Certificate
import Fibnim.Strategy

/-! # The take-away game at a factor, by the pair rule -/

namespace Fibnim.Automata.Op

open Classical

variable {N : Numeration}

theorem times_eq_div {c : Rat} (hc : 1 ≤ c) (t : Nat) : times c t = c.num.toNat * t / c.den := by
  have h : c * c.den = c.num.toNat := by
    rw [← Rat.intCast_natCast c.num.toNat, Int.toNat_of_nonneg (Rat.num_nonneg.2 (by grind))]
    have := Rat.mkRat_eq_div c.num c.den
    have : (c.den : Rat) ≠ 0 := by simp [c.den_nz]
    grind [Rat.mkRat_self]
  have same (n : Nat) : n ≤ times c t ↔ n ≤ c.num.toNat * t / c.den := by
    rw [le_times_iff hc, Nat.le_div_iff_mul_le c.den_pos, ← Rat.natCast_le_natCast, Rat.natCast_mul,
      Rat.natCast_mul, ← h, show c * c.den * t = c * t * c.den by grind, ← Rat.not_lt, ← Rat.not_lt,
      Rat.mul_lt_mul_right (Rat.natCast_pos.2 c.den_pos)]
  exact Nat.le_antisymm ((same _).1 (Nat.le_refl _)) ((same _).2 (Nat.le_refl _))

def reply (c : Rat) (hc : 1 ≤ c := by decide +kernel) : Value N :=
  (div.call [.num c.num.toNat *' .cond (.num 0 ≤' #0) #0 (.num 0), .num c.den]).as
    (exactly fun e => Claim.reply (times c) (e 0)) ⟨_, rfl, fun e => by
      simp [Claim.reply, times_eq_div hc]
      congr 2
      omega⟩

/-- The numeration is that of a regular rule. -/
structure Ruled (N : Numeration) (f : Nat → Nat) : Prop where
  regular : Regular f
  place : N.place = Fibnim.digit f

variable {f : Nat → Nat}

theorem Ruled.wins_iff (R : Ruled N f) (heap cap : Int) :
    Claim.wins f heap cap ↔ 1 ≤ heap ∧ Claim.smallest N.place heap ≤ cap := by
  rw [R.place]
  show Wins .. ↔ _ ∧ (Fibnim.smallest f heap.toNat : Int) ≤ _
  rcases Nat.eq_zero_or_pos heap.toNat with zero | positive
  · simp [zero, not_wins_zero]; omega
  · have := smallest_pos f positive
    rw [R.regular.wins_iff positive]; omega

def wins (R : Ruled N f) : Pred N := (.num 1 ≤' #0 ∧' smallest ≤' #1).as
  (fun e => Claim.wins f (e 0) (e 1)) fun _ => (R.wins_iff ..).symm

def opener_wins (R : Ruled N f) : Pred N := ((wins R).call [#0, #0 -' .num 1]).as
  (fun e => Claim.opener_wins f (e 0)) (by simp [wins, Claim.opener_wins, OpenerWins, Claim.wins])

def misere_wins (R : Ruled N f) : Pred N := (#0 ≤' .num 0 ∨' (wins R).call [#0 -' .num 1, #1]).as
  (fun e => Claim.misere_wins f (e 0) (e 1)) fun e => by
    rcases Nat.eq_zero_or_pos (e 0).toNat with zero | positive
    · rw [Claim.misere_wins, MisereWins]; simp [Int.toNat_eq_zero.1 zero]
    · simp [wins, Claim.misere_wins, Claim.wins, misereWins_iff positive]; omega

def least_win (R : Ruled N f) : Value N := smallest.as (exactly fun e => Claim.least_win f (e 0))
  ⟨_, rfl, fun e => by
    have natural : 0 ≤ Claim.smallest N.place (e 0) := Int.natCast_nonneg _
    have zero (h : e 0 < 1) : Claim.smallest N.place (e 0) = 0 := by
      simp [Claim.smallest, show (e 0).toNat = 0 by omega]
    show Claim.smallest N.place (e 0) = _
    simp only [Claim.least_win, R.wins_iff]
    unfold Claim.minimum
    generalize Claim.smallest N.place (e 0) = least at *
    split
    next h =>
      have := h.choose_spec
      exact Int.le_antisymm this.1.2.2 (this.2 _ ⟨natural, this.1.2.1, Int.le_refl _⟩)
    next h => exact zero (Int.not_le.1 fun some => h ⟨least, by grind⟩)⟩

end Fibnim.Automata.Op
