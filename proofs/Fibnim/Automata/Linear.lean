import Fibnim.Automata.Counter

/-!
# Linear comparisons

The machine keeps the weighted value of the prefixes that it has read, as it would be with 0, 1, 2
and so on places still to come. That sequence obeys the numeration's recurrence, so its first few
entries fix it. Once they are all too large or all too small, no ending can change the answer.
-/

namespace Fibnim.Automata

/-- A sum over the figures of numerals. A letter of weight `w` at the place `L` adds `here w` times
that place value, and `above w` times the next. Numbers up to `n` add from `-down n` to `up n`. -/
structure Weighing where
  weight : Nat → Int
  here : Int → Int
  above : Int → Int
  down : Nat
  up : Nat

def Places.beyond (S : Places) (weight : Nat) (margin : Int) (values : Nat → Int) : Bool :=
  S.atFirst fun m => force (weight * S.first.getD m 0 + (margin - weight).toNat) (· ≤ values m)

def Weighing.counter (W : Weighing) (S : Places) (T : Test) : Counter where
  start := (List.range S.start).map fun _ => 0
  weight := W.weight
  step values w := (List.range S.start).map fun m =>
    (S.extend values (m + 1) +
      (W.here w * S.early S.first m + W.above w * S.early S.first (m + 1))) %
      T.modulus
  settled values := T.settled (S.beyond W.down (T.bound + 1) (values.getD · 0))
    (S.beyond W.up (1 - T.bound) (-values.getD · 0))
  accept values := T.passes (values.getD 0 0)

variable {N : Numeration}

theorem of_beyond {weight : Nat} {margin : Int} {g values : Nat → Int} (hg : N.Obeys g)
    (same : ∀ m, m < N.start → values m = g m) (h : N.beyond weight margin values) (L : Nat) :
    (weight * (N.place L - 1) : Nat) + margin ≤ g L := by
  have := hg.above (Places.obeys_zero.add weight N.obeys) N.sound (margin - weight).toNat
    (fun m hm => by
    have := of_decide_eq_true (Places.atFirst_iff.1 h m hm)
    rw [N.place_eq, Places.sequence, if_pos (.inl hm), ← same m hm]
    grind) L
  have := Nat.mul_le_mul_left weight (N.place_pos L)
  simp only [← Int.natCast_mul, Nat.mul_sub] at *
  omega

theorem Weighing.reads (W : Weighing) (T : Test) {k : Nat} (total : List Nat → Int)
    (split : ∀ L xs, N.Fit k (L + 1) xs → total xs =
      W.here (W.weight (N.column L xs)) * N.place L +
        W.above (W.weight (N.column L xs)) * N.place (L + 1) + total (N.rest L xs))
    (bounds : ∀ L xs, N.Fit k L xs → -(W.down * (N.place L - 1) : Nat) ≤ total xs ∧
      total xs ≤ (W.up * (N.place L - 1) : Nat)) :
    (W.counter N.toPlaces T).reader.Reads N k fun xs => T.passes (total xs) := by
  refine Counter.reads _ (σ :=
    Subtype N.Obeys) (fun g => (List.range N.start).map (g.1 · % T.modulus))
    (fun g L xs => T.passes (g.1 L + total xs)) ⟨_, Places.obeys_zero⟩ (by simp [counter]) (by simp)
    ?_ ?_ ?_
  · intro ⟨g, hg⟩ L xs answer fit h
    have := bounds L xs fit
    rw [Test.of_settled h] <;> intro plain far <;> dsimp only
    · have := of_beyond hg (fun m hm => by simp [hm, plain]) far L
      omega
    · have := of_beyond (Places.obeys_zero.add (-1) hg) (fun m hm => by simp [hm, plain]) far L
      omega
  · intro ⟨g, hg⟩ L xs fit
    rw [split L xs fit]
    simp only [counter]
    generalize W.weight (N.column L xs) = w
    refine ⟨⟨_, ((hg.succ N.sound).add (W.here w) N.obeys).add (W.above w) (N.obeys.succ N.sound)⟩,
      List.map_congr_left fun m mem => ?_, by simp only [Int.add_assoc]⟩
    have hm := List.mem_range.1 mem
    rw [N.early_first hm, N.early_first (Nat.le_of_lt hm), ← Int.emod_add_emod (Places.extend ..),
      hg.extend_mod N.sound T.modulus (fun m hm => by simp [hm]) hm, Int.emod_add_emod]
    simp only [Int.add_assoc]
  · intro ⟨g, _⟩ xs fit
    have := N.place_zero ▸ bounds 0 xs fit
    exact iff_of_eq <| congrArg (· = true) <| T.passes_congr <| by
      simp [show total xs = 0 by omega, N.sound.1.1]

