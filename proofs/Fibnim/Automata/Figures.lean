import Fibnim.Automata.Greedy

/-! # Small machines about a numeral's terms and figures -/

namespace Fibnim.Automata

variable {N : Numeration}

/-- A machine that starts in state 2, and reads a figure of the heap and one of another number. -/
def twoTracks (radix : Nat) (step : Nat → Nat → Nat → Nat) (accept : Nat → Bool) : Reader where
  start := 2
  step s c := force (c % radix) fun a => force (c / radix % radix) (step s a)
  answer s := (accept s).toNat

/-- `y` has the figure `b` at the place value `d`, and then `rest`. -/
def Cut (y d b rest : Nat) : Prop :=
  rest < d ∧ (b = 0 → y = rest) ∧ (b = 1 → y = d + rest) ∧ (2 ≤ b → 2 * d ≤ y)

theorem cut (y : Nat) {d : Nat} (h : 0 < d) : Cut y d (y / d) (y % d) := by
  have := Nat.div_add_mod y d
  have := Nat.mod_lt y h
  have := @Nat.mul_le_mul_left 2 (y / d) d
  generalize y / d = b, y % d = rest at *
  grind [Cut]

theorem twoTracks_reads {step : Nat → Nat → Nat → Nat} {accept : Nat → Bool}
    {R : Nat → Nat → Prop} (wants : Nat → Nat → Nat → Prop) (start : ∀ x y, wants 2 x y ↔ R x y)
    (sinks : ∀ x y, ¬ wants 0 x y ∧ wants 1 x y)
    (stop : ∀ s, accept (s + 2) ↔ wants (s + 2) 0 0)
    (move : ∀ s L x y, x < N.place (L + 1) →
      (wants (step (s + 2) (x / N.place L) (y / N.place L)) (x % N.place L) (y % N.place L) ↔
        wants (s + 2) x y)) :
    (twoTracks N.radix step accept).Reads N 2 fun xs => R (xs.getD 0 0) (xs.getD 1 0) := by
  refine Reader.reads id (fun s _ xs => wants s (xs.getD 0 0) (xs.getD 1 0))
    (fun _ _ _ => ⟨2, rfl, start _ _⟩)
      (by rintro (_ | _ | _) <;> simp [Says, sinks] <;> omega) ?_ ?_
  · rintro (_ | _ | s) L xs fit live <;> try exact absurd live (by decide)
    have first := fit.figure 0
    have second := fit.figure 1
    simp only [Nat.pow_zero, Nat.div_one, Nat.pow_one] at first second
    refine ⟨_, rfl, ?_⟩
    simpa only [twoTracks, force_eq, id, first, second, Numeration.getD_rest]
      using move s L _ _ (fit.getD 0)
  · rintro (_ | _ | s) xs fit live <;> try exact absurd live (by decide)
    rw [fit.zero, fit.zero]
    exact says_toNat (stop s)

def smallestTerm (radix : Nat) : Reader := twoTracks radix (accept := (· != 3)) fun s a b =>
  if s = 4 then (if a = 0 ∧ b = 0 then 4 else 0)
  else if b = 0 then (if a = 0 then s else 3) else if b = 1 ∧ a ≠ 0 then 4 else 0

theorem smallestTerm_reads (N : Numeration) :
    (smallestTerm N.radix).Reads N 2 fun xs => N.smallest (xs.getD 0 0) = xs.getD 1 0 := by
  refine twoTracks_reads (R := (N.smallest · = ·)) (fun s x y => s = 1 ∨ 2 ≤ s ∧
    if s = 4 then x = 0 ∧ y = 0 else (s = 3 → 0 < x) ∧ N.smallest x = y) (by simp) (by simp)
    (by simp [Numeration.smallest]; grind) (fun s L x y h => ?_)
  have := cut x (N.place_pos L)
  have := cut y (N.place_pos L)
  have := N.smallest_le (x % N.place L)
  rw [N.smallest_figure h]
  generalize x / N.place L = a, y / N.place L = b, x % N.place L = u, y % N.place L = v at *
  rcases a with _ | _ | a <;> rcases b with _ | _ | b <;> rcases s with _ | _ | _ | s <;>
    simp_all [Cut] <;> grind

