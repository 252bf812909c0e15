import Fibnim.Automata.Formula
import Fibnim.Statement.Language

/-!
# Arithmetic and quantifiers

An operation's arguments are its variables: `#0`, `#1` and so on.
-/

namespace Fibnim.Automata

open Classical

variable {N : Numeration}

@[simp] def Value.var (i : Nat) : Value N := .ofForm (· i) (exactly (· i)) ⟨_, rfl, fun _ _ => rfl⟩

@[simp] def Value.num (c : Int) : Value N :=
  .ofForm (fun _ => { constant := c }) (exactly fun _ => c) ⟨_, rfl, by simp⟩

scoped prefix:max "#" => Value.var

/-- Under one more variable. -/
@[simp] def Value.lift (a : Value N) : Value N := a.rename (· + 1)

/-- With a new variable 1, which it does not use. -/
@[simp] def Pred.skip (p : Pred N) : Pred N :=
  (p.rename fun i => bif i == 0 then 0 else i + 1).as (fun e =>
    p.holds (cons (e 0) fun i => e (i + 2)))
    fun _ => iff_of_eq (congrArg p.holds (funext fun | 0 | _ + 1 => rfl))

/-- `a`, planned by `pick` where variable `i` is a constant. -/
@[simp] def Value.atConstant (a : Value N) (i : Nat) (pick : Int → Value N)
    (same : ∀ e K, (pick (e i)).pass e K ↔ a.pass e K) : Value N :=
  a.depending (fun σ => match (σ i).constant? with | some c => pick c | none => a) fun σ e K => by
    split
    next c found =>
      simpa only [show σ.eval N e i = c from Form.of_constant found] using same (σ.eval N e) K
    rfl

theorem eta (e : Env) : (fun i => e i) = e := rfl

namespace Op

def add : Value N :=
  .ofForm (fun σ => (σ 0).add (σ 1)) (exactly fun e => e 0 + e 1) ⟨_, rfl, fun _ _ => Form.eval_add⟩

def sub : Value N := .ofForm (fun σ => (σ 0).add ((σ 1).scale (-1))) (exactly fun e => e 0 - e 1)
  ⟨_, rfl, fun _ _ => by simp [Forms.eval]; omega⟩

def neg : Value N :=
  .ofForm (fun σ => (σ 0).scale (-1)) (exactly fun e => -e 0) ⟨_, rfl, by simp [Forms.eval]⟩

@[simp] def scale (c : Int) (i : Nat) : Value N :=
  .ofForm (fun σ => (σ i).scale c) (exactly fun e => c * e i) ⟨_, rfl, fun _ _ => Form.eval_scale c⟩

def mul : Value N :=
  (Value.beyond (exactly fun e => e 0 * e 1)).atConstant 1 (scale · 0) (by simp [Int.mul_comm])
    |>.atConstant 0 (scale · 1) (by simp)

variable {e : Env} {K : Int → Prop}

@[simp] theorem add_pass : (add : Value N).pass e K ↔ K (e 0 + e 1) := .rfl
@[simp] theorem sub_pass : (sub : Value N).pass e K ↔ K (e 0 - e 1) := .rfl
@[simp] theorem neg_pass : (neg : Value N).pass e K ↔ K (-e 0) := .rfl
@[simp] theorem mul_pass : (mul : Value N).pass e K ↔ K (e 0 * e 1) := .rfl

scoped infixl:65 " +' " => fun a b => Value.call add [a, b]
scoped infixl:65 " -' " => fun a b => Value.call sub [a, b]
scoped infixl:70 " *' " => fun a b => Value.call mul [a, b]

def le : Pred N := (Pred.given sub .atMostZero).as (fun e => e 0 ≤ e 1) (by simp; omega)
def eq : Pred N := (Pred.given sub .isZero).as (fun e => e 0 = e 1) (by simp; omega)

@[simp] theorem le_holds : (le : Pred N).holds e ↔ e 0 ≤ e 1 := .rfl
@[simp] theorem eq_holds : (eq : Pred N).holds e ↔ e 0 = e 1 := .rfl

scoped infix:50 " ≤' " => fun a b => Pred.call le [a, b]
scoped infix:50 " =' " => fun a b => Pred.call eq [a, b]
scoped infixr:35 " ∧' " => Pred.and
scoped infixr:30 " ∨' " => Pred.or

