import Fibnim.Automata.Figures
import Fibnim.Automata.Linear
import Fibnim.Automata.Patterns
import Fibnim.Automata.Projection

/-!
# Plans

A plan is a first-order formula whose variables are numbered afresh in each part. Parts that differ
only in their names are therefore equal, and are checked once.
-/

namespace Fibnim.Automata

/-- The relation that a table stands for. No number has more figures than its size. -/
def Table.Accepts (T : Table) (N : Numeration) (xs : List Nat) : Prop :=
  T.reader.run N xs.sum T.reader.start xs = 1

/-- A table means the same however many zeros lead, if they keep it at its start. -/
def Table.steady (T : Table) : Reader :=
  bif T.reader.start.ble 1 || T.reader.step (T.reader.load T.reader.start) 0 == T.reader.start
  then T.reader else .silent

theorem Table.steady_reads (T : Table) (N : Numeration) (k : Nat) :
    T.steady.Reads N k (T.Accepts N) := by
  refine Reader.reads_if fun steady L xs fit _ => ?_
  have longer {L : Nat} (fit : N.Fit k L xs) (n : Nat) :
      T.reader.run N (L + n) T.reader.start xs = T.reader.run N L T.reader.start xs := by
    induction n with
    | zero => rfl
    | succ n ih =>
      have := (fit.mono (Nat.le_add_right L n)).padded
      rw [← Nat.add_assoc, Reader.run, this.1, this.2]
      split
      next sink => rw [Reader.run_sink _ sink]
      simp only [Bool.or_eq_true, Nat.ble_eq, beq_iff_eq] at steady
      rw [steady.resolve_left (by omega), ih]
  have short : N.Fit k xs.sum xs := ⟨fit.1, fun x mem => Nat.lt_of_le_of_lt (by
    obtain ⟨_, _, rfl⟩ := List.append_of_mem mem; simp; omega) (N.lt_place _)⟩
  rw [Accepts, ← longer short L, Nat.add_comm, longer fit]

inductive Atom
  | linear (coefficients : List Int) (test : Test)
  | indices (coefficients : List Int) (test : Test)
  | shift | smallest | largest | hasTerm | tail | xor
  | periodic (start period members : Nat)
  | pattern (pattern : Pattern)
  | table (tracks : Nat) (table : Table)

def Atom.tracks : Atom → Nat
  | linear coefficients _ | indices coefficients _ => coefficients.length
  | periodic .. | pattern _ => 1
  | shift | smallest | largest | hasTerm | tail => 2
  | xor => 3
  | table tracks _ => tracks

def Atom.holds (N : Numeration) : Atom → List Nat → Prop
  | linear coefficients test, xs => test.passes (dot id coefficients xs)
  | indices coefficients test, xs => test.passes (dot N.index coefficients xs)
  | shift, xs => N.shift (xs.getD 0 0) = xs.getD 1 0
  | smallest, xs => N.smallest (xs.getD 0 0) = xs.getD 1 0
  | largest, xs => N.largest (xs.getD 0 0) = xs.getD 1 0
  | hasTerm, xs => xs.getD 1 0 ∈ greedy N.place (xs.getD 0 0)
  | tail, xs => N.IsTail (xs.getD 1 0) (xs.getD 0 0)
  | xor, xs => xs.getD 0 0 ^^^ xs.getD 1 0 = xs.getD 2 0
  | periodic start period members, xs => members.testBit (fold start period (xs.getD 0 0))
  | pattern p, xs => p.Fits (figures N.place (xs.getD 0 0))
  | table _ T, xs => T.Accepts N xs

def Atom.reader (S : Places) : Atom → Reader
  | linear coefficients test => Automata.linear S coefficients test
  | indices coefficients test => (indexCounter S.radix coefficients test).reader
  | shift => shifting S
  | smallest => smallestTerm S.radix
  | largest => largestTerm S.radix
  | hasTerm => Automata.hasTerm S.radix
  | tail => Automata.tail S.radix
  | xor => exclusiveOr S
  | periodic start period members => Automata.periodic S start period members
  | pattern p => matching S.radix p
  | table _ T => T.steady

/-- An operand has a sign, and the track from which each of its own is read. -/
inductive Plan
  | atom (atom : Atom)
  | product (and : Bool) (k : Nat) (sign : Bool) (tracks : List Nat) (one : Plan)
      (sign' : Bool) (tracks' : List Nat) (other : Plan)
  | project (k : Nat) (sign : Bool) (tracks : List Nat) (inner : Plan)

