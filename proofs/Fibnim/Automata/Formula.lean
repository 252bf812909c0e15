import Fibnim.Automata.Forms

/-!
# Formulas and terms that know their plans

A `Pred` is a property of numbered integers, with a proved way to plan it. A `Value` is the same for
a number. One that is built as a claim is written means that claim by definition, so the kernel
sees that they agree by unfolding both.
-/

namespace Fibnim.Automata

abbrev Env := Nat → Int

/-- Each integer as a form in the natural numbers on the tracks. -/
abbrev Forms := Nat → Form

@[simp] theorem cons_zero {α : Type} (x : α) (e : Nat → α) : cons x e 0 = x := rfl
@[simp] theorem cons_succ {α : Type} (x : α) (e : Nat → α) (i : Nat) : cons x e (i + 1) = e i := rfl

namespace Forms

def eval (N : Numeration) (σ : Forms) (e : Nat → Nat) : Env := fun i => (σ i).eval N e

/-- A new integer, under `n` new tracks. -/
def push (σ : Forms) (n : Nat) (f : Form) : Forms := cons f fun i => (σ i).shift n

@[simp] theorem eval_push {N : Numeration} (σ : Forms) (n : Nat) (f : Form) (e : Nat → Nat) :
    (σ.push n f).eval N e = cons (f.eval N e) (σ.eval N fun i => e (i + n)) :=
  funext fun | 0 => rfl | _ + 1 => Form.eval_shift n

end Forms

def Form.track : Form := { constant := 0, values := [(0, 1)] }
def Form.below : Form := { constant := -1, values := [(0, -1)] }
def Form.index (i : Nat) : Form := { constant := 0, indices := [(i, 1)] }

section

variable {N : Numeration} {e : Nat → Nat}

@[simp] theorem Form.eval_track : track.eval N e = e 0 := by simp [track, eval, Terms.total]
@[simp] theorem Form.eval_below : below.eval N e = -1 - e 0 := by
  simp [below, eval, Terms.total]; omega
@[simp] theorem Form.eval_index (i : Nat) : (index i).eval N e = N.index (e i) := by
  simp [index, eval, Terms.total]

theorem exists_sign {P : Int → Prop} : (∃ x, P x) ↔ (∃ n : Nat, P n) ∨ ∃ n : Nat, P (-1 - n) := by
  refine ⟨fun ⟨x, h⟩ => ?_, fun h => h.elim (fun ⟨_, h⟩ => ⟨_, h⟩) fun ⟨_, h⟩ => ⟨_, h⟩⟩
  cases x with
  | ofNat n => exact .inl ⟨n, h⟩
  | negSucc n => exact .inr ⟨n, (by omega : Int.negSucc n = -1 - n) ▸ h⟩

end

structure Pred (N : Numeration) where
  holds : Env → Prop
  lower : Forms → Part
  sound : ∀ σ e, (lower σ).holds N e ↔ holds (σ.eval N e)

/-- A number, given by what is true of it. A property is never run, so the number need not be
computable. -/
@[simp] def exactly (f : Env → Int) (env : Env) (K : Int → Prop) : Prop := K (f env)

/-- `lower` names what it must on new tracks, and hands on their count and the number's form. -/
def Lowers (N : Numeration) (lower : Forms → (Nat → Form → Part) → Part) (f : Env → Int) : Prop :=
  ∀ σ e (k : Nat → Form → Part) (Q : Prop),
    (∀ n form more, (fun i => more (i + n)) = e → form.eval N more = f (σ.eval N e) →
      ((k n form).holds N more ↔ Q)) → ((lower σ k).holds N e ↔ Q)

structure Value (N : Numeration) where
  pass : Env → (Int → Prop) → Prop
  lower : Forms → (Nat → Form → Part) → Part
  sound : ∃ f, pass = exactly f ∧ Lowers N lower f

variable {N : Numeration}

namespace Pred

/-- The same plan, for an equivalent property. -/
@[simp] def as (p : Pred N) (holds : Env → Prop) (same : ∀ env, p.holds env ↔ holds env) : Pred N :=
  ⟨holds, p.lower, fun σ e => (p.sound σ e).trans (same _)⟩

@[simp] def yes : Pred N := ⟨fun _ => True, fun _ => .const true, by simp⟩
@[simp] def no : Pred N := ⟨fun _ => False, fun _ => .const false, by simp⟩

