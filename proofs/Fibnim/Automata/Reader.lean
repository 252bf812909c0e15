import Fibnim.Automata.Numeration

/-!
# Machines that read numerals

A machine reads several numerals at once, one on each track, from the largest place down. Its
states are numbers. State 0 has already answered no, and state 1 yes. Nothing is asked of it on
words that are not numerals.

What the kernel does most is written with recursors and `Nat`'s primitives, which it runs several
times faster than pattern matching. The search runs the same definitions; `implemented_by` tells it
how, and means nothing to the kernel.
-/

namespace Fibnim.Automata

@[inline] def forceByValue {α : Type} (n : Nat) (k : Nat → α) : α := k n

/-- Evaluate `n` first. The kernel is lazy, and remembers a call only if its arguments look the
same, so this turns a function of small numbers into a table. -/
@[implemented_by forceByValue]
def force {α : Type} (n : Nat) (k : Nat → α) : α := Nat.rec (k 0) (fun m _ => k m) (Nat.succ n)

@[simp] theorem force_eq {α : Type} (n : Nat) (k : Nat → α) : force n k = k n := rfl

/-- A function that the search tabulates below a bound. To the kernel it is just the function. -/
structure Tabulated where
  call : Nat → Nat
  bound : Nat

def tabulateLazily (bound : Nat) (f : Nat → Nat) : Tabulated :=
  let table := (Array.range bound).map fun i => Thunk.mk fun _ => f i
  ⟨fun i => if h : i < table.size then table[i].get else f i, bound⟩

@[implemented_by tabulateLazily]
def tabulate (bound : Nat) (f : Nat → Nat) : Tabulated := ⟨f, bound⟩

/-- Field `i` of a number that is cut into fields of `width` bits. -/
@[inline] def entry (width packed i : Nat) : Nat :=
  Nat.mod (Nat.shiftRight packed (Nat.mul width i)) (Nat.pow 2 width)

theorem entry_lt (width packed i : Nat) : entry width packed i < 2 ^ width :=
  Nat.mod_lt _ (Nat.two_pow_pos _)

theorem add_mul_div_mod {a b n : Nat} (h : a < n) : (a + n * b) / n = b ∧ (a + n * b) % n = a := by
  rw [Nat.add_mul_div_left _ _ (by omega), Nat.div_eq_of_lt h]
  simp [Nat.mod_eq_of_lt h]

namespace Numeration

variable (N : Numeration)

/-- The letter at place `L`: the figures of all tracks, as one number in the radix. -/
def column (L : Nat) : List Nat → Nat
  | [] => 0
  | x :: xs => x / N.place L + N.radix * column L xs

def rest (L : Nat) (xs : List Nat) : List Nat := xs.map (· % N.place L)

/-- `k` numbers of at most `L` figures. -/
def Fit (k L : Nat) (xs : List Nat) : Prop := xs.length = k ∧ ∀ x ∈ xs, x < N.place L

variable {N} {k L x : Nat} {xs : List Nat}

theorem Fit.rest (h : N.Fit k (L + 1) xs) : N.Fit k L (N.rest L xs) := by
  simpa [Fit, Numeration.rest, Nat.mod_lt _ (N.place_pos L)] using h.1

theorem Fit.mono {K : Nat} (h : N.Fit k K xs) (le : K ≤ L) : N.Fit k L xs :=
  ⟨h.1, fun x mem => Nat.lt_of_lt_of_le (h.2 x mem) (N.place_le le)⟩

theorem fit_cons : N.Fit (k + 1) L (x :: xs) ↔ x < N.place L ∧ N.Fit k L xs := by
  simp only [Fit, List.forall_mem_cons, List.length_cons]; grind

theorem Fit.tail (h : N.Fit k L (x :: xs)) : x < N.place L ∧ N.Fit xs.length L xs :=
  fit_cons.1 ⟨rfl, h.2⟩

theorem Fit.getD (h : N.Fit k L xs) (i : Nat) : xs.getD i 0 < N.place L := by
  have := N.place_pos L
  cases found : xs[i]? with
  | none => simpa [found]
  | some x => simpa [found] using h.2 x (List.mem_of_getElem? found)

theorem Fit.zero (h : N.Fit k 0 xs) (i : Nat) : xs.getD i 0 = 0 := by
  have := h.getD i
  rwa [N.place_zero, Nat.lt_one_iff] at this

theorem getD_rest (i : Nat) : (N.rest L xs).getD i 0 = xs.getD i 0 % N.place L := by
  cases found : xs[i]? <;> simp [rest, found]

theorem column_cons (h : x < N.place (L + 1)) :
    N.column L (x :: xs) / N.radix = N.column L xs ∧
      N.column L (x :: xs) % N.radix = x / N.place L := add_mul_div_mod (N.figure_lt h)

