import Fibnim.Statement.Numerals

/-!
# Numerations

Place values obey a recurrence with no negative coefficient. So a sequence that obeys the same one,
and starts out above a bound, stays above it. Every fact about a numeration is of that kind, and
is checked on the first few places.
-/

namespace Fibnim.Automata

/-- What the machines compute with. `recurrence` has a coefficient and a distance less one for each
term. After some figures a numeral is in a state, which `moves` follows: `rooms` has, for each
state, how many ways there are to finish in 0, 1, 2, ... places. State 0 is the start. -/
structure Places where
  first : List Nat
  recurrence : List (Nat × Nat)
  radix : Nat
  rooms : List (List Nat)
  moves : List (List Nat)

/-- Entry `m` of a sequence, as the recurrence gives it from the earlier ones. -/
def weigh (g : Nat → Int) (m : Nat) : List (Nat × Nat) → Int
  | [] => 0
  | term :: others => term.1 * g (m - 1 - term.2) + weigh g m others

variable {g h : Nat → Int} {m : Nat} {terms : List (Nat × Nat)}

theorem weigh_add (a : Int) :
    weigh (fun i => g i + a * h i) m terms = weigh g m terms + a * weigh h m terms := by
  induction terms <;> grind [weigh]

theorem weigh_zero : weigh (fun _ => 0) m terms = 0 := by induction terms <;> grind [weigh]

theorem weigh_congr {n : Nat} (modulus : Int)
    (same : ∀ term ∈ terms, g (m - 1 - term.2) % modulus = h (n - 1 - term.2) % modulus) :
    weigh g m terms % modulus = weigh h n terms % modulus := by
  induction terms with
  | nil => rfl
  | cons term others ih =>
    rw [List.forall_mem_cons] at same
    rw [weigh, weigh, Int.add_emod, Int.mul_emod, same.1, ih same.2, ← Int.mul_emod, ← Int.add_emod]

theorem weigh_eq {n : Nat} (same : ∀ term ∈ terms, g (m - 1 - term.2) = h (n - 1 - term.2)) :
    weigh g m terms = weigh h n terms := by
  simpa using weigh_congr (g := g) (h := h) 0 fun term mem => congrArg (· % 0) (same term mem)

theorem le_weigh {c : Int} (hc : 0 ≤ c) (h : ∀ i, i ≤ m - 1 → c ≤ g i) :
    0 ≤ weigh g m terms ∧ (terms.any (0 < ·.1) → c ≤ weigh g m terms) := by
  induction terms with
  | nil => simp [weigh]
  | cons term others ih =>
    have low := h (m - 1 - term.2) (by omega)
    have := Int.mul_nonneg (Int.natCast_nonneg term.1) (Int.le_trans hc low)
    have := @Int.mul_le_mul_of_nonneg_right 1 term.1 (g (m - 1 - term.2))
    grind [weigh]

namespace Places

variable (S : Places)

def start : Nat := S.first.length
def states : Nat := S.rooms.length

/-- A state past the last one is dead. -/
def next (v figure : Nat) : Nat := (S.moves.getD v []).getD figure S.states

def Obeys (g : Nat → Int) : Prop := ∀ m, S.start ≤ m → g m = weigh g m S.recurrence

/-- The sequence that starts with `values`, up to one past their end. -/
def extend (values : List Int) (m : Nat) : Int :=
  if m < S.start then values.getD m 0 else weigh (values.getD · 0) S.start S.recurrence

def early (values : List Nat) : Nat → Int := S.extend (values.map Int.ofNat)

def atFirst (test : Nat → Bool) : Bool := (List.range S.start).all test

/-- After a figure, the room is what that figure leaves, and at most the place value. -/
def movesRightly (v figure : Nat) : Bool :=
  let left m := S.early (S.rooms.getD v []) (m + 1) + -figure * S.early S.first m
  let room := S.early (S.rooms.getD (S.next v figure) [])
  if S.states ≤ S.next v figure then S.atFirst (left · ≤ 0)
  else S.atFirst (fun m => room m = left m) ||
    S.next v figure = 0 && S.atFirst fun m => S.early S.first m ≤ left m