def largestTerm (radix : Nat) : Reader := twoTracks radix (accept := fun _ => true) fun s a b =>
  if s = 3 ∨ a = 0 then (if b = 0 then s else 0) else if b = 1 then 3 else 0

theorem largestTerm_reads (N : Numeration) :
    (largestTerm N.radix).Reads N 2 fun xs => N.largest (xs.getD 0 0) = xs.getD 1 0 := by
  refine twoTracks_reads (R := (N.largest · = ·))
    (fun s x y => s = 1 ∨ 2 ≤ s ∧ if s = 3 then y = 0 else N.largest x = y)
    (by simp) (by simp) (by simp [Numeration.largest]) (fun s L x y h => ?_)
  have := cut x (N.place_pos L)
  have := cut y (N.place_pos L)
  have := N.largest_le (x % N.place L)
  rw [N.largest_figure h]
  generalize x / N.place L = a, y / N.place L = b, x % N.place L = u, y % N.place L = v at *
  grind [Cut]

def hasTerm (radix : Nat) : Reader := twoTracks radix (accept := (· == 3)) fun s a b =>
  if b = 0 then s else if s ≠ 3 ∧ b = 1 ∧ a ≠ 0 then 3 else 0

theorem hasTerm_reads (N : Numeration) :
    (hasTerm N.radix).Reads N 2 fun xs => xs.getD 1 0 ∈ greedy N.place (xs.getD 0 0) := by
  refine twoTracks_reads (R := fun x y => y ∈ greedy N.place x)
    (fun s x y => s = 1 ∨ 2 ≤ s ∧ if s = 3 then y = 0 else y ∈ greedy N.place x)
    (by simp) (by simp) (by simp) (fun s L x y h => ?_)
  have := cut x (N.place_pos L)
  have := cut y (N.place_pos L)
  have := fun h => (@N.of_mem_greedy (x % N.place L) y h).1
  rw [N.greedy_figure h, List.mem_append, List.mem_replicate]
  generalize x / N.place L = a, y / N.place L = b, x % N.place L = u, y % N.place L = v at *
  grind [Cut]

def tail (radix : Nat) : Reader := twoTracks radix (accept := fun _ => true) fun s a b =>
  if s = 3 then (if a = b then 3 else 0) else if b = 0 then s else if b ≤ a then 3 else 0

theorem tail_reads (N : Numeration) :
    (tail N.radix).Reads N 2 fun xs => N.IsTail (xs.getD 1 0) (xs.getD 0 0) := by
  refine twoTracks_reads (R := fun x y => N.IsTail y x)
    (fun s x y => s = 1 ∨ 2 ≤ s ∧ if s = 3 then x = y else N.IsTail y x)
    (by simp) (by simp) (by simp [Numeration.IsTail]) (fun s L x y h => ?_)
  have := cut y (N.place_pos L)
  have small := Nat.mod_lt x (N.place_pos L)
  have := @N.isTail_le (x % N.place L) y
  have : N.IsTail (x % N.place L) (x % N.place L) := ⟨0, by simp⟩
  have whole : (∃ b, b ≤ x / N.place L ∧ y = x % N.place L + N.place L * b) ↔
      y / N.place L ≤ x / N.place L ∧ x % N.place L = y % N.place L :=
    ⟨by rintro ⟨b, le, rfl⟩; simpa only [add_mul_div_mod small, and_true],
      fun ⟨le, same⟩ => ⟨_, le, by rw [same, Nat.mod_add_div]⟩⟩
  have equal : x = y ↔ x / N.place L = y / N.place L ∧ x % N.place L = y % N.place L :=
    ⟨by simp +contextual, fun h => Nat.ext_div_mod h.1 h.2⟩
  simp only [N.isTail_figure h, whole]
  clear whole
  generalize x / N.place L = a, y / N.place L = b, x % N.place L = u, y % N.place L = v at *
  grind [Cut]