@[simp] def not (p : Pred N) : Pred N :=
  ⟨fun e => ¬ p.holds e, fun σ => (p.lower σ).not, by simp [p.sound]⟩

@[simp] def and (p q : Pred N) : Pred N :=
  ⟨fun e => p.holds e ∧ q.holds e, fun σ => .and N (p.lower σ) fun _ => q.lower σ, by
    simp [Pred.sound]⟩

@[simp] def or (p q : Pred N) : Pred N :=
  ⟨fun e => p.holds e ∨ q.holds e, fun σ => .or N (p.lower σ) fun _ => q.lower σ, by
    simp [Pred.sound]⟩

@[simp] def iff (p q : Pred N) : Pred N := ⟨fun e => p.holds e ↔ q.holds e,
  fun σ => .join N false (p.lower σ) (q.lower σ), by simp [Part.holds_join, Connects, Pred.sound]⟩

@[simp] def rename (p : Pred N) (to : Nat → Nat) : Pred N :=
  ⟨fun e => p.holds fun i => e (to i), fun σ => p.lower fun i => σ (to i), fun _ _ => p.sound _ _⟩

/-- `p`, with the number as its variable 0. -/
@[simp] def given (a : Value N) (p : Pred N) : Pred N where
  holds e := a.pass e fun x => p.holds (cons x e)
  lower σ := a.lower σ fun n form => p.lower (σ.push n form)
  sound σ e := by
    obtain ⟨f, pass, lowers⟩ := a.sound
    rw [pass]
    exact lowers σ e _ _ fun n form more old value => by simp [p.sound, old, value]

@[simp] def atMostZero : Pred N :=
  ⟨(· 0 ≤ 0), fun σ => (σ 0).atMostZero N, fun _ _ => Form.holds_atMostZero⟩
@[simp] def isZero : Pred N := ⟨(· 0 = 0), fun σ => (σ 0).isZero N, fun _ _ => Form.holds_isZero⟩

@[simp] def residue (modulus r : Nat) : Pred N where
  holds e := e 0 % modulus = r % modulus
  lower σ := (σ 0).test N ⟨true, modulus, (r - (σ 0).constant) % modulus⟩
  sound σ e := by simp [Form.holds_test, Test.passes, Forms.eval, Int.emod_sub_cancel_right]

/-- Some natural number. If it cannot be on a track, it is tried as the index of one. -/
@[simp] def natural (p : Pred N) : Pred N where
  holds e := ∃ x : Nat, p.holds (cons x e)
  lower σ := match p.lower (σ.push 1 .track) with
    | .unknown _ => (p.lower (σ.push 1 (.index 0))).some
    | part => part.some
  sound σ e := by
    split
    · simp only [Part.holds_some, p.sound, Forms.eval_push, Form.eval_index]
      exact ⟨fun ⟨_, h⟩ => ⟨_, h⟩, fun ⟨k, h⟩ => ⟨N.place k, by simpa⟩⟩
    · simp [p.sound]

@[simp] def integer (p : Pred N) : Pred N where
  holds e := ∃ x, p.holds (cons x e)
  lower σ := .or N (p.lower (σ.push 1 .track)).some fun _ => (p.lower (σ.push 1 .below)).some
  sound σ e := by rw [exists_sign]; simp [p.sound]

/-- `q`, which is planned as `p` where the test is plainly true. -/
@[simp] def shortcut (test p q : Pred N) (same : ∀ e, test.holds e → (p.holds e ↔ q.holds e)) :
    Pred N where
  holds := q.holds
  lower σ := match test.lower σ with
    | .const true => p.lower σ
    | _ => q.lower σ
  sound σ e := by
    split
    next plain => rw [p.sound, same _ ((test.sound σ e).1 (plain ▸ rfl))]
    exact q.sound σ e

end Pred

/-- The first so many variables. -/
@[simp] def arguments {α : Type} : Nat → (Nat → α) → List α
  | 0, _ => []
  | size + 1, e => e 0 :: arguments size fun i => e (i + 1)

theorem map_arguments {α β : Type} (f : α → β) (size : Nat) (e : Nat → α) :
    (arguments size e).map f = arguments size fun i => f (e i) := by
  induction size generalizing e <;> simp [*]

