import Fibnim.Statement.Game
import Fibnim.Statement.Numerals

/-!
# The claim language

A claim is printed over these functions. Every number in it is an `Int`, so subtraction does not
stop at 0. `/` and `%` are printed only with a positive divisor, where they are Python's,
  and otherwise
`Int.fdiv` and `Int.fmod` are.

Outside its domain a function has whatever value falls out. That decides nothing, because each
printed claim also says that it uses every function inside its domain.
-/

namespace Fibnim.Claim

open Classical

/-- The least number with a property, if there is one. -/
noncomputable def minimum (P : Int → Prop) : Int :=
  if h : ∃ x, P x ∧ ∀ y, P y → x ≤ y then h.choose else 0

noncomputable def maximum (P : Int → Prop) : Int :=
  if h : ∃ x, P x ∧ ∀ y, P y → y ≤ x then h.choose else 0

def abs (x : Int) : Int := max x (-x)
def isqrt (x : Int) : Int := Nat.sqrt x.toNat
def fib (k : Int) : Int := Fibnim.fib k.toNat

/-- `n` times the golden ratio, rounded down. -/
def floor_phi (n : Int) : Int :=
  if 0 ≤ n then (n + isqrt (5 * n ^ 2)) / 2 else (n - isqrt (5 * n ^ 2) - 1) / 2

/-- Exclusive or, in two's complement. -/
def xor : Int → Int → Int
  | .ofNat x, .ofNat y | .negSucc x, .negSucc y => .ofNat (x ^^^ y)
  | .ofNat x, .negSucc y | .negSucc x, .ofNat y => .negSucc (x ^^^ y)

/-- Where two bits differ, each is in the exclusive or. Where they agree, the sum has both. -/
def bit_and (x y : Int) : Int := (x + y - xor x y) / 2
def bit_or (x y : Int) : Int := (x + y + xor x y) / 2

def gcd (x y : Int) : Int := Int.gcd x y
def power (base exponent : Int) : Int := base ^ exponent.toNat

/-- The place values of a rule's numerals. -/
def places (rule : Nat → Nat) : Nat → Nat := digit rule

variable (rule place : Nat → Nat)

def digit (k : Int) : Int := place k.toNat
def is_digit (heap : Int) : Prop := ∃ k, place k = heap.toNat
def index (heap : Int) : Int := topIndex place heap.toNat
def smallest (heap : Int) : Int := ((greedy place heap.toNat).getLast?.getD 0 : Nat)
def largest (heap : Int) : Int := ((greedy place heap.toNat).headD 0 : Nat)
def terms (heap : Int) : Int := (greedy place heap.toNat).length
def has_term (heap d : Int) : Prop := d.toNat ∈ greedy place heap.toNat
def fits (pattern : Pattern) (heap : Int) : Prop := pattern.Fits (figures place heap.toNat)

def shift (heap : Int) : Int :=
  (((greedy place heap.toNat).map fun term => place (topIndex place term + 1)).sum : Nat)

def is_tail (take heap : Int) : Prop :=
  0 ≤ take ∧ ∃ i, ((greedy place heap.toNat).drop i).sum = take.toNat

def reply (take : Int) : Int := rule take.toNat
def wins (heap cap : Int) : Prop := Wins rule heap.toNat cap.toNat
def misere_wins (heap cap : Int) : Prop := MisereWins rule heap.toNat cap.toNat
def opener_wins (heap : Int) : Prop := OpenerWins rule heap.toNat
noncomputable def least_win (heap : Int) : Int := minimum fun cap => 0 ≤ cap ∧ wins rule heap cap
def gap (heap : Int) : Int := Fibnim.gap rule heap.toNat

/-- The number that is the rule's lag, and the number that is its start. A factor has one of each.
-/
noncomputable def lag : Int := (epsilon (IsLag rule) : Nat)
noncomputable def start : Int := (epsilon (IsStart rule (lag rule).toNat) : Nat)

end Fibnim.Claim
