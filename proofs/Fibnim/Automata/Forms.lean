import Fibnim.Automata.Plan

/-! # Linear forms, and the plans of their comparisons -/

namespace Fibnim.Automata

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
  | first :: others => bif first.2 < term.2 then
      first :: place term others else term :: first :: others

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

def add (f g : Form) : Form :=
  ⟨f.constant + g.constant, f.values.add g.values, f.indices.add g.indices⟩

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
    refine iff_of_eq (congrArg (T.passes · = true) ?_) <;>
      simp [eval, Terms.total, show (fun i => e i) = e from rfl] <;> omega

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