/-- A machine, on variables that are on tracks of their own. -/
@[simp] def Pred.atom (a : Atom) (size : Nat) : Pred N where
  holds e := a.holds N ((arguments size e).map Int.toNat)
  lower σ := bif (arguments size σ).all (·.variable?.isSome)
    then .node true ((arguments size σ).map (·.variable?.getD 0)) (.atom a)
    else .unknown fun e => a.holds N ((arguments size (σ.eval N e)).map Int.toNat)
  sound σ e := by
    cases plain : List.all ..
    · rfl
    simp only [cond_true, Part.holds, Plan.holds, iff_true]
    unfold Forms.eval
    rw [← map_arguments (Form.eval N e), List.map_map, List.map_map]
    refine iff_of_eq (congrArg _ (List.map_congr_left fun form mem => ?_))
    obtain ⟨i, found⟩ := Option.isSome_iff_exists.1 (List.all_eq_true.1 plain form mem)
    simp [found, Form.of_variable found]

namespace Value

theorem total (a : Value N) : ∃ f, a.pass = exactly f := a.sound.imp fun _ => And.left

/-- The same plan, for an equal number. -/
@[simp] def as (a : Value N) (pass : Env → (Int → Prop) → Prop)
    (same : ∃ f, pass = exactly f ∧ ∀ e, a.pass e (· = f e)) : Value N where
  pass; lower := a.lower
  sound := by
    obtain ⟨f, pass, lowers⟩ := a.sound
    obtain ⟨g, rfl, same⟩ := same
    exact ⟨f, congrArg exactly (funext fun e => Eq.symm (by simpa [pass] using same e)), lowers⟩

@[simp] def ofForm (form : Forms → Form) (pass : Env → (Int → Prop) → Prop)
    (same : ∃ f, pass = exactly f ∧ ∀ σ e, (form σ).eval N e = f (σ.eval N e)) : Value N where
  pass; lower σ k := k 0 (form σ)
  sound := same.imp fun _ h => ⟨h.1, fun σ e _ _ later => later 0 _ e rfl (h.2 σ e)⟩

/-- A number that no machine has. A plan that needs it fails. -/
@[simp] def beyond (pass : Env → (Int → Prop) → Prop) (total : ∃ f, pass = exactly f := by
  exact ⟨_, rfl⟩) :
    Value N where
  pass; lower σ k := .unknown fun e => pass (σ.eval N e) fun x => (k 0 { constant := x }).holds N e
  sound := total.imp fun _ h => ⟨h, fun _ e _ _ later => h ▸ later 0 _ e rfl (Form.eval_constant _)⟩

/-- `a`, planned in a way that depends on the forms of the variables. -/
@[simp] def depending (a : Value N) (pick : Forms → Value N)
    (same : ∀ σ e K, (pick σ).pass (σ.eval N e) K ↔ a.pass (σ.eval N e) K) : Value N where
  pass := a.pass
  lower σ := (pick σ).lower σ
  sound := a.total.imp fun f pass => ⟨pass, fun σ e k Q later => by
    obtain ⟨g, picked, lowers⟩ := (pick σ).sound
    have : g (σ.eval N e) = f (σ.eval N e) := by
      simpa [pass, picked] using same σ e (· = f (σ.eval N e))
    exact lowers σ e k Q (this ▸ later)⟩

@[simp] def rename (a : Value N) (to : Nat → Nat) : Value N where
  pass e := a.pass fun i => e (to i)
  lower σ := a.lower fun i => σ (to i)
  sound := a.sound.elim fun f h =>
    ⟨fun e => f fun i => e (to i), by rw [h.1]; rfl, fun σ => h.2 fun i => σ (to i)⟩

/-- `b`, with `a` as its variable 0. -/
@[simp] def given (a b : Value N) : Value N where
  pass e K := a.pass e fun x => b.pass (cons x e) K
  lower σ k := a.lower σ fun n form => b.lower (σ.push n form) fun m => k (n + m)
  sound := by
    obtain ⟨f, first, outer⟩ := a.sound
    obtain ⟨g, second, inner⟩ := b.sound
    refine ⟨fun e => g (cons (f e) e), by rw [first, second]; rfl, fun σ e k Q later => ?_⟩
    refine outer σ e _ Q fun n form more old value =>
      inner _ more _ Q fun m result most older same => ?_
    subst old older
    exact later _ _ _ (by simp only [Nat.add_assoc]) (by simpa [value] using same)

