import Fibnim.Automata.Figures
import Fibnim.Automata.Projection
import Fibnim.Games.Obligations

/-!
# Guy and Smith's theorem

A move of an octal game takes some counters and leaves up to two heaps. Of two heaps that are large
together, the larger can lose or gain a period and keep its value. So a table that repeats, and is
right up to twice its length and the largest take, is right for ever (Guy and Smith, 1956).
-/

namespace Fibnim

open Automata

/-- Each rule has a take, and how many heaps it leaves. -/
abbrev Octal := List (Nat × Nat)

def Octal.Shape (a b : Int) : Nat → Prop
  | 0 => a = 0 ∧ b = 0
  | 1 => ¬ (a = 0 ↔ b = 0)
  | _ => 0 < a ∧ 0 < b

/-- From `n` a move leaves `a` and `b`, where 0 is no heap. -/
def Octal.Allows (rules : Octal) (n a b : Int) : Prop := 0 ≤ a ∧ 0 ≤ b ∧
  rules.foldr (fun rule others => a + b + rule.1 = n ∧ Shape a b rule.2 ∨ others) False

def heapAt (i : Nat) (parts : List Position) : Int := (parts.getD i []).headD 0

def AtMostTwo : List Position → Prop
  | _ :: _ :: _ :: _ => False
  | _ => True

/-- However its moves are spelt, they are those of the rules. -/
def Game.IsOctal (game : Game) (rules : Octal) : Prop := game.Always fun p =>
  (¬ game.CanLeave p fun parts =>
    ¬ (AtMostTwo parts ∧ rules.Allows (p.headD 0) (heapAt 0 parts) (heapAt 1 parts))) ∧
  ∀ a, 0 ≤ a → ∀ b, 0 ≤ b → rules.Allows (p.headD 0) a b → game.CanLeave p fun parts =>
    heapAt 0 parts = a ∧ heapAt 1 parts = b ∨ heapAt 0 parts = b ∧ heapAt 1 parts = a

/-- The values of the heaps below `start + period`, in `width` bits each. -/
structure Periodic where
  start : Nat
  period : Nat
  width : Nat
  values : Nat

def Periodic.value (T : Periodic) (n : Nat) : Nat :=
  entry T.width T.values (fold T.start T.period n)

def Periodic.at (T : Periodic) (p : Position) : Nat := T.value (p.headD 0).toNat

namespace Octal

variable (rules : Octal) (T : Periodic)

def Leaves (n a b : Nat) : Prop := ∃ rule ∈ rules, a + b + rule.1 = n ∧ Shape a b rule.2

def Reaches (n v : Nat) : Prop := ∃ a b, rules.Leaves n a b ∧ T.value a ^^^ T.value b = v

def IsRightAt (n : Nat) : Prop :=
  ¬ rules.Reaches T n (T.value n) ∧ ∀ v, v < T.value n → rules.Reaches T n v

def largestTake : Nat := rules.foldr (max ·.1) 0

/-- The table must be checked below this heap. -/
def enough : Nat := 2 * max T.start 1 + 2 * T.period + rules.largestTake

variable {rules T} {n a b v : Nat}

theorem allows_iff : rules.Allows n a b ↔ rules.Leaves n a b := by
  simp only [Allows, Leaves, Int.natCast_nonneg, true_and]
  induction rules with
  | nil => simp
  | cons rule others ih =>
    rw [List.foldr_cons, ih]
    simp [← Int.natCast_add, Int.natCast_inj]

theorem shape_iff {parts : Nat} : Shape a b parts ↔ min a 1 + min b 1 = min parts 2 := by
  rcases parts with _ | _ | _ <;> simp only [Shape] <;> omega

theorem Leaves.symm (h : rules.Leaves n a b) : rules.Leaves n b a := by
  simp only [Leaves, shape_iff] at h ⊢
  exact h.imp fun _ h => ⟨h.1, by omega⟩

theorem reaches_iff :
    rules.Reaches T n v ↔ ∃ a b, a ≤ b ∧ rules.Leaves n a b ∧ T.value a ^^^ T.value b = v :=
  ⟨fun ⟨a, b, h, same⟩ => (Nat.le_total a b).elim (⟨a, b, ·, h, same⟩)
    (⟨b, a, ·, h.symm, Nat.xor_comm .. ▸ same⟩), fun ⟨a, b, _, h⟩ => ⟨a, b, h⟩⟩

