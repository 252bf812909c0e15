import Fibnim.Automata.Machine
import Fibnim.Certificate

/-!
# The numerals of the factors 1, 2 and 5/2

State 0 allows any term, and the state 8 is dead. At factor 2 a term forbids the next. At 5/2 it
forbids the next two, except that 3 + 1 is a numeral.
-/

namespace Fibnim.Automata

theorem recurs_of {c low high : Rat} {lag start : Nat} (h : Certified c lag start low high) :
    Recurs (times c) lag start := (h.recurs_iff start).2 (Nat.le_refl start)

theorem recurs_one : Recurs (times 1) 1 1 :=
  recurs_of (low := 1) (high := 2) (certified_of_check (by decide +kernel))

theorem recurs_two : Recurs (times 2) 2 2 :=
  recurs_of (low := 2) (high := 5/2) (certified_of_check (by decide +kernel))

theorem recurs_five_halves : Recurs (times (5/2)) 3 4 :=
  recurs_of (low := 5/2) (high := 3) (certified_of_check (by decide +kernel))

/-- How many ways there are to read `L` more places without dying. -/
def paths (states : Nat) (next : Nat → Nat → Nat) (v : Nat) : Nat → Nat
  | 0 => if v < states then 1 else 0
  | L + 1 =>
    if v < states then paths states next (next v 0) L + paths states next (next v 1) L else 0

/-- The automaton counts as the digits do. A term may be taken only where, without it, every
smaller number could follow. -/
def Numeration.ofPaths {f : Nat → Nat} {lag start : Nat} (regular : Regular f)
    (recurs : Recurs f lag start) (states : Nat) (next : Nat → Nat → Nat) (small : states ≤ 8)
    (count : ∀ L, paths states next 0 L = digit f L)
    (greedy : ∀ v L, v < states → paths states next (next v 0) L ≤ digit f L ∧
      (paths states next (next v 0) L = digit f L ∨ paths states next (next v 1) L = 0)) :
    Numeration f where
  regular; states; next; lag; start; recurs
  room := paths states next
  states_le := small
  room_start := count
  room_zero _ h := if_pos h
  live v L := by cases L <;> rw [paths] <;> split <;> omega
  room_le v L h := (greedy v L h).1
  split v L r h := by
    have := greedy v L h
    rw [paths, if_pos h, rest, bit]
    split <;> omega

theorem paths_dead {states v : Nat} {next : Nat → Nat → Nat} (h : states ≤ v) (L : Nat) :
    paths states next v L = 0 := by cases L <;> exact if_neg (by omega)

def one : Numeration (times 1) :=
  have count (L : Nat) : paths 1 (fun _ _ => 0) 0 L = digit (times 1) L := by
    induction L with
    | zero => rfl
    | succ L ih => simp [paths, ih, recurs_one.2.2 (L + 1)]
  .ofPaths (regular_times (by decide)) recurs_one 1 (fun _ _ => 0) (by decide) count
    fun _ L _ => by simp [count]

def nextTwo (v b : Nat) : Nat := Nat.mul b (Nat.add 1 (Nat.mul 7 v))

theorem count_two : ∀ L, paths 2 nextTwo 0 L = digit (times 2) L
  | 0 | 1 => by decide +kernel
  | L + 2 => by
    rw [recurs_two.2.2 (L + 2) (by omega)]
    show paths 2 nextTwo 0 (L + 1) + (paths 2 nextTwo 0 L + paths 2 nextTwo 8 L) = _
    rw [count_two, count_two, paths_dead (by decide)]
    rfl

def two : Numeration (times 2) :=
  .ofPaths (regular_times (by decide)) recurs_two 2 nextTwo (by decide) count_two
    fun v L _ => by simp [show nextTwo v 0 = 0 from Nat.zero_mul _, count_two]

/-- States 1 and 2 are one and two places after a term. State 3 must be the end. -/
def nextFiveHalves : Nat → Nat → Nat
  | 0, 0 | 2, 0 => 0
  | 0, _ => 1
  | 1, 0 => 2
  | 2, _ => 3
  | _, _ => 8

theorem count_five_halves : ∀ L, paths 4 nextFiveHalves 0 L = digit (times (5/2)) L
  | 0 | 1 | 2 | 3 => by decide +kernel
  | L + 4 => by
    rw [recurs_five_halves.2.2 (L + 4) (by omega)]
    show paths 4 _ 0 (L + 3) +
      (paths 4 _ 0 (L + 1) + (paths 4 _ 8 L + paths 4 _ 8 L) + paths 4 _ 8 (L + 2)) = _
    simp only [count_five_halves (L + 3), count_five_halves (L + 1), paths_dead (by decide : 4 ≤ 8)]
    rfl

def five_halves : Numeration (times (5/2)) :=
  .ofPaths (regular_times (by decide +kernel)) recurs_five_halves 4 nextFiveHalves (by decide)
    count_five_halves fun v L _ => by
      obtain rfl | rfl | rfl | rfl : v = 0 ∨ v = 1 ∨ v = 2 ∨ v = 3 := by omega
      · simp [nextFiveHalves, count_five_halves]
      · refine ⟨?_, .inr (paths_dead (by decide) L)⟩
        rw [← count_five_halves]
        match L with
        | 0 | 1 => decide
        | L + 2 =>
          show _ + (paths 4 _ 8 L + paths 4 _ 8 L) ≤ paths 4 nextFiveHalves 0 (L + 1) + _
          simp [paths_dead, nextFiveHalves]
      · simp [nextFiveHalves, count_five_halves]
      · simp [nextFiveHalves, paths_dead]

theorem times_eq_div {c : Rat} (p q : Nat) (hc : 1 ≤ c) (hq : 0 < q) (h : c * q = p) (t : Nat) :
    times c t = p * t / q := by
  have same (n : Nat) : n ≤ times c t ↔ n ≤ p * t / q := by
    rw [le_times_iff hc, Nat.le_div_iff_mul_le hq, ← Rat.natCast_le_natCast, Rat.natCast_mul,
      Rat.natCast_mul, ← h, show c * q * t = c * t * q by grind, ← Rat.not_lt, ← Rat.not_lt,
      Rat.mul_lt_mul_right (Rat.natCast_pos.2 hq)]
  exact Nat.le_antisymm ((same _).1 (Nat.le_refl _)) ((same _).2 (Nat.le_refl _))

end Fibnim.Automata