def IsSound : Prop :=
  (0 < S.start ∧ 0 < S.states ∧ S.recurrence.any (0 < ·.1) ∧ ∀ t ∈ S.recurrence, t.2 < S.start) ∧
  (S.atFirst fun m => S.early S.first m < S.early S.first (m + 1) ∧
    S.early S.first (m + 1) ≤ S.radix * S.early S.first m) ∧
  (S.rooms.getD 0 [] = S.first ∧ S.first.getD 0 0 = 1) ∧
  ∀ v, v < S.states →
    (S.atFirst fun m => S.early (S.rooms.getD v []) m ≤ S.early S.first m) ∧
    ∀ figure, figure < S.radix → S.movesRightly v figure

instance : Decidable S.IsSound := by unfold IsSound; infer_instance

/-- The sequence that starts with `values`. -/
def sequence (values : List Nat) (m : Nat) : Nat :=
  if m < S.start ∨ m = 0 then values.getD m 0
  else (S.recurrence.map fun term => term.1 * sequence values (m - 1 - term.2)).sum
termination_by m
decreasing_by omega

def room (v L : Nat) : Nat := if v < S.states then S.sequence (S.rooms.getD v []) L else 0

variable {S}

theorem atFirst_iff {test : Nat → Bool} : S.atFirst test ↔ ∀ m, m < S.start → test m := by
  simp [atFirst]

theorem Obeys.add (hg : S.Obeys g) (a : Int) (hh : S.Obeys h) : S.Obeys fun m => g m + a * h m :=
  fun m hm => by rw [weigh_add, ← hg m hm, ← hh m hm]

theorem obeys_zero : S.Obeys fun _ => 0 := fun _ _ => weigh_zero.symm

theorem Obeys.succ (hg : S.Obeys g) (sound : S.IsSound) : S.Obeys fun m => g (m + 1) :=
  fun m hm => (hg (m + 1) (by omega)).trans <| weigh_eq fun term mem => by
    have := sound.1.2.2.2 term mem
    congr 1
    omega

theorem Obeys.le (hg : S.Obeys g) (sound : S.IsSound) {c : Int} (hc : 0 ≤ c)
    (first : ∀ m, m < S.start → c ≤ g m) (m : Nat) : c ≤ g m := by
  induction m using Nat.strongRecOn with | _ m ih
  by_cases hm : m < S.start
  · exact first m hm
  have := sound.1.1
  rw [hg m (by omega)]
  exact (le_weigh hc fun i hi => ih i (by omega)).2 sound.1.2.2.1

/-- One sequence stays `c` or more above another. -/
theorem Obeys.above (hg : S.Obeys g) (hh : S.Obeys h) (sound : S.IsSound) (c : Nat)
    (first : ∀ m, m < S.start → h m + c ≤ g m) (m : Nat) : h m + c ≤ g m := by
  have := (hg.add (-1) hh).le sound (Int.natCast_nonneg c) (fun m hm => by grind) m
  omega

theorem Obeys.eq (hg : S.Obeys g) (hh : S.Obeys h) (sound : S.IsSound)
    (first : ∀ m, m < S.start → g m = h m) (m : Nat) : g m = h m := by
  have := hg.above hh sound 0 (by grind) m
  have := hh.above hg sound 0 (by grind) m
  omega

theorem Obeys.extend_mod (hg : S.Obeys g) (sound : S.IsSound) {values : List Int} (modulus : Int)
    (first : ∀ m, m < S.start → values.getD m 0 % modulus = g m % modulus) (hm : m ≤ S.start) :
    S.extend values m % modulus = g m % modulus := by
  have := sound.1.1
  unfold extend
  split
  next h => exact first m h
  rw [show m = S.start by omega, hg _ (Nat.le_refl _)]
  exact weigh_congr _ fun _ _ => first _ (by omega)

theorem sequence_obeys (values : List Nat) (positive : 0 < S.start) :
    S.Obeys fun m => S.sequence values m := by
  intro m hm
  show ((S.sequence values m : Nat) : Int) = _
  rw [sequence, if_neg (by omega)]
  induction S.recurrence <;> simp_all [weigh]

theorem early_eq (sound : S.IsSound) (values : List Nat) (hm : m ≤ S.start) :
    S.early values m = S.sequence values m := by
  simpa [early] using (sequence_obeys values sound.1.1).extend_mod sound (values :=
    values.map Int.ofNat) 0
    (fun i hi => by
      rw [sequence, if_pos (.inl hi)]
      cases h : values[i]? <;> simp [h]) hm