theorem value_add (h : T.start ≤ n) : T.value (n + T.period) = T.value n := by
  simpa [Periodic.value] using congrArg (entry T.width T.values)
    (fold_add_mul T.start T.period n 1 h)

theorem guy_smith (positive : 0 < T.period) (checked :
    ∀ n, n < rules.enough T → rules.IsRightAt T n)
    (n : Nat) : rules.IsRightAt T n := by
  induction n using Nat.strongRecOn with | _ n ih
  rcases Nat.lt_or_ge n (rules.enough T) with small | large
  · exact checked n small
  unfold enough at large
  obtain ⟨m, rfl⟩ : ∃ m, n = m + T.period := ⟨n - T.period, by omega⟩
  have takes (rule) (mem : rule ∈ rules) : rule.1 ≤ rules.largestTake := by
    clear large checked ih
    induction rules <;> grind [largestTake]
  have same (v : Nat) : rules.Reaches T (m + T.period) v ↔ rules.Reaches T m v := by
    constructor <;> intro h <;> obtain ⟨a, b, _, ⟨rule, mem, sum, shape⟩, rfl⟩ :=
      reaches_iff.1 h <;>
      have := takes rule mem <;> rw [shape_iff] at shape
    · obtain ⟨b, rfl⟩ : ∃ c, b = c + T.period := ⟨b - T.period, by omega⟩
      exact ⟨a, b, ⟨rule, mem, by omega, shape_iff.2 (by omega)⟩, by rw [value_add (by omega)]⟩
    · exact ⟨a, b + T.period, ⟨rule, mem, by
        omega, shape_iff.2 (by omega)⟩, by rw [value_add (by omega)]⟩
  simpa only [IsRightAt, same, value_add (show T.start ≤ m by omega)] using ih m (by omega)

/-! ## Checking the table -/

/-- The values of the ways to make so many heaps of `m` counters, as the bits of a number. -/
def valuesOf (T : Periodic) (m : Nat) : Nat → Nat
  | 0 => single (m == 0) 0
  | 1 => single (m != 0) (T.value m)
  | _ => unionBelow (n := m / 2) fun i =>
    Nat.pow 2 (Nat.xor (force (Nat.succ i) T.value) (force (Nat.sub m (Nat.succ i)) T.value))

def reached (T : Periodic) (n : Nat) : Octal → Nat
  | [] => 0
  | rule :: others => (bif rule.1.ble n then force (n - rule.1) fun m =>
    force rule.2 (valuesOf T m) else 0) |||
    reached T n others

noncomputable def isRightOn (rules : Octal) (T : Periodic) (low high : Nat) : Bool :=
  allBelow (n := high - low) fun i => force (low + i) fun n =>
    reached T n rules % 2 ^ (T.value n + 1) == 2 ^ T.value n - 1

theorem testBit_valuesOf (zero : T.value 0 = 0) {m parts : Nat} : (valuesOf T m parts).testBit v ↔
    ∃ a b, a ≤ b ∧ (a + b = m ∧ Shape a b parts) ∧ T.value a ^^^ T.value b = v := by
  simp only [shape_iff]
  rcases parts with _ | _ | parts <;>
    simp only [valuesOf, testBit_single, testBit_unionBelow, force_eq]
  · exact ⟨fun h => ⟨0, 0, by grind⟩, fun ⟨a, b, h⟩ => by
      obtain ⟨rfl, rfl⟩ : a = 0 ∧ b = 0 := by omega
      grind⟩
  · exact ⟨fun h => ⟨0, m, by grind⟩, fun ⟨a, b, h⟩ => by
      obtain ⟨rfl, rfl⟩ : a = 0 ∧ b = m := by omega
      grind⟩
  · simp only [Nat.pow_eq, Nat.testBit_two_pow, decide_eq_true_eq, Nat.sub_eq]
    refine ⟨fun ⟨i, _, h⟩ =>
      ⟨_, _, by omega, by omega, h⟩, fun ⟨a, b, _, _, h⟩ => ⟨a - 1, by omega, ?_⟩⟩
    rwa [show (a - 1).succ = a by omega, show m - a = b by omega]