def Plan.holds (N : Numeration) : Plan → List Nat → Prop
  | atom a, xs => a.holds N xs
  | product and _ s t a s' t' b, xs =>
    Connects and (a.holds N (pick t xs) ↔ s) (b.holds N (pick t' xs) ↔ s')
  | project _ s t a, xs => ∃ x, a.holds N (pick t (x :: xs)) ↔ s

theorem Plan.atom_reads (N : Numeration) :
    ∀ a : Atom, (a.reader N.toPlaces).Reads N a.tracks ((atom a).holds N)
  | .linear coefficients test => linear_reads N coefficients test
  | .indices coefficients test => indexCounter_reads N coefficients test
  | .shift => shifting_reads N
  | .smallest => smallestTerm_reads N
  | .largest => largestTerm_reads N
  | .hasTerm => hasTerm_reads N
  | .tail => tail_reads N
  | .xor => exclusiveOr_reads N
  | .periodic start period members => periodic_reads N start period members
  | .pattern p => matching_reads N p
  | .table k T => T.steady_reads N k

theorem Plan.product_reads (N : Numeration) (and : Bool) (k : Nat) (s : Bool) (t : List Nat) (a :
    Plan)
    (s' : Bool) (t' : List Nat) (b : Plan) (A B : Table) (hA : A.Decides N t.length (a.holds N))
    (hB : B.Decides N t'.length (b.holds N)) :
    (Automata.product and (A.view N.radix k s t) (B.view N.radix k s' t')).Reads N k
      ((product and k s t a s' t' b).holds N) :=
  Automata.product_reads and (hA.view k s) (hB.view k s')

theorem Plan.project_reads (N : Numeration) (k : Nat) (s : Bool) (t : List Nat) (a : Plan) (A :
    Table)
    (zeros : Nat) (hA : A.Decides N t.length (a.holds N)) :
    ((A.view N.radix (k + 1) s t).subsets N.toPlaces k zeros).Reads N k
    ((project k s t a).holds N) :=
  View.subsets_reads (hA.view (k + 1) s) zeros

/-! ## Building plans -/

def cons {α : Type} (x : α) (e : Nat → α) : Nat → α
  | 0 => x
  | i + 1 => e i

/-- A formula about numbered variables: settled, planned, or beyond the machines. -/
inductive Part
  | const (value : Bool)
  | node (sign : Bool) (variables : List Nat) (plan : Plan)
  | unknown (holds : (Nat → Nat) → Prop)

namespace Part

def holds (N : Numeration) : Part → (Nat → Nat) → Prop
  | const value, _ => value
  | node sign variables plan, e => plan.holds N (variables.map e) ↔ sign
  | unknown P, e => P e

variable (N : Numeration)

def not : Part → Part
  | const value => const !value
  | node sign variables plan => node (!sign) variables plan
  | unknown P => unknown fun e => ¬ P e

def join (and : Bool) : Part → Part → Part
  | const true, p | p, const true => p
  | const false, p | p, const false => bif and then const false else p.not
  | node s v a, node s' v' b =>
    let all := (v ++ v').eraseDups
    node true all (.product and all.length s (v.map all.idxOf) a s' (v'.map all.idxOf) b)
  | p, q => unknown fun e => Connects and (p.holds N e) (q.holds N e)

/-- The second is not looked at if the first is false. -/
def and (p : Part) (q : Unit → Part) : Part :=
  match p with
  | const false => const false
  | p => join N true p (q ())

def or (p : Part) (q : Unit → Part) : Part := (and N p.not fun _ => (q ()).not).not

/-- Variable 0 is bound, and the others move down. -/
def some : Part → Part
  | const value => const value
  | node s v a =>
    bif v.contains 0 then
      let others := (v.filter (· != 0)).eraseDups
      node true (others.map (· - 1)) (.project others.length s (v.map (0 :: others).idxOf) a)
    else node s (v.map (· - 1)) a
  | unknown P => unknown fun e => ∃ x, P (cons x e)

variable {N} {p q : Part} {e : Nat → Nat}

@[simp] theorem holds_const {value : Bool} : (const value).holds N e ↔ value := .rfl

@[simp] theorem holds_not : p.not.holds N e ↔ ¬ p.holds N e := by
  cases p with
  | node sign => cases sign <;> simp [not, holds]
  | _ => simp [not, holds]

theorem pick_idxOf {v all : List Nat} (h : ∀ i ∈ v, i ∈ all) :
    pick (v.map all.idxOf) (all.map e) = v.map e := by
  rw [pick, List.map_map]
  exact List.map_congr_left fun i mem => by simp [List.idxOf_lt_length_of_mem (h i mem)]

theorem holds_join {and : Bool} :
    (join N and p q).holds N e ↔ Connects and (p.holds N e) (q.holds N e) := by
  fun_cases join
  case case7 =>
    simp only [holds, Plan.holds, iff_true]
    rw [pick_idxOf (by simp +zetaDelta +contextual), pick_idxOf (by simp +zetaDelta +contextual)]
  case case8 => rfl
  all_goals cases and <;> simp_all [Connects]

@[simp] theorem holds_and {q : Unit → Part} :
    (and N p q).holds N e ↔ p.holds N e ∧ (q ()).holds N e := by
  fun_cases and
  · simp
  · exact holds_join

@[simp] theorem holds_or {q : Unit → Part} :
    (or N p q).holds N e ↔ p.holds N e ∨ (q ()).holds N e := by
  simp only [or, holds_not, holds_and]; grind

@[simp] theorem holds_some : p.some.holds N e ↔ ∃ x, p.holds N (cons x e) := by
  have lower {v : List Nat} (h : 0 ∉ v) (x : Nat) : (v.map (· - 1)).map e = v.map (cons x e) := by
    rw [List.map_map]
    exact List.map_congr_left fun | 0, mem => (h mem).elim | _ + 1, _ => rfl
  cases p with
  | const => simp [some]
  | unknown => rfl
  | node s v a =>
    rw [some]
    cases bound : v.contains 0
    · simp [holds, ← lower (v := v) (by simpa using bound)]
    simp only [cond_true, holds, Plan.holds, iff_true]
    refine exists_congr fun x => ?_
    rw [lower (by simp) x, ← pick_idxOf (e := cons x e) (v := v)
      (all := 0 :: (v.filter (· != 0)).eraseDups) (by simp +contextual; omega)]
    rfl

end Part

end Fibnim.Automata