def lt : Pred N := (#1 ≤' #0).not.as (fun e => e 0 < e 1) (by simp)

@[simp] theorem lt_holds : (lt : Pred N).holds e ↔ e 0 < e 1 := .rfl

scoped infix:50 " <' " => fun a b => Pred.call lt [a, b]

def min : Value N := (Value.cond le #0 #1).as (exactly fun e => Min.min (e 0) (e 1))
  ⟨_, rfl, by simp; grind⟩

def max : Value N := (Value.cond le #1 #0).as (exactly fun e => Max.max (e 0) (e 1))
  ⟨_, rfl, by simp; grind⟩

def abs : Value N := (Value.cond (.num 0 ≤' #0) #0 neg).as (exactly fun e => Claim.abs (e 0))
  ⟨_, rfl, by simp; grind [Claim.abs]⟩

def clamp : Value N := .the (.num 0 ≤' #0 ∧' (#0 =' #1 ∨' #1 <' .num 0 ∧' #0 =' .num 0))
  (exactly fun e => (e 0).toNat) ⟨_, rfl, by simp; omega⟩

/-- The number, or 0 if it is negative, on a track of its own. -/
def track : Value N := clamp.depending (fun σ => bif (σ 0).variable?.isSome then #0 else clamp)
  fun σ e K => by
    cases found : (σ 0).variable?
    · rfl
    · simp [clamp, Forms.eval, Form.of_variable found]

@[simp] theorem track_pass : (track : Value N).pass e K ↔ K (e 0).toNat := .rfl

/-- A sum that is plainly natural gets a track, so that what is said of it is built once. -/
def named : Value N := (#0).depending
  (fun σ => bif (σ 0).atLeast 0 && !(σ 0).values.isEmpty then track else #0) fun σ e K => by
    cases plain : _ && _
    · rfl
    · have := Form.of_atLeast N e 0 (σ 0) (Bool.and_eq_true_iff.1 plain).1
      exact iff_of_eq (congrArg K (Int.toNat_of_nonneg this))

def quotientBy (c : Int) (positive : 0 < c) : Value N :=
  .the ((.num 0 ≤' #0 ∨' #1 <' .num 0) ∧' .num c *' #0 ≤' #1 ∧' #1 <' .num c *' #0 +' .num c)
    (exactly fun e => e 0 / c) ⟨_, rfl, fun e x => by
      have := @Int.ediv_nonneg (e 0) c
      have := Int.ediv_eq_iff_of_pos (x := e 0) (y := x) positive
      simp; grind⟩

def remainderBy (c : Int) (positive : 0 < c) : Value N :=
  bif c ≤ 64 then
    .small c.toNat (.residue c.toNat) (exactly fun e => e 0 % c) ⟨_, rfl, fun e => by
      have same := Int.toNat_of_nonneg (Int.le_of_lt positive)
      refine ⟨Int.emod_nonneg _ (by omega),
        same.symm ▸ Int.emod_lt_of_pos _ positive, fun r small => ?_⟩
      simp only [Pred.residue, same, Int.emod_eq_of_lt (Int.natCast_nonneg r) (show r < c by omega)]
      exact eq_comm⟩
  else (#0 -' .num c *' quotientBy c positive).as (exactly fun e => e 0 % c)
    ⟨_, rfl, by simp [quotientBy, Int.emod_def]⟩

@[simp] theorem remainderBy_pass {c : Int} {positive : 0 < c} :
    (remainderBy c positive : Value N).pass e K ↔ K (e 0 % c) := by
  unfold remainderBy; cases decide (c ≤ 64) <;> rfl

/-- An operation of two numbers. It is worked out if both are constants, and otherwise planned as
`a`. -/
@[simp] def folding (op : Int → Int → Int) (a : Value N) (same :
    ∀ e K, a.pass e K ↔ K (op (e 0) (e 1))) :
    Value N :=
  a.depending (fun σ => match (σ 0).constant?, (σ 1).constant? with
    | some x, some y => .num (op x y)
    | _, _ => a) fun σ e K => by
    split
    next x y one other => simp [same, Forms.eval, Form.of_constant one, Form.of_constant other]
    rfl

/-- An operation that is planned by `each`, where its second argument is a positive constant. -/
@[simp] def byPositive (op : Int → Int → Int) (each : (c : Int) → 0 < c → Value N)
    (same : ∀ c positive e K, (each c positive).pass e K ↔ K (op (e 0) c)) : Value N :=
  let otherwise : Value N := .beyond (exactly fun e => op (e 0) (e 1))
  folding op (otherwise.atConstant 1 (fun c => if h : 0 < c then each c h else otherwise)
    fun e K => by split; exact same ..; rfl) fun _ _ => .rfl

def div : Value N := byPositive (· / ·) quotientBy fun _ _ _ _ => .rfl
def mod : Value N := byPositive (· % ·) remainderBy fun _ _ _ _ => remainderBy_pass

@[simp] theorem div_pass : (div : Value N).pass e K ↔ K (e 0 / e 1) := .rfl

def fdiv : Value N := byPositive Int.fdiv quotientBy fun _ positive _ _ => by
  rw [Int.fdiv_eq_ediv_of_nonneg _ (Int.le_of_lt positive)]; rfl

def fmod : Value N := byPositive Int.fmod remainderBy fun _ positive _ _ => by
  rw [Int.fmod_eq_emod_of_nonneg _ (Int.le_of_lt positive), remainderBy_pass]

def gcdOfConstants : Value N := folding Claim.gcd (.beyond (exactly fun e => Claim.gcd (e 0) (e 1)))
  fun _ _ => .rfl

def gcdByResidue : Value N := byPositive Claim.gcd
  (fun c positive => gcdOfConstants.call [remainderBy c positive, .num c])
  (by simp [gcdOfConstants, Claim.gcd, Int.emod_def])

def gcd : Value N := gcdByResidue.atConstant 0 (fun _ => gcdByResidue.call [#1, #0]) fun e K =>
  iff_of_eq (congrArg (fun n : Nat => K n) (Int.gcd_comm (e 1) (e 0)))

/-- A constant to a fixed power. -/
def raise (exponent : Nat) : Value N :=
  (Value.beyond (exactly fun e => e 0 ^ exponent)).atConstant 0 (fun c => .num (c ^ exponent))
    (by simp)

end Op

open Op

namespace Pred

@[simp] def implies (p q : Pred N) : Pred N :=
  (p.not ∨' q).as (fun e => p.holds e → q.holds e) (by simp; grind)

@[simp] def cond (test p q : Pred N) : Pred N :=
  (test ∧' p ∨' test.not ∧' q).as (fun e => if test.holds e then p.holds e else q.holds e)
    (by simp; grind)

def byOffset (low : Value N) (p : Pred N) : Pred N :=
  (natural (given (low.lift +' #0) p.skip)).as (fun e => low.pass e fun x =>
    ∃ t, x ≤ t ∧ p.holds (cons t e))
    fun e => by
      obtain ⟨f, pass⟩ := low.total
      simp [pass, eta e]
      exact ⟨fun ⟨_, h⟩ => ⟨_, by omega, h⟩, fun ⟨t, _, h⟩ =>
        ⟨(t - f e).toNat, (by omega : t = f e + (t - f e).toNat) ▸ h⟩⟩

/-- Some number from `low` on. -/
def someFrom (low : Value N) (p : Pred N) : Pred N :=
  shortcut (.num 0 ≤' low) (natural (low.lift ≤' #0 ∧' p)) (byOffset low p) fun e => by
    obtain ⟨f, pass⟩ := low.total
    simp [byOffset, pass, eta e]
    exact fun _ => ⟨fun ⟨_, h⟩ => ⟨_, h⟩, fun ⟨t, h⟩ => ⟨t.toNat, (by omega : t = t.toNat) ▸ h⟩⟩

@[simp] theorem someFrom_holds {low : Value N} {p : Pred N} {e : Env} :
    (someFrom low p).holds e ↔ low.pass e fun x => ∃ t, x ≤ t ∧ p.holds (cons t e) := .rfl

/-- Some number of a range. The track has what is left of the range, as a move leaves a heap. -/
def someLeft (low high : Value N) (p : Pred N) : Pred N :=
  (natural (given (high.lift -' .num 1 -' #0) (low.lift ≤' #0 ∧' p).skip)).as
    (fun e => low.pass e fun x => high.pass e fun y =>
      ∃ t, x ≤ t ∧ t < y ∧ p.holds (cons t e)) fun e => by
      obtain ⟨f, first⟩ := low.total
      obtain ⟨g, second⟩ := high.total
      simp [first, second, eta e]
      exact ⟨fun ⟨_, h⟩ => ⟨_, h.1, by omega, h.2⟩, fun ⟨t, above, _, h⟩ =>
        ⟨(g e - 1 - t).toNat, (by omega : t = g e - 1 - (g e - 1 - t).toNat) ▸ ⟨above, h⟩⟩⟩

def allFrom (low : Value N) (p : Pred N) : Pred N :=
  (someFrom low p.not).not.as (fun e => low.pass e fun x =>
    ∀ t, x ≤ t → p.holds (cons t e)) fun e => by
    obtain ⟨f, pass⟩ := low.total
    simp [pass]

def allLeft (low high : Value N) (p : Pred N) : Pred N :=
  (someLeft low high p.not).not.as
    (fun e => low.pass e fun x => high.pass e fun y =>
      ∀ t, x ≤ t → t < y → p.holds (cons t e)) fun e => by
      obtain ⟨f, first⟩ := low.total
      obtain ⟨g, second⟩ := high.total
      simp [someLeft, first, second]

/-- Variable 0 has the property, and nothing that beats it does. -/
@[simp] def best (beats p : Pred N) : Pred N := p ∧' (integer (beats ∧' p.skip)).not

end Pred

/-- The best number with a property, or 0 if there is none. -/
@[simp] def Pred.extreme (beats p : Pred N) : Pred N :=
  beats.best p ∨' #0 =' .num 0 ∧' ((beats.best p).integer.rename (· + 1)).not

def Value.minimum (p : Pred N) : Value N :=
  .the (lt.extreme p) (exactly fun e => Claim.minimum fun x => p.holds (cons x e))
    ⟨_, rfl, fun e x => by
    simp only [Claim.minimum]
    split
    next h => have := h.choose_spec; generalize h.choose = least at this; simp; grind
    simp; grind⟩

def Value.maximum (p : Pred N) : Value N :=
  .the ((#1 <' #0).extreme p) (exactly fun e => Claim.maximum fun x => p.holds (cons x e))
    ⟨_, rfl, fun e x => by
    simp only [Claim.maximum]
    split
    next h => have := h.choose_spec; generalize h.choose = most at this; simp; grind
    simp; grind⟩

end Fibnim.Automata
