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

theorem Table.steady_reads (T : Table) (N : Numeration) (k : Nat) : T.steady.Reads N k (T.Accepts N) := by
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

theorem Plan.product_reads (N : Numeration) (and : Bool) (k : Nat) (s : Bool) (t : List Nat) (a : Plan)
    (s' : Bool) (t' : List Nat) (b : Plan) (A B : Table) (hA : A.Decides N t.length (a.holds N))
    (hB : B.Decides N t'.length (b.holds N)) :
    (Automata.product and (A.view N.radix k s t) (B.view N.radix k s' t')).Reads N k
      ((product and k s t a s' t' b).holds N) :=
  Automata.product_reads and (hA.view k s) (hB.view k s')

theorem Plan.project_reads (N : Numeration) (k : Nat) (s : Bool) (t : List Nat) (a : Plan) (A : Table)
    (zeros : Nat) (hA : A.Decides N t.length (a.holds N)) :
    ((A.view N.radix (k + 1) s t).subsets N.toPlaces k zeros).Reads N k ((project k s t a).holds N) :=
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

/-! ## Linear forms -/

/-- Each term has a variable and a coefficient. -/
abbrev Terms := List (Nat × Int)

namespace Terms

def total (value : Nat → Nat) : Terms → Int
  | [] => 0
  | term :: others => term.2 * value term.1 + total value others

def insert (term : Nat × Int) : Terms → Terms
  | [] => [term]
  | first :: others =>
    bif first.1 != term.1 then first :: insert term others
    else bif first.2 + term.2 == 0 then others else (first.1, first.2 + term.2) :: others

def add (one : Terms) : Terms → Terms
  | [] => one
  | term :: others => add (one.insert term) others

def place (term : Nat × Int) : Terms → Terms
  | [] => [term]
  | first :: others => bif first.2 < term.2 then first :: place term others else term :: first :: others

/-- By coefficient, so that sums of one shape share a machine. -/
def sorted : Terms → Terms
  | [] => []
  | term :: others => place term (sorted others)

variable {value : Nat → Nat} {one other : Terms} {term : Nat × Int}

theorem total_insert : (one.insert term).total value = one.total value + term.2 * value term.1 := by
  induction one <;> grind [insert, total]

@[simp] theorem total_add : (one.add other).total value = one.total value + other.total value := by
  induction other generalizing one <;> grind [add, total, total_insert]

theorem total_place : (one.place term).total value = one.total value + term.2 * value term.1 := by
  induction one <;> grind [place, total]

theorem total_sorted : one.sorted.total value = one.total value := by
  induction one <;> grind [sorted, total, total_place]

theorem total_scale (c : Int) :
    total value (one.map fun term => (term.1, c * term.2)) = c * one.total value := by
  induction one <;> grind [total]

theorem total_shift (n : Nat) :
    total value (one.map fun term => (term.1 + n, term.2)) = one.total fun i => value (i + n) := by
  induction one <;> simp [total, *]

theorem total_nonneg (h : one.all (0 ≤ ·.2)) : 0 ≤ one.total value := by
  induction one with
  | nil => exact Int.le_refl 0
  | cons term others ih =>
    have := @Int.mul_nonneg term.2 (value term.1)
    grind [total]

theorem dot_eq (measure e : Nat → Nat) :
    dot measure (one.map (·.2)) ((one.map (·.1)).map e) = one.total fun i => measure (e i) := by
  induction one <;> simp_all [dot, total]

end Terms

/-- A constant, plus multiples of variables and of their indices. -/
structure Form where
  constant : Int
  values : Terms := []
  indices : Terms := []

namespace Form

def eval (N : Numeration) (e : Nat → Nat) (f : Form) : Int :=
  f.constant + f.values.total e + f.indices.total fun i => N.index (e i)

def add (f g : Form) : Form := ⟨f.constant + g.constant, f.values.add g.values, f.indices.add g.indices⟩

def scale (c : Int) (f : Form) : Form := bif c == 0 then { constant := 0 } else
  ⟨c * f.constant, f.values.map fun t => (t.1, c * t.2), f.indices.map fun t => (t.1, c * t.2)⟩

def shift (n : Nat) (f : Form) : Form := bif n == 0 then f else
  ⟨f.constant, f.values.map fun t => (t.1 + n, t.2), f.indices.map fun t => (t.1 + n, t.2)⟩

/-- It is plainly `c` or more. -/
def atLeast (c : Int) (f : Form) : Bool :=
  c ≤ f.constant && f.values.all (0 ≤ ·.2) && f.indices.all (0 ≤ ·.2)

def variable? : Form → Option Nat
  | ⟨c, [(i, a)], []⟩ => bif c == 0 && a == 1 then some i else none
  | _ => none

def constant? : Form → Option Int
  | ⟨c, [], []⟩ => some c
  | _ => none

variable {N : Numeration} {e : Nat → Nat} {f g : Form}

@[simp] theorem eval_constant (c : Int) : eval N e { constant := c } = c := by
  simp [eval, Terms.total]

@[simp] theorem eval_add : (f.add g).eval N e = f.eval N e + g.eval N e := by
  simp only [eval, add, Terms.total_add]; omega

@[simp] theorem eval_scale (c : Int) : (f.scale c).eval N e = c * f.eval N e := by
  by_cases h : c = 0
  · simp [scale, h]
  · simp [scale, Bool.cond_eq_ite, h, eval, Terms.total_scale, Int.mul_add]

@[simp] theorem eval_shift (n : Nat) : (f.shift n).eval N e = f.eval N fun i => e (i + n) := by
  by_cases h : n = 0
  · simp [shift, h]
  · simp [shift, Bool.cond_eq_ite, h, eval, Terms.total_shift]

theorem of_atLeast (N : Numeration) (e : Nat → Nat) (c : Int) (f : Form) (h : f.atLeast c) :
    c ≤ f.eval N e := by
  simp only [atLeast, Bool.and_eq_true, decide_eq_true_eq] at h
  have := Terms.total_nonneg (value := e) h.1.2
  have := Terms.total_nonneg (value := fun i => N.index (e i)) h.2
  unfold eval
  omega

theorem of_variable {i : Nat} (h : f.variable? = some i) : f.eval N e = e i := by
  revert h; fun_cases variable? <;> grind [eval, Terms.total]

theorem of_constant {c : Int} (h : f.constant? = some c) : f.eval N e = c := by
  revert h; fun_cases constant? <;> grind [eval, Terms.total]

/-- The form without its constant passes the test. -/
def test (N : Numeration) (T : Test) : Form → Part
  | ⟨_, [], []⟩ => .const (T.passes 0)
  | ⟨_, terms, []⟩ =>
    .node true (terms.sorted.map (·.1)) (.atom (.linear (terms.sorted.map (·.2)) T))
  | ⟨_, [], terms⟩ =>
    .node true (terms.sorted.map (·.1)) (.atom (.indices (terms.sorted.map (·.2)) T))
  | f => .unknown fun e => T.passes (f.eval N e - f.constant)

theorem holds_test {T : Test} : (f.test N T).holds N e ↔ T.passes (f.eval N e - f.constant) := by
  fun_cases test <;>
    simp only [Part.holds, Plan.holds, Atom.holds, Terms.dot_eq, Terms.total_sorted, iff_true] <;>
    refine iff_of_eq (congrArg (T.passes · = true) ?_) <;> simp [eval, Terms.total, show (fun i => e i) = e from rfl] <;> omega

def isNegative (f : Form) : Bool := (f.values.map (·.2)).sum < 0

def atMostZero (N : Numeration) (f : Form) : Part :=
  bif f.atLeast 1 then .const false else bif (f.scale (-1)).atLeast 0 then .const true
  else bif f.isNegative then ((f.scale (-1)).test N ⟨false, 0, -1 - (f.scale (-1)).constant⟩).not
  else f.test N ⟨false, 0, -f.constant⟩

def isZero (N : Numeration) (f : Form) : Part :=
  bif f.atLeast 1 || (f.scale (-1)).atLeast 1 then .const false
  else bif f.isNegative then (f.scale (-1)).test N ⟨true, 0, -(f.scale (-1)).constant⟩
  else f.test N ⟨true, 0, -f.constant⟩

theorem holds_atMostZero : (f.atMostZero N).holds N e ↔ f.eval N e ≤ 0 := by
  have := of_atLeast N e 1 f
  have := of_atLeast N e 0 (f.scale (-1))
  simp only [atMostZero, Bool.cond_eq_ite]
  repeat' split
  all_goals simp_all [holds_test, Test.passes] <;> omega

theorem holds_isZero : (f.isZero N).holds N e ↔ f.eval N e = 0 := by
  have := of_atLeast N e 1 f
  have := of_atLeast N e 1 (f.scale (-1))
  simp only [isZero, Bool.cond_eq_ite]
  repeat' split
  all_goals simp_all [holds_test, Test.passes] <;> grind

end Form

end Fibnim.Automata