open Classical in
@[simp] def cond (test : Pred N) (a b : Value N) : Value N where
  pass e K := a.pass e fun x => b.pass e fun y => K (if test.holds e then x else y)
  lower σ k := let test := test.lower σ
    .or N (.and N test fun _ => a.lower σ k) fun _ => .and N test.not fun _ => b.lower σ k
  sound := by
    obtain ⟨f, first, one⟩ := a.sound
    obtain ⟨g, second, other⟩ := b.sound
    refine ⟨fun e => if test.holds e then f e else g e, by
      rw [first, second]; rfl, fun σ e k Q later => ?_⟩
    by_cases h : test.holds (σ.eval N e) <;> simp only [h, if_true, if_false] at later
    · simpa [test.sound, h] using one σ e k Q later
    · simpa [test.sound, h] using other σ e k Q later

/-- The one number that has a property, as its variable 0. It gets a track. -/
@[simp] def the (graph : Pred N) (pass : Env → (Int → Prop) → Prop)
    (same : ∃ f, pass = exactly f ∧ ∀ e x, graph.holds (cons x e) ↔ x = f e) : Value N where
  pass
  lower σ k :=
    let named form := (Part.and N (graph.lower (σ.push 1 form)) fun _ => k 1 form).some
    .or N (named .track) fun _ => named .below
  sound := same.imp fun f h => ⟨h.1, fun σ e k Q later => by
    have named (form : Form) (x : Nat) := and_congr_right (later 1 form (cons x e) rfl)
    simp only [Part.holds_or, Part.holds_some, Part.holds_and, graph.sound, Forms.eval_push, h.2,
      cons_succ, named]
    simpa using (exists_sign (P := fun x => x = f (σ.eval N e) ∧ Q)).symm⟩

def cases (N : Numeration) (each : Nat → Part) : Nat → Part
  | 0 => .const false
  | n + 1 => .or N (cases N each n) fun _ => each n

/-- A natural number below `bound`. Each value is a case of its own, in which it is a constant. -/
@[simp] def small (bound : Nat) (is : Nat → Pred N) (pass : Env → (Int → Prop) → Prop)
    (same : ∃ f, pass = exactly f ∧ ∀ e, 0 ≤ f e ∧ f e < bound ∧ ∀ r, r < bound →
    ((is r).holds e ↔ r = f e)) :
    Value N where
  pass
  lower σ k := cases N (fun r => .and N (k 0 { constant := r }) fun _ => (is r).lower σ) bound
  sound := same.imp fun f h => ⟨h.1, fun σ e k Q later => by
    have any (each : Nat → Part) (n : Nat) :
      (cases N each n).holds N e ↔ ∃ r, r < n ∧ (each r).holds N e := by
      induction n <;> simp [cases, Nat.exists_lt_succ_right, *]
    obtain ⟨low, high, is⟩ := h.2 (σ.eval N e)
    have later (r : Nat) := later 0 { constant := r } e rfl
    simp only [any, Part.holds_and, Pred.sound, Form.eval_constant] at later ⊢
    exact ⟨fun ⟨r, small, h, found⟩ => (later r ((is r small).1 found)).1 h, fun h =>
      ⟨(f (σ.eval N e)).toNat, by omega, (later _ (by omega)).2 h, (is _ (by omega)).2 (by omega)⟩⟩⟩

/-- The first argument is variable 0. -/
@[simp] def call (f : Value N) : List (Value N) → Value N
  | [] => f
  | a :: others => call (given (a.rename (· + others.length)) f) others

end Value

@[simp] def Pred.call (p : Pred N) : List (Value N) → Pred N
  | [] => p
  | a :: others => call (given (a.rename (· + others.length)) p) others

/-! ## Reading off the answer -/

def Pred.plan (p : Pred N) : Part := p.lower fun _ => { constant := 0 }

theorem Pred.holds_of_part (N : Numeration) (p : Pred N) (part : Part) (same : p.plan = part)
    (h : part.holds N fun _ => 0) :
    p.holds (Forms.eval N (fun _ => { constant := 0 }) fun _ => 0) :=
  (p.sound _ _).1 (show p.plan.holds N _ from same ▸ h)

theorem Part.holds_of_table (N : Numeration) (sign : Bool) (plan : Plan) (T : Table)
    (decides : T.Decides N 0 (plan.holds N)) (answer : (T.reader.start == sign.toNat) = true) :
    (node sign [] plan).holds N fun _ => 0 := by
  have := decides 0 [] ⟨rfl, nofun⟩
  rw [eq_of_beq answer, Reader.run_sink _ (Bool.toNat_lt _)] at this
  exact (this (Bool.toNat_lt _)).symm.trans (by simp)

end Fibnim.Automata
