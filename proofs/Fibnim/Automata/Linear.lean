import Fibnim.Automata.Machine

/-!
# Linear comparisons

The machine keeps the weighted value of the prefixes that it has read, as it would be with 0, 1, 2
and so on places still to come. That sequence obeys the digits' recurrence, so its first few
entries fix it. Once they are all too large or all too small, no ending can change the answer.
-/

namespace Fibnim.Automata

variable {f : Nat → Nat} {k : Nat}

/-- A sum over the terms of the numerals. A letter `c` at the place `L` adds `here c` times digit `L`
and `above c` times the next digit. -/
structure Weighing (f : Nat → Nat) (k : Nat) (total : Env → Int) where
  here : Nat → Int
  above : Nat → Int
  down : Nat
  up : Nat
  split : ∀ L e, (∀ i, e i < digit f (L + 1)) → total e =
    here (column k (digit f L) e) * digit f L + above (column k (digit f L) e) * digit f (L + 1) +
      total fun i => rest (digit f L) (e i)
  bounds : ∀ (most : Nat) e, (∀ i, e i ≤ most) → -(down * most) ≤ total e ∧ total e ≤ up * most

def Numeration.Obeys (N : Numeration f) (g : Nat → Int) : Prop :=
  ∀ m, N.start ≤ m → g m = g (m - 1) + g (m - N.lag)

theorem Numeration.Obeys.le {N : Numeration f} {g : Nat → Int} (hg : N.Obeys g) (weight : Nat)
    {c : Int} (h : ∀ m, m < N.start → weight * digit f m + max 0 c ≤ g m) (m : Nat) :
    weight * digit f m + max 0 c ≤ g m := by
  induction m using Nat.strongRecOn with | _ m ih
  by_cases hm : m < N.start
  · exact h m hm
  obtain ⟨_, _, recurs⟩ := N.recurs
  have := ih (m - 1) (by omega)
  have := ih (m - N.lag) (by omega)
  rw [hg m (by omega), recurs m (by omega), Int.natCast_add, Int.mul_add]
  omega

noncomputable section

/-- Entry `m` of the sequence that starts with `values`, up to one past their end. -/
def Numeration.extend (N : Numeration f) (values : List Int) (m : Nat) : Int :=
  values.getD m (values.getD (N.start - 1) 0 + values.getD (N.start - N.lag) 0)

def Compares (equal : Bool) (x bound : Int) : Prop := if equal then x = bound else x ≤ bound

variable {total : Env → Int} (W : Weighing f k total) (N : Numeration f) (equal : Bool) (bound : Int)

def Weighing.settle (values : Nat → Int) : Bool ⊕ List Int :=
  if (List.range N.start).all fun m =>
    W.down * digit f m + max 0 (bound + 1 - W.down) ≤ values m then .inl false
  else if (List.range N.start).all fun m =>
    W.up * digit f m + max 0 (1 - bound - W.up) ≤ -values m then .inl !equal
  else .inr ((List.range N.start).map values)

def Weighing.machine : Machine (Bool ⊕ List Int) where
  start := .inr ((List.range N.start).map fun _ => 0)
  step
    | .inl answer, _ => .inl answer
    | .inr values, c => W.settle N equal bound fun m => force m fun m =>
      N.extend values (m + 1) + (W.here c * digit f m + W.above c * digit f (m + 1))
  accept
    | .inl answer => answer
    | .inr values => if equal then values.getD 0 0 = bound else values.getD 0 0 ≤ bound

/-- The state is right about the whole sum `x`, with `L` places of `e` still to read. -/
def Knows (total : Env → Int) (x : Int) (L : Nat) : Bool ⊕ List Int → Env → Prop
  | .inl answer, _ => answer = true ↔ Compares equal x bound
  | .inr values, e => ∃ g, N.Obeys g ∧ values = (List.range N.start).map g ∧ g L + total e = x

theorem Weighing.knows_settle {g values : Nat → Int} {L : Nat} {e : Env} (hg : N.Obeys g)
    (same : ∀ m, m < N.start → values m = g m) (he : ∀ i, e i < digit f L) :
    Knows N equal bound total (g L + total e) L (W.settle N equal bound values) e := by
  obtain ⟨most, hmost⟩ : ∃ most, digit f L = most + 1 := ⟨_, (Nat.sub_add_cancel (digit_pos f L)).symm⟩
  have := W.bounds most e fun i => by have := he i; omega
  simp only [settle, List.all_eq_true, List.mem_range, decide_eq_true_eq]
  split
  next h =>
    have := hg.le W.down (fun m hm => same m hm ▸ h m hm) L
    rw [hmost, Int.natCast_add, Int.mul_add] at this
    cases equal <;> simp [Knows, Compares] <;> omega
  split
  next h =>
    have := Numeration.Obeys.le (N := N) (g := (-g ·)) (fun m hm => by have := hg m hm; simp only; omega) W.up
      (fun m hm => same m hm ▸ h m hm) L
    rw [hmost, Int.natCast_add, Int.mul_add] at this
    cases equal <;> simp [Knows, Compares] <;> omega
  exact ⟨g, hg, List.map_congr_left fun m hm => same m (List.mem_range.1 hm), rfl⟩