end Places

/-- Place values, with a system that is right for them. -/
structure Numeration extends Places where
  place : Nat → Nat
  sound : toPlaces.IsSound
  place_eq : place = toPlaces.sequence first

namespace Numeration

open Places

variable (N : Numeration) {v L figure : Nat}

theorem obeys : N.Obeys fun m => N.place m := N.place_eq ▸ sequence_obeys _ N.sound.1.1

theorem early_first (hm : m ≤ N.start) : N.early N.first m = N.place m := by
  rw [early_eq N.sound _ hm, N.place_eq]

theorem states_pos : 0 < N.states := N.sound.1.2.1

theorem room_start (L : Nat) : N.room 0 L = N.place L := by
  rw [room, if_pos N.states_pos, N.sound.2.2.1.1, N.place_eq]

theorem room_zero (hv : v < N.states) : N.room v 0 = (N.rooms.getD v []).getD 0 0 := by
  rw [room, if_pos hv, sequence, if_pos (.inr rfl)]

theorem live (h : 0 < N.room v L) : v < N.states := by grind [room]

theorem place_zero : N.place 0 = 1 := by
  rw [← room_start, N.room_zero N.states_pos, N.sound.2.2.1.1, N.sound.2.2.1.2]

theorem place_succ (L : Nat) :
    N.place L < N.place (L + 1) ∧ N.place (L + 1) ≤ N.radix * N.place L := by
  have first (m : Nat) (hm : m < N.start) := atFirst_iff.1 N.sound.2.1 m hm
  have low := (N.obeys.succ N.sound).above N.obeys N.sound 1 (fun m hm => by
    have := first m hm
    rw [N.early_first hm, N.early_first (by omega)] at this
    grind) L
  have high := (obeys_zero.add N.radix N.obeys).above (N.obeys.succ N.sound) N.sound 0 (fun m hm =>
    by
    have := first m hm
    rw [N.early_first hm, N.early_first (by omega)] at this
    grind) L
  simp only [← Int.natCast_mul] at high
  omega

theorem lt_place (L : Nat) : L < N.place L := by
  induction L with
  | zero => simp [place_zero]
  | succ L ih => have := N.place_succ L; omega

theorem place_pos (L : Nat) : 0 < N.place L := Nat.zero_lt_of_lt (N.lt_place L)

theorem place_le {K : Nat} (h : K ≤ L) : N.place K ≤ N.place L := by
  induction h with
  | refl => omega
  | @step L _ ih => exact Nat.le_trans ih (Nat.le_of_lt (N.place_succ L).1)

theorem figure_lt {x : Nat} (h : x < N.place (L + 1)) : x / N.place L < N.radix :=
  (Nat.div_lt_iff_lt_mul (N.place_pos L)).2 (Nat.lt_of_lt_of_le h (N.place_succ L).2)

theorem radix_pos : 0 < N.radix := Nat.zero_lt_of_lt (N.figure_lt (N.place_pos 1))

theorem room_obeys (hv : v < N.states) : N.Obeys fun m => N.room v m := by
  simpa only [room, if_pos hv] using sequence_obeys _ N.sound.1.1

theorem early_room (hv : v < N.states) (hm : m ≤ N.start) :
    N.early (N.rooms.getD v []) m = N.room v m := by rw [early_eq N.sound _ hm, room, if_pos hv]

theorem room_le (v L : Nat) : N.room v L ≤ N.place L := by
  by_cases hv : v < N.states
  · have := N.obeys.above (N.room_obeys hv) N.sound 0 (fun m hm => by
      have := atFirst_iff.1 (N.sound.2.2.2 v hv).1 m hm
      rw [N.early_first (by omega), N.early_room hv (by omega)] at this
      grind) L
    omega
  · simp [room, hv]