theorem Fit.column_lt (h : N.Fit k (L + 1) xs) : N.column L xs < N.radix ^ k := by
  induction xs generalizing k with
  | nil => exact Nat.pow_pos N.radix_pos
  | cons x xs ih =>
    rw [← h.1, List.length_cons, Nat.pow_succ, ← Nat.div_lt_iff_lt_mul N.radix_pos,
      (column_cons h.tail.1).1]
    exact ih h.tail.2

theorem Fit.figure (h : N.Fit k (L + 1) xs) (i : Nat) :
    N.column L xs / N.radix ^ i % N.radix = xs.getD i 0 / N.place L := by
  induction xs generalizing k i with
  | nil => simp [column]
  | cons x xs ih =>
    cases i with
    | zero => simpa using (column_cons h.tail.1).2
    | succ i =>
      rw [Nat.pow_succ', ← Nat.div_div_eq_div_mul, (column_cons h.tail.1).1, ih h.tail.2]
      rfl

theorem Fit.padded (h : N.Fit k L xs) : N.column L xs = 0 ∧ N.rest L xs = xs := by
  induction xs generalizing k with
  | nil => exact ⟨rfl, rfl⟩
  | cons x xs ih =>
    have := ih h.tail.2
    simp_all [column, Numeration.rest, Nat.mod_eq_of_lt h.tail.1, h.tail.1]

end Numeration

/-- `load` does once what all the moves of a state share. An `answer` past 1 says nothing. -/
structure Reader where
  start : Nat
  load : Nat → Nat := fun s => s
  step : Nat → Nat → Nat
  answer : Nat → Nat

/-- The answer after the last `L` places, from the state `s`. -/
def Reader.run (R : Reader) (N : Numeration) : Nat → Nat → List Nat → Nat
  | 0, s, _ => if s < 2 then s else R.answer s
  | L + 1, s, xs =>
    if s < 2 then s else R.run N L (R.step (R.load s) (N.column L xs)) (N.rest L xs)

theorem Reader.run_sink (R : Reader) {N : Numeration} {L s : Nat} {xs : List Nat} (h : s < 2) :
    R.run N L s xs = s := by cases L <;> exact if_pos h

def Says (answer : Nat) (p : Prop) : Prop := answer < 2 → (answer = 1 ↔ p)

theorem says_toNat {b : Bool} {p : Prop} (h : b ↔ p) : Says b.toNat p := by
  cases b <;> simp_all [Says]

/-- Whatever it answers about `k` numbers is right, however many zeros lead. -/
def Reader.Reads (R : Reader) (N : Numeration) (k : Nat) (P : List Nat → Prop) : Prop :=
  ∀ L xs, N.Fit k L xs → Says (R.run N L R.start xs) (P xs)

/-- Each state is the `code` of something that `wants` a property of the places still to come. -/
theorem Reader.reads {σ : Type} {R : Reader} {N : Numeration} {k : Nat} {P : List Nat → Prop}
    (code : σ → Nat) (wants : σ → Nat → List Nat → Prop)
    (start : ∀ L xs, N.Fit k L xs → ∃ a, code a = R.start ∧ (wants a L xs ↔ P xs))
    (sink : ∀ a L xs, N.Fit k L xs → Says (code a) (wants a L xs))
    (step : ∀ a L xs, N.Fit k (L + 1) xs → 2 ≤ code a →
      ∃ b, code b = R.step (R.load (code a)) (N.column L xs) ∧
        (wants b L (N.rest L xs) ↔ wants a (L + 1) xs))
    (stop : ∀ a xs, N.Fit k 0 xs → 2 ≤ code a → Says (R.answer (code a)) (wants a 0 xs)) :
    R.Reads N k P := by
  have right (L : Nat) : ∀ a xs, N.Fit k L xs → Says (R.run N L (code a) xs) (wants a L xs) := by
    induction L with intro a xs fit <;> rw [run] <;> split <;> try exact sink _ _ _ fit
    | zero => exact stop a xs fit (by omega)
    | succ L ih =>
      obtain ⟨b, same, meant⟩ := step a L xs fit (by omega)
      exact same ▸ propext meant ▸ ih b _ fit.rest
  intro L xs fit
  obtain ⟨a, same, meant⟩ := start L xs fit
  exact same ▸ propext meant ▸ right L a xs fit

/-- For a machine that does not apply. -/
def Reader.silent : Reader := { start := 2, step := fun _ _ => 2, answer := fun _ => 2 }

theorem Reader.reads_if {R : Reader} {N : Numeration} {k : Nat} {P : List Nat → Prop} {test : Bool}
    (h : test → R.Reads N k P) : (bif test then R else silent).Reads N k P := by
  cases test
  · exact Reader.reads (fun _ : Prop => 2) (fun p _ _ => p) (fun _ xs _ => ⟨P xs, rfl, .rfl⟩)
      (fun _ _ _ _ => nofun) (fun p _ _ _ _ => ⟨p, rfl, .rfl⟩) fun _ _ _ _ => nofun
  · exact h rfl

end Fibnim.Automata