theorem testBit_reached (zero : T.value 0 = 0) :
    (reached T n rules).testBit v ↔ rules.Reaches T n v := by
  rw [reaches_iff]
  induction rules with
  | nil => simp [reached, Leaves]
  | cons rule others ih =>
    simp only [reached, Nat.testBit_or, Bool.or_eq_true, ih, Leaves, List.mem_cons, exists_eq_left,
      or_and_right, and_or_left, exists_or, force_eq, Bool.cond_eq_ite, Nat.ble_eq]
    refine or_congr_left ?_
    split
    · simp only [testBit_valuesOf zero, show ∀ m, m = n - rule.1 ↔ m + rule.1 = n by omega]
    · simp; omega

/-- The table is right below this heap. It is checked in blocks, to bound the kernel's memory. -/
def RightBelow (rules : Octal) (T : Periodic) (bound : Nat) : Prop :=
  T.value 0 = 0 → ∀ n, n < bound → rules.IsRightAt T n

theorem begin (rules : Octal) (T : Periodic) : rules.RightBelow T 0 := fun _ => nofun

theorem RightBelow.block {low : Nat} (h : rules.RightBelow T low) (high : Nat)
    (more : rules.isRightOn T low high = true := by decide +kernel) : rules.RightBelow T high := by
  intro zero n small
  rcases Nat.lt_or_ge n low with early | late
  · exact h zero n early
  have bits := eq_of_beq (allBelow_iff.1 more (n - low) (by omega))
  rw [Nat.add_sub_of_le late] at bits
  have bit (v : Nat) := congrArg (·.testBit v) bits
  simp only [Nat.testBit_mod_two_pow, Nat.testBit_two_pow_sub_one] at bit
  simp only [IsRightAt, ← testBit_reached zero]
  exact ⟨by simpa using bit (T.value n),
    fun v less => by simpa [less, Nat.lt_succ_of_lt less] using bit v⟩

theorem RightBelow.isGrundy {game : Game} {bound : Nat} (h : rules.RightBelow T bound)
    (octal : game.IsOctal rules)
    (checked : T.value 0 = 0 ∧ 0 < T.period ∧ rules.enough T ≤ bound := by decide +kernel) :
    game.IsGrundy T.at := fun p legal => by
  obtain ⟨zero, positive, enough⟩ := checked
  obtain ⟨n, heap⟩ : ∃ n : Nat, p.headD 0 = n := by
    have := legal.1
    cases size : game.size <;> cases p <;> simp_all [Natural, Int.eq_ofNat_of_zero_le] <;>
      exact ⟨0, rfl⟩
  obtain ⟨only, every⟩ := octal.at legal
  rw [heap] at only every
  have only (parts) (move : game.Option p parts) :=
    Classical.not_not.1 fun h => only (Game.canLeave_iff.2 ⟨parts, move, h⟩)
  have sum {parts : List Position} (two : AtMostTwo parts) :
      Game.nimSum T.at parts =
        T.value (heapAt 0 parts).toNat ^^^ T.value (heapAt 1 parts).toNat := by
    match parts with
    | [] | [_] | [_, _] => simp [heapAt, Periodic.at, zero]
  have same (v : Nat) : game.CanLeave p (Game.nimSum T.at · = v) ↔ rules.Reaches T n v := by
    rw [Game.canLeave_iff]
    constructor
    · rintro ⟨parts, move, rfl⟩
      obtain ⟨two, allowed⟩ := only parts move
      refine ⟨_, _, allows_iff.1 ?_, (sum two).symm⟩
      rwa [Int.toNat_of_nonneg allowed.1, Int.toNat_of_nonneg allowed.2.1]
    · rintro ⟨a, b, leaves, rfl⟩
      obtain ⟨parts, move, found⟩ :=
        Game.canLeave_iff.1 (every a (by omega) b (by omega) (allows_iff.2 leaves))
      refine ⟨parts, move, ?_⟩
      rcases found with found | found <;> simp [sum (only parts move).1, found, Nat.xor_comm]
  simp only [same, show T.at p = T.value n by rw [Periodic.at, heap]; rfl]
  exact guy_smith positive (fun n small => h zero n (by omega)) n

end Octal

end Fibnim
