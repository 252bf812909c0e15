import Fibnim.Automata.Checker

/-! # Renaming tracks, the connectives, and reading off the answer -/

namespace Fibnim.Automata

variable {f : Nat → Nat} {j k : Nat} {N : Numeration f} {P Q : Env → Prop}

noncomputable section

def Automaton.congr (A : Automaton N k P) (h : ∀ e, Q e ↔ P e) : Automaton N k Q :=
  { A with decides := fun L e he => (A.decides L e he).trans (h e).symm }

def Automaton.not (A : Automaton N k P) : Automaton N k fun e => ¬ P e :=
  { A with
    accept := fun s => !A.accept s
    decides := by
      have flipped : ∀ L s e, Machine.run ⟨A.start, A.step, fun s => !A.accept s⟩ f k L s e =
          !A.run f k L s e := fun L => by induction L <;> simp_all [Machine.run]
      intro L e he
      simp [flipped, ← A.decides L e he] }

theorem pack_congr {base : Nat} {x y : Env} (h : ∀ i, i < k → x i = y i) :
    pack base k x = pack base k y := by
  induction k generalizing x y with
  | zero => rfl
  | succ k ih => rw [pack, pack, h 0 (by omega), ih fun i _ => h (i + 1) (by omega)]

def gather (j : Nat) (tracks : List Nat) (c : Nat) : Nat :=
  pack 2 j fun i => c / 2 ^ tracks.getD i 0 % 2

/-- The same automaton, with its track `i` read from track `tracks[i]` of `k`. -/
def Automaton.view (A : Automaton N j P) (k : Nat) (tracks : List Nat)
    (h : ∀ i, i < j → tracks.getD i 0 < k := by decide) :
    Automaton N k fun e => P fun i => e (tracks.getD i 0) :=
  { A with
    step := fun s c => force (gather j tracks c) (A.step s)
    step_lt := fun _ _ => A.step_lt _ _
    decides := by
      have same : ∀ L s e,
          Machine.run ⟨A.start, fun s c => force (gather j tracks c) (A.step s), A.accept⟩
            f k L s e = A.run f j L s fun i => e (tracks.getD i 0) := by
        intro L
        induction L with
        | zero => exact fun _ _ => rfl
        | succ L ih =>
          intro s e
          rw [Machine.run, Machine.run, ih]
          exact congrArg (fun c => A.run f j L (A.step s c) _)
            (pack_congr fun i hi => column_bit (h i hi))
      intro L e he
      rw [same]
      exact A.decides L _ fun _ => he _ }

/-- Both automata at once. The state `(a, b)` is the number `a + A.size * b`. -/
def pair (op : Bool → Bool → Bool) (A : Automaton N k P) (B : Automaton N k Q) : Machine Nat where
  start := A.start + A.size * B.start
  step s c := Nat.add (force (Nat.mod s A.size) fun a => A.step a c)
    (Nat.mul A.size (force (Nat.div s A.size) fun b => B.step b c))
  accept s := op (force (Nat.mod s A.size) A.accept) (force (Nat.div s A.size) B.accept)

theorem run_pair (op : Bool → Bool → Bool) (A : Automaton N k P) (B : Automaton N k Q)
    (L a b : Nat) (e : Env) (ha : a < A.size) :
    (pair op A B).run f k L (a + A.size * b) e = op (A.run f k L a e) (B.run f k L b e) := by
  have low : (a + A.size * b) % A.size = a := by simp [Nat.mod_eq_of_lt ha]
  have high : (a + A.size * b) / A.size = b := by
    rw [Nat.add_mul_div_left _ _ (by omega), Nat.div_eq_of_lt ha, Nat.zero_add]
  match L with
  | 0 =>
    show op (A.accept (_ % _)) (B.accept (_ / _)) = _
    rw [low, high]
    rfl
  | L + 1 =>
    show (pair op A B).run f k L (A.step (_ % _) _ + _ * B.step (_ / _) _) _ = _
    rw [low, high]
    exact run_pair op A B L _ _ _ (A.step_lt _ _)

def product (op : Bool → Bool → Bool) (R : Prop → Prop → Prop)
    (h : ∀ a b, op a b = true ↔ R (a = true) (b = true)) (A : Automaton N k P)
    (B : Automaton N k Q) : Construction N k fun e => R (P e) (Q e) :=
  .ofNat (pair op A B) fun L e he => by
    have := run_pair op A B L A.start B.start e A.start_lt
    show (pair op A B).run f k L (A.start + A.size * B.start) e = true ↔ R (P e) (Q e)
    rw [this, h, A.decides L e he, B.decides L e he]

def Automaton.and (A : Automaton N k P) (B : Automaton N k Q) :
    Construction N k fun e => P e ∧ Q e := product (· && ·) And (by decide) A B

def Automaton.or (A : Automaton N k P) (B : Automaton N k Q) :
    Construction N k fun e => P e ∨ Q e := product (· || ·) Or (by decide) A B

def Automaton.implies (A : Automaton N k P) (B : Automaton N k Q) :
    Construction N k fun e => P e → Q e := product (!· || ·) (· → ·) (by decide) A B

def Automaton.iff (A : Automaton N k P) (B : Automaton N k Q) :
    Construction N k fun e => P e ↔ Q e := product (· == ·) Iff (by decide) A B

theorem Automaton.run_eq_false (A : Automaton N k P) (h : ∀ s, s < A.size → A.accept s = false) :
    ∀ L s e, s < A.size → A.run f k L s e = false
  | 0, s, _, hs => h s hs
  | L + 1, _, _, _ => A.run_eq_false h L _ _ (A.step_lt _ _)

/-- An automaton that accepts nothing settles a conjunction alone. -/
def Automaton.empty (A : Automaton N k P) (h : ∀ s, s < A.size → A.accept s = false) :
    Automaton N k fun e => P e ∧ Q e :=
  { A with
    decides := fun L e he => by simp [← A.decides L e he, A.run_eq_false h L _ e A.start_lt] }

/-- A sentence is true if its automaton accepts the empty word. -/
theorem Automaton.holds {p : Prop} (A : Automaton N 0 fun _ => p) (h : A.accept A.start = true) :
    p := (A.decides 0 (fun _ => 0) fun _ => Nat.one_pos).1 h

end

end Fibnim.Automata