theorem Weighing.decides :
    (W.machine N equal bound).Decides f k fun e => Compares equal (total e) bound := by
  obtain ⟨lag_pos, lag_le, recurs⟩ := N.recurs
  intro L e he
  refine Machine.run_iff _ (Knows N equal bound total (total e)) ?_ ?_ L _ e he
    ⟨fun _ => 0, fun _ _ => rfl, rfl, Int.zero_add _⟩
  · rintro L (answer | _) x hx h
    · exact h
    obtain ⟨g, hg, rfl, h⟩ := h
    rw [← h, W.split L x hx, ← Int.add_assoc]
    generalize column k (digit f L) x = c
    refine W.knows_settle N equal bound
      (g := fun m => g (m + 1) + (W.here c * digit f m + W.above c * digit f (m + 1)))
      (fun m hm => ?_) (fun m hm => ?_) fun i => rest_lt (hx i)
    · simp only [show m - 1 + 1 = m + 1 - 1 by omega, show m - N.lag + 1 = m + 1 - N.lag by omega]
      rw [hg (m + 1) (by omega), recurs m hm, recurs (m + 1) (by omega)]
      simp only [Int.natCast_add, Int.mul_add]
      omega
    · have : N.start - 1 < N.start ∧ N.start - N.lag < N.start := by omega
      rcases Nat.lt_or_eq_of_le (show m + 1 ≤ N.start from hm) with h | h
      · simp [Numeration.extend, h]
      · simp [Numeration.extend, h, this, hg N.start (Nat.le_refl _)]
  · rintro (answer | _) h
    · exact h
    obtain ⟨g, -, rfl, h⟩ := h
    have := W.bounds 0 (fun _ => 0) fun _ => Nat.le_refl 0
    have : total e = g 0 := by omega
    cases equal <;> simp [machine, Compares, this, show 0 < N.start by omega]

/-- In a certificate, 0 and 1 are the answers. Any other number is twice the values, packed in 32
bits each, with 2 ^ 31 added. -/
def Weighing.construction : Construction N k fun e => Compares equal (total e) bound where
  State := Bool ⊕ List Int
  machine := W.machine N equal bound
  decode n := if n < 2 then .inl (n = 1) else
    .inr ((List.range N.start).map fun m => Int.subNatNat (n >>> (32 * m + 1) % 2 ^ 32) (2 ^ 31))
  same s t := s = t
  same_eq _ _ := of_decide_eq_true
  decides := W.decides N equal bound

end

def dot : List Int → Env → Int
  | [], _ => 0
  | a :: others, e => a * e 0 + dot others fun i => e (i + 1)

def dotBits : List Int → Nat → Int
  | [], _ => 0
  | a :: others, c => a * (c % 2 : Nat) + dotBits others (c / 2)

def weighing (f : Nat → Nat) (coefficients : List Int) :
    Weighing f coefficients.length (dot coefficients) where
  here := dotBits coefficients
  above _ := 0
  down := (coefficients.map fun a => (-a).toNat).sum
  up := (coefficients.map Int.toNat).sum
  split L e h := by
    clear h
    induction coefficients generalizing e with
    | nil => simp [dot, dotBits]
    | cons a others ih =>
      have := bit_lt (digit f L) (e 0)
      have parts (c : Nat) : (bit (digit f L) (e 0) + 2 * c) % 2 = bit (digit f L) (e 0) ∧
        (bit (digit f L) (e 0) + 2 * c) / 2 = c := by omega
      have : (e 0 : Int) = bit (digit f L) (e 0) * digit f L + rest (digit f L) (e 0) := by
        unfold bit rest
        split <;> simp <;> omega
      simp only [dot, dotBits, List.length_cons, column_succ, parts, ih fun i => e (i + 1)]
      grind
  bounds most e h := by
    induction coefficients generalizing e with
    | nil => simp [dot]
    | cons a others ih =>
      have := ih _ fun i => h (i + 1)
      have := Int.ofNat_le.2 (Nat.mul_le_mul_left a.toNat (h 0))
      have := Int.ofNat_le.2 (Nat.mul_le_mul_left (-a).toNat (h 0))
      have : a * e 0 = (a.toNat * e 0 : Nat) - ((-a).toNat * e 0 : Nat) := by
        rw [Int.natCast_mul, Int.natCast_mul, ← Int.sub_mul, Int.toNat_sub_toNat_neg]
      simp only [dot, List.map_cons, List.sum_cons, Int.natCast_add, Int.add_mul]
      simp only [← Int.natCast_mul] at *
      omega

/-- `Σ coefficient * track` equals `bound`, or is at most `bound`. -/
noncomputable def linear (N : Numeration f) (coefficients : List Int) (equal : Bool) (bound : Int) :=
  (weighing f coefficients).construction N equal bound

theorem shift_of_lt {L n : Nat} (h : n < digit f (L + 1)) :
    shift f n = bit (digit f L) n * digit f (L + 1) + shift f (rest (digit f L) n) := by
  unfold bit rest
  split
  next hle =>
    obtain ⟨r, rfl⟩ := Nat.exists_eq_add_of_le hle
    simp [shift, numeral_digit_add (Nat.lt_of_add_lt_add_left (digit_succ f L ▸ h))]
  simp

theorem shift_le (f : Nat → Nat) (n : Nat) : shift f n ≤ 2 * n := by
  induction n using greedy_induction f with
  | zero => simp [shift]
  | split k r h ih =>
    have := digit_succ f k
    have := digit_le_digit f (reach_le f k)
    simp only [shift, numeral_digit_add h, List.map_cons, List.sum_cons, index_digit] at *
    omega

/-- Track 1 is the shift of track 0. -/
noncomputable def shifting (N : Numeration f) :=
  Weighing.construction (f := f) (k := 2) (total := fun e => shift f (e 0) - e 1)
    { here := fun c => -(c / 2 : Nat), above := fun c => (c % 2 : Nat), down := 1, up := 2
      split := fun L e h => by
        rw [shift_of_lt (h 0)]
        simp only [column, pack, bit, rest, Nat.zero_add]
        repeat' split
        all_goals simp <;> omega
      bounds := fun most e h => by have := shift_le f (e 0); have := h 0; have := h 1; omega }
    N true 0

end Fibnim.Automata