def dotFigures (radix : Nat) : List Int → Nat → Int
  | [], _ => 0
  | a :: others, c => a * (c % radix : Nat) + dotFigures radix others (c / radix)

def linear (S : Places) (coefficients : List Int) (T : Test) : Reader :=
  (Weighing.counter ⟨dotFigures S.radix coefficients, id, fun _ => 0, negatives coefficients,
    positives coefficients⟩ S T).reader

theorem cast_figure (x d : Nat) : (x : Int) = (x / d : Nat) * d + (x % d : Nat) := by
  rw [← Int.natCast_mul, ← Int.natCast_add, Nat.div_add_mod']

theorem linear_reads (N : Numeration) (coefficients : List Int) (T : Test) :
    (linear N.toPlaces coefficients T).Reads N coefficients.length
      fun xs => T.passes (dot id coefficients xs) := by
  refine Weighing.reads _ T _ (fun L xs fit => ?_) fun L xs fit =>
    dot_bounds _ fun x mem => Nat.le_sub_one_of_lt (fit.2 x mem)
  simp only [id, Int.zero_mul, Int.add_zero]
  induction coefficients generalizing xs with
  | nil => simp [dot, dotFigures]
  | cons a others ih =>
    obtain _ | ⟨x, xs⟩ := xs
    · exact nomatch fit.1
    obtain ⟨hx, fit⟩ := Numeration.fit_cons.1 fit
    have := cast_figure x (N.place L)
    simp only [dotFigures, Numeration.column_cons hx, Numeration.rest, List.map_cons, dot, ih _ fit,
      id]
    generalize x / N.place L = figure, x % N.place L = rest at this
    grind

/-- Track 1 is the shift of track 0. -/
def shifting (S : Places) : Reader :=
  (Weighing.counter ⟨fun c => c, fun w => -(w.toNat / S.radix % S.radix : Nat),
    fun w => (w.toNat % S.radix : Nat), 1, S.radix⟩ S ⟨true, 0, 0⟩).reader

theorem shifting_reads (N : Numeration) :
    (shifting N.toPlaces).Reads N 2 fun xs => N.shift (xs.getD 0 0) = xs.getD 1 0 := by
  have (xs : List Nat) : N.shift (xs.getD 0 0) = xs.getD 1 0 ↔
      Test.passes ⟨true, 0, 0⟩ (N.shift (xs.getD 0 0) - xs.getD 1 0) := by
    simp [Test.passes]; omega
  simp only [this]
  refine Weighing.reads _ _ _ (fun L xs fit => ?_) fun L xs fit => ?_
  · have first := fit.figure 0
    have second := fit.figure 1
    have := cast_figure (xs.getD 1 0) (N.place L)
    simp only [Nat.pow_zero, Nat.div_one, Nat.pow_one] at first second
    simp only [Int.toNat_natCast, first, second, Numeration.getD_rest, N.shift_figure (fit.getD 0)]
    generalize xs.getD 1 0 / N.place L = figure, xs.getD 1 0 % N.place L = rest,
      xs.getD 0 0 / N.place L = a, xs.getD 0 0 % N.place L = x at this
    grind
  · have := N.shift_le (xs.getD 0 0)
    have := Nat.mul_le_mul_left N.radix (Nat.le_sub_one_of_lt (fit.getD 0))
    have := fit.getD 1
    dsimp only
    omega

end Fibnim.Automata