theorem room_next (hv : v < N.states) (hf : figure < N.radix) (L : Nat) :
    N.room (N.next v figure) L = min (N.place L) (N.room v (L + 1) - figure * N.place L) := by
  have left := ((N.room_obeys hv).succ N.sound).add (-figure) N.obeys
  have right := (N.sound.2.2.2 v hv).2 figure hf
  have early (m : Nat) (hm : m < N.start) :=
    And.intro (N.early_room hv hm) (N.early_first (Nat.le_of_lt hm))
  have := N.room_le (N.next v figure) L
  have : -(figure : Int) * N.place L = -(figure * N.place L : Nat) := by grind
  simp only [movesRightly] at right
  split at right <;>
    simp only [Bool.or_eq_true, Bool.and_eq_true, atFirst_iff, decide_eq_true_eq] at right
  next dead =>
    have := obeys_zero.above left N.sound 0 (fun m hm => by grind) L
    rw [room, if_neg (by omega)]
    omega
  next alive =>
    rcases right with same | ⟨full, above⟩
    · have := (N.room_obeys (Nat.not_le.1 alive)).eq left N.sound (fun m hm => by
        rw [← N.early_room (Nat.not_le.1 alive) (by omega)]; grind) L
      omega
    · have := left.above N.obeys N.sound 0 (fun m hm => by grind) L
      rw [full, room_start]
      omega

/-- A number fits a state exactly when, after its first figure, its rest fits the next. -/
theorem split {x : Nat} (hv : v < N.states) (hf : x / N.place L < N.radix) :
    x < N.room v (L + 1) ↔ x % N.place L < N.room (N.next v (x / N.place L)) L := by
  have := Nat.mod_lt x (N.place_pos L)
  have := Nat.div_add_mod' x (N.place L)
  rw [N.room_next hv hf]
  omega

/-- The numeration of a recurrence. -/
def ofRecurrence (first recurrence : List Nat) (radix : Nat) (rooms moves : List (List Nat))
    (sound : IsSound ⟨first, recurrence.zipIdx, radix, rooms, moves⟩ := by decide +kernel) :
    Numeration where
  first; recurrence := recurrence.zipIdx; radix; rooms; moves
  place := recurrent first recurrence
  sound
  place_eq := funext fun m => by
    induction m using Nat.strongRecOn with | _ m ih
    rw [recurrent, sequence]
    refine ite_congr rfl (fun _ => rfl) fun h => congrArg List.sum (List.map_congr_left ?_)
    exact fun term _ => congrArg _ (ih _ (by omega))

/-- The numeration of a rule whose digits have a recurrence. -/
def ofRule {f : Nat → Nat} {lag start : Nat} (recurs : Recurs f lag start) (first : List Nat)
    (radix : Nat) (rooms moves : List (List Nat))
    (checked : IsSound ⟨first, [(1, 0), (1, lag - 1)], radix, rooms, moves⟩ ∧
      start ≤ first.length ∧ ∀ m, m < first.length → digit f m = first.getD m 0 := by
        decide +kernel) : Numeration where
  first; recurrence := [(1, 0), (1, lag - 1)]; radix; rooms; moves
  place := digit f
  sound := checked.1
  place_eq := funext fun m => Int.natCast_inj.1 <| by
    obtain ⟨sound, long, same⟩ := checked
    refine Obeys.eq (g := fun m => digit f m) ?_ (sequence_obeys _ sound.1.1) sound
      (fun m hm => ?_) m
    · intro m (hm : first.length ≤ m)
      have := recurs.1
      simp [weigh, recurs.2.2 m (by omega), show m - 1 - (lag - 1) = m - lag by omega]
    · rw [sequence, if_pos (.inl hm), same m hm]

/-- The place values are the powers of `base`. -/
def _root_.Fibnim.Automata.Places.isBase (S : Places) (base : Nat) : Bool :=
  S.atFirst fun m => S.early S.first (m + 1) = base * S.early S.first m

theorem place_eq_pow {N : Numeration} {base : Nat} (h : N.isBase base) (L : Nat) :
    N.place L = base ^ L := by
  induction L with
  | zero => exact N.place_zero
  | succ L ih =>
    have := (N.obeys.succ N.sound).eq (obeys_zero.add base N.obeys) N.sound (fun m hm => by
      have := atFirst_iff.1 h m hm
      rw [N.early_first hm, N.early_first (by omega)] at this
      grind) L
    rw [Nat.pow_succ', ← ih]
    simp only [← Int.natCast_mul] at this
    omega

end Numeration

end Fibnim.Automata
