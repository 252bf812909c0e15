import Fibnim.Automata.Greedy

/-! # Machines whose state is a list of integers -/

namespace Fibnim.Automata

/-- A number, or its residue if the modulus is not 0, equals the bound or is at most the bound. -/
structure Test where
  equal : Bool
  modulus : Nat
  bound : Int
  deriving DecidableEq, Hashable

def Test.passes (T : Test) (x : Int) : Bool :=
  bif T.equal then x % T.modulus = T.bound else x % T.modulus ≤ T.bound

theorem Test.passes_congr (T : Test) {x y : Int} (h : x % T.modulus = y % T.modulus) :
    T.passes x = T.passes y := by simp only [passes, h]

/-- The answer for a number that is known to be above the bound, or known to be below it. -/
def Test.settled (T : Test) (above below : Bool) : Option Bool :=
  bif T.modulus != 0 then none else bif above then some false
  else bif below then some !T.equal else none

theorem Test.of_settled {T : Test} {above below answer : Bool} {x : Int}
    (h : T.settled above below = some answer) (high : T.modulus = 0 → above → T.bound < x)
    (low : T.modulus = 0 → below → x < T.bound) : answer = T.passes x := by
  by_cases plain : T.modulus = 0
  · simp only [passes, plain, Int.cast_ofNat_Int, Int.emod_zero]
    grind [settled]
  · grind [settled]

def encode : List Int → Nat
  | [] => 0
  | x :: xs => (x + 2147483648).toNat + 4294967296 * encode xs

def decode : Nat → Nat → List Int
  | 0, _ => []
  | size + 1, n => Int.subNatNat (n % 4294967296) 2147483648 :: decode size (n / 4294967296)

def forceInt {α : Type} (x : Int) (k : Int → α) : α :=
  match x with
  | .ofNat n => force n fun n => k (.ofNat n)
  | .negSucc n => force n fun n => k (.negSucc n)

@[simp] theorem forceInt_eq {α : Type} (x : Int) (k : Int → α) : forceInt x k = k x := by
  cases x <;> rfl

/-- A letter matters only by its `weight`, so the kernel works out each step once. -/
structure Counter where
  start : List Int
  weight : Nat → Int
  step : List Int → Int → List Int
  settled : List Int → Option Bool
  accept : List Int → Bool

namespace Counter

variable (C : Counter)

/-- State 2 has given up, on a number too large to pack. -/
def code (values : List Int) : Nat :=
  match C.settled values with
  | some answer => answer.toNat
  | none => force (encode values) fun n => bif decode C.start.length n == values then n + 3 else 2

def link (s : Nat) (weight : Int) : Nat :=
  bif s == 2 then 2 else force (s - 3) fun n => C.code (C.step (decode C.start.length n) weight)

def reader : Reader where
  start := C.code C.start
  step s c := forceInt (C.weight c) (C.link s)
  answer s := bif s == 2 then 2 else (C.accept (decode C.start.length (s - 3))).toNat

theorem reads {σ : Type} {N : Numeration} {k : Nat} {P : List Nat → Prop} (values : σ → List Int)
    (wants : σ → Nat → List Nat → Prop) (first : σ) (first_eq : values first = C.start)
    (start : ∀ L xs, wants first L xs ↔ P xs)
    (sink : ∀ a L xs answer, N.Fit k L xs → C.settled (values a) = some answer →
      (answer ↔ wants a L xs))
    (step : ∀ a L xs, N.Fit k (L + 1) xs → ∃ b, values b =
      C.step (values a) (C.weight (N.column L xs)) ∧
      (wants b L (N.rest L xs) ↔ wants a (L + 1) xs))
    (stop : ∀ a xs, N.Fit k 0 xs → (C.accept (values a) ↔ wants a 0 xs)) :
    C.reader.Reads N k P := by
  have live (v : List Int) (h : 2 < C.code v) : decode C.start.length (C.code v - 3) = v := by
    have := @Bool.toNat_lt
    simp only [code, force_eq] at h ⊢
    grind
  refine Reader.reads (σ := σ ⊕ Prop) (Sum.elim (C.code <| values ·) fun _ => 2)
    (Sum.elim wants fun p _ _ => p) (fun L xs _ =>
      ⟨.inl first, congrArg C.code first_eq, start L xs⟩)
    ?_ ?_ ?_
  · rintro (a | p) L xs fit
    · simp only [Sum.elim_inl, code, force_eq]
      split
      next answer h => exact says_toNat (sink a L xs answer fit h)
      grind [Says]
    · exact nofun
  · rintro (a | p) L xs fit (h : 2 ≤ _)
    · rcases Nat.lt_or_eq_of_le h with (h : 2 < C.code _) | (h : 2 = C.code _)
      · obtain ⟨b, same, meant⟩ := step a L xs fit
        refine ⟨.inl b, ?_, meant⟩
        simp [reader, link, live _ h, same, Bool.cond_eq_ite, Nat.ne_of_gt h]
      · exact ⟨.inr (wants a (L + 1) xs), by simp [reader, link, ← h], .rfl⟩
    · exact ⟨.inr p, by simp [reader, link], .rfl⟩
  · rintro (a | p) xs fit (h : 2 ≤ _)
    · rcases Nat.lt_or_eq_of_le h with (h : 2 < C.code _) | (h : 2 = C.code _)
      · simpa [reader, live _ h, Bool.cond_eq_ite, Nat.ne_of_gt h] using says_toNat (stop a xs fit)
      · simp [reader, ← h, Says]
    · exact nofun

end Counter

