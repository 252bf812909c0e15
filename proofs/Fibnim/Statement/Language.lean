import Fibnim.Statement.OtherGames

/-!
# The claim language

A claim is printed over these functions. Every number in it is an `Int`, so subtraction does not
stop at 0. `/` and `%` are printed only with a positive divisor, where they are Python's.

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

def nim_wins (heaps : List Int) : Prop := NimWins (heaps.map Int.toNat)
def misere_nim_wins (heaps : List Int) : Prop := MisereNimWins (heaps.map Int.toNat)
def wythoff_wins (a b : Int) : Prop := WythoffWins a.toNat b.toNat

variable (rule : Nat → Nat)

def reply (take : Int) : Int := rule take.toNat
def wins (heap cap : Int) : Prop := Wins rule heap.toNat cap.toNat
def misere_wins (heap cap : Int) : Prop := MisereWins rule heap.toNat cap.toNat
def opener_wins (heap : Int) : Prop := OpenerWins rule heap.toNat
noncomputable def least_win (heap : Int) : Int := minimum fun cap => 0 ≤ cap ∧ wins rule heap cap

def digit (k : Int) : Int := Fibnim.digit rule k.toNat
def is_digit (heap : Int) : Prop := IsDigit rule heap.toNat
def index (heap : Int) : Int := Fibnim.index rule heap.toNat
def smallest (heap : Int) : Int := Fibnim.smallest rule heap.toNat
def largest (heap : Int) : Int := ((numeral rule heap.toNat).headD 0 : Nat)
def terms (heap : Int) : Int := Fibnim.terms rule heap.toNat
def gap (heap : Int) : Int := Fibnim.gap rule heap.toNat
def shift (heap : Int) : Int := Fibnim.shift rule heap.toNat
def has_term (heap d : Int) : Prop := d.toNat ∈ numeral rule heap.toNat
def is_tail (take heap : Int) : Prop := 0 ≤ take ∧ IsTail rule take.toNat heap.toNat

/-- The number that is the rule's lag, and the number that is its start. A factor has one of each. -/
noncomputable def lag : Int := (epsilon (IsLag rule) : Nat)
noncomputable def start : Int := (epsilon (IsStart rule (lag rule).toNat) : Nat)

end Fibnim.Claim