/-- Track 2 is the exclusive or of the others. It needs binary numerals. -/
def exclusiveOr (S : Places) : Reader := bif S.isBase 2 then
  { start := 2, answer := fun _ => 1, step := fun _ c =>
    bif c / S.radix ^ 0 % S.radix ^^^ c / S.radix ^ 1 % S.radix == c / S.radix ^ 2 % S.radix then 2
    else 0 } else .silent

theorem exclusiveOr_reads (N : Numeration) :
    (exclusiveOr N.toPlaces).Reads N 3 fun xs => xs.getD 0 0 ^^^ xs.getD 1 0 = xs.getD 2 0 := by
  refine Reader.reads_if fun binary => Reader.reads (fun alive : Bool => bif alive then 2 else 0)
    (fun alive _ xs => alive ∧ xs.getD 0 0 ^^^ xs.getD 1 0 = xs.getD 2 0)
    (fun _ _ _ => ⟨true, rfl, by simp⟩) (fun alive _ _ _ => by cases alive <;> simp [Says])
    (fun | true, L, xs, fit, _ => ⟨_, rfl, ?_⟩) fun | true, xs, fit, _ => ?_
  · simp only [fit.figure, Numeration.getD_rest, Numeration.place_eq_pow binary, beq_iff_eq,
      ← Nat.xor_div_two_pow, ← Nat.xor_mod_two_pow, true_and]
    exact ⟨fun h => Nat.ext_div_mod h.1 h.2, by simp +contextual⟩
  · simp only [fit.zero]; simp [Says]

/-- The first number that is the same as `n`, if everything repeats from `start` on. -/
def fold (start period n : Nat) : Nat := if n < start then n else start + (n - start) % period

theorem fold_add_mul (start period n times : Nat) (h : start ≤ n) :
    fold start period (n + period * times) = fold start period n := by
  rw [fold, fold, if_neg
    (by omega), if_neg (by omega), Nat.sub_add_comm h, Nat.add_mul_mod_self_left]

theorem fold_fold (start period n scale rest : Nat) (h : 0 < scale) :
    fold start period (fold start period n * scale + rest) =
      fold start period (n * scale + rest) := by
  by_cases small : n < start
  · rw [show fold start period n = n from if_pos small]
  rw [show fold start period n = _ from if_neg small]
  have := Nat.le_mul_of_pos_right (start + (n - start) % period) h
  have split : n = start + (n - start) % period + period * ((n - start) / period) := by
    have := Nat.mod_add_div (n - start) period; omega
  rw [← fold_add_mul _ _ _ ((n - start) / period * scale) (by omega)]
  generalize (n - start) % period = r, (n - start) / period = q at split
  congr 1
  grind

/-- The set of numbers that has the bits of `members` until it repeats. It needs a base. -/
def periodic (S : Places) (start period members : Nat) : Reader := bif S.isBase S.radix then
  { start := 2, step := fun s c => fold start period ((s - 2) * S.radix + c % S.radix) + 2,
    answer := fun s => (members.testBit (fold start period (s - 2))).toNat } else .silent

theorem periodic_reads (N : Numeration) (start period members : Nat) :
    (periodic N.toPlaces start period members).Reads N 1
      fun xs => members.testBit (fold start period (xs.getD 0 0)) := by
  refine Reader.reads_if fun base => Reader.reads (· + 2)
    (fun n L xs => members.testBit (fold start period (n * N.place L + xs.getD 0 0)))
    (fun _ _ _ => ⟨0, rfl, by simp⟩) (fun _ _ _ _ => nofun) (fun n L xs fit _ => ⟨_, rfl, ?_⟩)
    fun n xs fit _ => says_toNat (by rw [fit.zero]; simp [N.place_zero])
  have first := fit.figure 0
  simp only [Nat.pow_zero, Nat.div_one] at first
  rw [fold_fold _ _ _ _ _ (N.place_pos L), first, Numeration.getD_rest, Nat.add_mul, Nat.add_assoc,
    Nat.div_add_mod', Nat.add_sub_cancel, Nat.mul_assoc]
  simp only [Numeration.place_eq_pow base, Nat.pow_succ']

end Fibnim.Automata