/-- The sum of each coefficient times the measure of its number. -/
def dot (measure : Nat → Nat) : List Int → List Nat → Int
  | a :: others, x :: xs => a * measure x + dot measure others xs
  | _, _ => 0

def negatives (coefficients : List Int) : Nat := (coefficients.map fun a => (-a).toNat).sum
def positives (coefficients : List Int) : Nat := (coefficients.map Int.toNat).sum

theorem dot_bounds {measure : Nat → Nat} {most : Nat} (coefficients : List Int) {xs : List Nat}
    (h : ∀ x ∈ xs, measure x ≤ most) : -(negatives coefficients * most : Nat) ≤
      dot measure coefficients xs ∧
        dot measure coefficients xs ≤ (positives coefficients * most : Nat) := by
  fun_induction dot with
  | case1 a others x xs ih =>
    rw [List.forall_mem_cons] at h
    have := ih h.2
    have := Nat.mul_le_mul_left a.toNat h.1
    have := Nat.mul_le_mul_left (-a).toNat h.1
    have : a * measure x = (a.toNat * measure x : Nat) - ((-a).toNat * measure x : Nat) := by
      rw [Int.natCast_mul, Int.natCast_mul, ← Int.sub_mul, Int.toNat_sub_toNat_neg]
    simp only [negatives, positives, List.map_cons, List.sum_cons, Nat.add_mul] at *
    omega
  | case2 => omega

/-! ## Sums of indices

The state has the sum so far, and the coefficients of the numerals that have not yet begun. Each of
the others adds its coefficient at every place. -/

def unbegun (radix : Nat) : List Int → Nat → List Int
  | [], _ => []
  | a :: others, c => (bif c % radix == 0 then a else 0) :: unbegun radix others (c / radix)

theorem length_unbegun (radix : Nat) (as : List Int) (c : Nat) :
    (unbegun radix as c).length = as.length := by fun_induction unbegun <;> simp [*]

theorem dot_index {N : Numeration} {L : Nat} {as : List Int} {xs : List Nat}
    (fit : N.Fit as.length (L + 1) xs) : dot N.index as xs =
      (as.sum - (unbegun N.radix as (N.column L xs)).sum) * L +
        dot N.index (unbegun N.radix as (N.column L xs)) (N.rest L xs) := by
  induction as generalizing xs with
  | nil => simp [dot, unbegun]
  | cons a others ih =>
    obtain _ | ⟨x, xs⟩ := xs
    · exact nomatch fit.1
    obtain ⟨hx, fit⟩ := Numeration.fit_cons.1 fit
    simp only [unbegun, Numeration.column_cons hx, Numeration.rest, List.map_cons, dot, ih fit,
      List.sum_cons]
    rcases Nat.lt_or_ge x (N.place L) with small | large
    · rw [Nat.div_eq_of_lt small, Nat.mod_eq_of_lt small]; grind
    · have := Nat.div_pos large (N.place_pos L)
      rw [N.index_eq large hx]; grind

def indexCounter (radix : Nat) (coefficients : List Int) (T : Test) : Counter where
  start := 0 :: coefficients
  weight c := c
  step values c := (values.headD 0 + (coefficients.sum - values.tail.sum)) % T.modulus ::
    unbegun radix values.tail c.toNat
  settled values :=
    let rate := coefficients.sum - values.tail.sum
    T.settled (T.bound < values.headD 0 && negatives values.tail ≤ rate)
      (values.headD 0 < T.bound && positives values.tail ≤ -rate)
  accept values := T.passes (values.headD 0)

theorem indexCounter_reads (N : Numeration) (coefficients : List Int) (T : Test) :
    (indexCounter N.radix coefficients T).reader.Reads N coefficients.length
      fun xs => T.passes (dot N.index coefficients xs) := by
  have bounds {L : Nat} {xs : List Nat} (as : List Int) (fit : N.Fit coefficients.length L xs) :=
    dot_bounds (measure := N.index) as fun x mem => N.index_le ((fit.mono (Nat.le_succ L)).2 x mem)
  refine Counter.reads _ (σ := Int × {as : List Int // as.length = coefficients.length})
    (fun a => a.1 % T.modulus :: a.2)
    (fun a L xs => T.passes (a.1 + (coefficients.sum - a.2.1.sum) * L + dot N.index a.2 xs))
    (0, ⟨coefficients, rfl⟩) (by simp [indexCounter]) (by simp) ?_ ?_ ?_
  · intro (total, ⟨as, _⟩) L xs answer fit h
    have := bounds as fit
    have := @Int.mul_le_mul_of_nonneg_right (negatives as) (coefficients.sum - as.sum) L
    have := @Int.mul_le_mul_of_nonneg_right (positives as) (-(coefficients.sum - as.sum)) L
    rw [Test.of_settled h] <;> intro plain <;>
      simp only [plain, List.headD_cons, List.tail_cons, Int.cast_ofNat_Int, Int.emod_zero] <;>
        grind
  · intro (total, ⟨as, length⟩) L xs fit
    refine ⟨(total + (coefficients.sum - as.sum), ⟨unbegun N.radix as (N.column L xs),
      (length_unbegun ..).trans length⟩), by simp [indexCounter], ?_⟩
    rw [dot_index (length.symm ▸ fit : N.Fit as.length _ _)]
    exact iff_of_eq (congrArg (T.passes · = true) (by grind))
  · intro (total, ⟨as, _⟩) xs fit
    have := bounds as fit
    exact iff_of_eq <| congrArg (· = true) <| T.passes_congr <| by
      simp [show dot N.index as xs = 0 by omega]

end Fibnim.Automata
