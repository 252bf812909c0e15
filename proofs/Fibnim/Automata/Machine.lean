import Fibnim.Numeral

/-!
# Machines that read numerals

A machine reads several numerals at once, one on each track, from the largest digit down. It
decides a predicate if it accepts exactly the numbers that satisfy it, however many zeros lead.
Nothing is asked of it on words that are not numerals.

Whatever the kernel evaluates is written with recursors and `Nat`'s primitives, which it runs
several times faster than pattern matching and notation.
-/

namespace Fibnim.Automata

/-- The number on each track. -/
abbrev Env := Nat → Nat

def cons (x : Nat) (e : Env) : Env
  | 0 => x
  | i + 1 => e i

/-- The first `k` entries as the places of one number. -/
def pack (base : Nat) : Nat → Env → Nat
  | 0, _ => 0
  | k + 1, e => e 0 + base * pack base k fun i => e (i + 1)

/-- Whether the greedy sum for `n` takes `d`, and what that leaves. -/
def bit (d n : Nat) : Nat := if d ≤ n then 1 else 0
def rest (d n : Nat) : Nat := if d ≤ n then n - d else n

/-- The letter that a machine reads at the digit `d`. -/
def column (k d : Nat) (e : Env) : Nat := pack 2 k fun i => bit d (e i)

structure Machine (σ : Type) where
  start : σ
  step : σ → Nat → σ
  accept : σ → Bool

/-- Read the last `L` places of `k` numerals, from the state `s`. -/
def Machine.run {σ : Type} (M : Machine σ) (f : Nat → Nat) (k : Nat) : Nat → σ → Env → Bool
  | 0, s, _ => M.accept s
  | L + 1, s, e =>
    M.run f k L (M.step s (column k (digit f L) e)) fun i => rest (digit f L) (e i)

def Machine.Decides {σ : Type} (M : Machine σ) (f : Nat → Nat) (k : Nat) (P : Env → Prop) : Prop :=
  ∀ L e, (∀ i, e i < digit f L) → (M.run f k L M.start e = true ↔ P e)

variable {σ : Type} {f : Nat → Nat} {d k n L : Nat} {e : Env}

theorem bit_lt (d n : Nat) : bit d n < 2 := by unfold bit; split <;> omega

theorem column_succ : column (k + 1) d e = bit d (e 0) + 2 * column k d fun i => e (i + 1) := rfl

theorem column_lt (k d : Nat) (e : Env) : column k d e < 2 ^ k := by
  induction k generalizing e with
  | zero => simp [column, pack]
  | succ k ih =>
    have := ih fun i => e (i + 1)
    have := bit_lt d (e 0)
    rw [column_succ]
    omega

theorem column_bit {i : Nat} (h : i < k) : column k d e / 2 ^ i % 2 = bit d (e i) := by
  induction k generalizing e i with
  | zero => omega
  | succ k ih =>
    have := bit_lt d (e 0)
    rw [column_succ]
    cases i with
    | zero => omega
    | succ i =>
      rw [← ih (e := fun i => e (i + 1)) (by omega), Nat.pow_succ', ← Nat.div_div_eq_div_mul]
      congr 2
      omega

theorem rest_lt (h : n < digit f (L + 1)) : rest (digit f L) n < digit f L := by
  have := digit_succ f L
  have := digit_le_digit f (reach_le f L)
  unfold rest
  split <;> omega

/-- What each step keeps true is true at the end. -/
theorem Machine.run_iff (M : Machine σ) {p : Prop} (J : Nat → σ → Env → Prop)
    (step : ∀ L s e, (∀ i, e i < digit f (L + 1)) → J (L + 1) s e →
      J L (M.step s (column k (digit f L) e)) fun i => rest (digit f L) (e i))
    (stop : ∀ s, J 0 s (fun _ => 0) → (M.accept s = true ↔ p)) :
    ∀ L s e, (∀ i, e i < digit f L) → J L s e → (M.run f k L s e = true ↔ p)
  | 0, s, e, he, h => stop s <| (funext fun i => Nat.lt_one_iff.1 (he i) : e = fun _ => 0) ▸ h
  | L + 1, s, e, he, h => M.run_iff J step stop L _ _ (fun i => rest_lt (he i)) (step L s e he h)

/-- `wants s L e` is what the state `s` still asks of the last `L` places. -/
theorem Machine.decides (M : Machine σ) {P : Env → Prop} (wants : σ → Nat → Env → Prop)
    (start : ∀ L e, wants M.start L e ↔ P e)
    (step : ∀ L s e, (∀ i, e i < digit f (L + 1)) →
      (wants (M.step s (column k (digit f L) e)) L (fun i => rest (digit f L) (e i)) ↔
        wants s (L + 1) e))
    (stop : ∀ s, M.accept s = true ↔ wants s 0 fun _ => 0) : M.Decides f k P := fun L e he =>
  M.run_iff (fun L s x => wants s L x ↔ P e) (fun L s x hx h => (step L s x hx).trans h)
    (fun s h => (stop s).trans h) L _ e he (start L e)

/-- Evaluate `n` first. The kernel is lazy, and remembers a call only if its arguments look the
same, so this turns a function of small numbers into a table. -/
noncomputable def force {α : Type} (n : Nat) (k : Nat → α) : α :=
  Nat.rec (k 0) (fun m _ => k m) (Nat.succ n)

@[simp] theorem force_eq {α : Type} (n : Nat) (k : Nat → α) : force n k = k n := rfl

noncomputable def both (p q : Bool) : Bool := Bool.rec false q p

@[simp] theorem both_iff {p q : Bool} : both p q = true ↔ p = true ∧ q = true := by
  cases p <;> simp [both]

/-- A rule whose numerals a small automaton recognises, and whose digits have a recurrence.
`room v L` is how many ways there are to finish a numeral in `L` places from the state `v`. -/
structure Numeration (f : Nat → Nat) where
  regular : Regular f
  states : Nat
  next : Nat → Nat → Nat
  room : Nat → Nat → Nat
  states_le : states ≤ 8
  room_start : ∀ L, room 0 L = digit f L
  room_zero : ∀ v, v < states → room v 0 = 1
  live : ∀ v L, 0 < room v L → v < states
  room_le : ∀ v L, v < states → room (next v 0) L ≤ digit f L
  split : ∀ v L r, v < states →
    (r < room v (L + 1) ↔ rest (digit f L) r < room (next v (bit (digit f L) r)) L)
  lag : Nat
  start : Nat
  recurs : Recurs f lag start

theorem Numeration.states_pos (N : Numeration f) : 0 < N.states :=
  N.live 0 0 (by rw [N.room_start]; exact digit_pos f 0)

/-- A machine whose states are the numbers below `size`, with the proof that it decides `P`. -/
structure Automaton (N : Numeration f) (k : Nat) (P : Env → Prop) extends Machine Nat where
  size : Nat
  start_lt : start < size
  step_lt : ∀ s c, step s c < size
  decides : toMachine.Decides f k P

/-- A machine that decides `P` but is too slow to build on. A certificate numbers its states. -/
structure Construction (N : Numeration f) (k : Nat) (P : Env → Prop) where
  State : Type
  machine : Machine State
  decode : Nat → State
  same : State → State → Bool
  same_eq : ∀ s t, same s t = true → s = t
  decides : machine.Decides f k P

def Construction.ofNat {N : Numeration f} {P : Env → Prop} (M : Machine Nat)
    (h : M.Decides f k P) : Construction N k P :=
  ⟨Nat, M, fun s => s, Nat.beq, fun _ _ => Nat.eq_of_beq_eq_true, h⟩

end Fibnim.Automata
