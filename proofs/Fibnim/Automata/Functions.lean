import Fibnim.Automata.Arithmetic
import Fibnim.Certificate
import Fibnim.Games.Periods
import Fibnim.Golden
import Fibnim.Strategy

/-! # The claim language's functions, and guessed ones, in terms of the machines -/

namespace Fibnim.Automata

open Classical Op

variable {N : Numeration} {e : Env} {K : Int → Prop}

/-- `p`, with its first so many variables on tracks of their own. -/
def Pred.onTracks (p : Pred N) : Nat → Pred N
  | 0 => p
  | i + 1 => .given (track.rename fun _ => i) ((p.onTracks i).rename fun j => bif j == i then 0 else j + 1)

theorem Pred.onTracks_holds (p : Pred N) (size : Nat) :
    (p.onTracks size).holds e ↔ p.holds fun j => if j < size then (e j).toNat else e j := by
  induction size generalizing e with
  | zero => rfl
  | succ i ih =>
    refine ih.trans (iff_of_eq (congrArg p.holds (funext fun j => ?_)))
    by_cases here : j = i <;> simp [Bool.cond_eq_ite, here] <;> grind

def Pred.machine (a : Atom) (size : Nat) : Pred N :=
  ((atom a size).onTracks size).as (fun e => a.holds N ((arguments size e).map Int.toNat)) fun e => by
    have same (size : Nat) (x y : Nat → Nat) (h : ∀ i, i < size → x i = y i) :
        arguments size x = arguments size y := by
      induction size generalizing x y with
      | zero => rfl
      | succ size ih => rw [arguments, arguments, h 0 (by omega), ih _ _ fun i _ => h (i + 1) (by omega)]
    rw [onTracks_holds]
    simp only [atom, map_arguments]
    rw [same size _ (fun i => (e i).toNat) fun i small => by rw [if_pos small]; rfl]

@[simp] theorem Pred.machine_holds {a : Atom} {size : Nat} :
    (machine a size : Pred N).holds e ↔ a.holds N ((arguments size e).map Int.toNat) := .rfl

/-- `a` is right only in some numerations. -/
@[simp] def Value.provided (a : Value N) (test : Bool) (pass : Env → (Int → Prop) → Prop)
    (same : ∃ f, pass = exactly f ∧ (test → ∀ e, a.pass e (· = f e))) : Value N :=
  (Value.beyond pass (same.imp fun _ => And.left)).depending
    (fun _ => bif test then a else .beyond pass (same.imp fun _ => And.left)) fun σ e K => by
      obtain ⟨f, rfl, same⟩ := same
      obtain ⟨g, pass⟩ := a.total
      rw [pass] at same
      cases test <;> simp_all

namespace Op

/-- The function whose graph a machine on two tracks has. -/
@[simp] def ofGraph (a : Atom) (pass : Env → (Int → Prop) → Prop)
    (same : ∃ f : Nat → Nat, pass = exactly (fun e => f (e 0).toNat) ∧ ∀ x y, a.holds N [x, y] ↔ f x = y) :
    Value N :=
  .the (.num 0 ≤' #0 ∧' (Pred.machine a 2).call [#1, #0]) pass <| same.elim fun f h =>
    ⟨_, h.1, by simp [h.2]; omega⟩

def smallest : Value N :=
  ofGraph .smallest (exactly fun e => Claim.smallest N.place (e 0)) ⟨N.smallest, rfl, fun _ _ => .rfl⟩

def largest : Value N :=
  ofGraph .largest (exactly fun e => Claim.largest N.place (e 0)) ⟨N.largest, rfl, fun _ _ => .rfl⟩

def shift : Value N :=
  ofGraph .shift (exactly fun e => Claim.shift N.place (e 0)) ⟨N.shift, rfl, fun _ _ => .rfl⟩

def has_term : Pred N := .machine .hasTerm 2
def fits (pattern : Pattern) : Pred N := .machine (.pattern pattern) 1
def is_tail : Pred N := .num 0 ≤' #0 ∧' (Pred.machine .tail 2).call [#1, #0]

def is_digit : Pred N := (Pred.given track (has_term.call [#0, #0])).as
  (fun e => Claim.is_digit N.place (e 0)) fun e =>
    show (e 0).toNat ∈ greedy N.place (e 0).toNat ↔ _ from
      ⟨fun h => (N.of_mem_greedy h).2, fun ⟨_, h⟩ => by simp [← h]⟩

def indexOfTrack : Value N where
  pass := exactly fun e => Claim.index N.place (e 0)
  lower σ k := match (σ 0).variable? with
    | some i => k 0 (.index i)
    | none => (Value.beyond (N := N) (exactly fun e => Claim.index N.place (e 0))).lower σ k
  sound := ⟨_, rfl, fun σ e k Q later => by
    dsimp only
    split
    next i found =>
      exact later 0 _ e rfl (by simp [Forms.eval, Form.of_variable found, Claim.index, Numeration.index])
    exact later 0 _ e rfl (Form.eval_constant _)⟩

def index : Value N := .given track indexOfTrack

def digit : Value N :=
  .the (.num 0 ≤' #0 ∧' is_digit ∧' index =' .cond (.num 0 ≤' #1) #1 (.num 0))
    (exactly fun e => Claim.digit N.place (e 0)) ⟨_, rfl, fun e x => by
      have place (k : Nat) : topIndex N.place (N.place k) = k := N.index_place
      simp [is_digit, index, indexOfTrack, Claim.is_digit, Claim.index, Claim.digit,
        show (Max.max x 0).toNat = x.toNat by omega]
      constructor
      · rintro ⟨_, ⟨k, same⟩, found⟩
        rw [← same, place] at found
        rw [show (e 0).toNat = k by omega]
        omega
      · rintro rfl
        exact ⟨by omega, ⟨_, rfl⟩, by rw [Int.toNat_natCast, place]; omega⟩⟩

@[simp] theorem digit_pass : (digit : Value N).pass e K ↔ K (Claim.digit N.place (e 0)) := .rfl
@[simp] theorem shift_pass : (shift : Value N).pass e K ↔ K (Claim.shift N.place (e 0)) := .rfl

/-- A power of the numeration's base is a place value. -/
def power : Value N := folding Claim.power (same := fun _ _ => .rfl) <|
  (Value.beyond (exactly fun e => Claim.power (e 0) (e 1))).atConstant 0
    (fun c => (digit.call [#1]).provided (0 ≤ c && N.isBase c.toNat) (exactly fun e => Claim.power c (e 1))
      ⟨_, rfl, fun h e => by
        obtain ⟨natural, base⟩ := Bool.and_eq_true_iff.1 h
        simp [Claim.digit, Claim.power, Numeration.place_eq_pow base,
          Int.toNat_of_nonneg (of_decide_eq_true natural)]⟩) fun _ _ => .rfl

/-- An exponent is below its power, so one of these two bounds may say nothing. -/
def boundedPower (base exponent high most : Value N) (rest : Pred N) : Pred N :=
  let kept := power.call [base, exponent] ≤' most ∧' rest
  .shortcut (.num 2 ≤' base ∧' most ≤' high) kept (exponent <' high ∧' kept) fun e => by
    obtain ⟨b, hb⟩ := base.total
    obtain ⟨k, hk⟩ := exponent.total
    obtain ⟨h, hh⟩ := high.total
    obtain ⟨m, hm⟩ := most.total
    simp +zetaDelta [hb, hk, hh, hm, power, Claim.power, eta e]
    intro two _ within _
    obtain ⟨c, same⟩ := Int.eq_ofNat_of_zero_le (show 0 ≤ b e by omega)
    have := @Nat.lt_pow_self (k e).toNat c (by omega)
    rw [same, ← Int.natCast_pow] at within
    omega

/-! ## Bits -/

def naturalXor : Value N := .the (.num 0 ≤' #0 ∧' (Pred.machine .xor 3).call [#1, #2, #0])
  (exactly fun e => ((e 0).toNat ^^^ (e 1).toNat : Nat)) ⟨_, rfl, by simp [Atom.holds]; omega⟩

def xor : Value N :=
  let flip (a : Value N) := .num (-1) -' a
  folding Claim.xor (same := fun _ _ => .rfl) <| .as (.cond (.num 0 ≤' #0)
      (.cond (.num 0 ≤' #1) naturalXor (flip (naturalXor.call [#0, flip #1])))
      (.cond (.num 0 ≤' #1) (flip (naturalXor.call [flip #0, #1])) (naturalXor.call [flip #0, flip #1])))
    (exactly fun e => Claim.xor (e 0) (e 1)) ⟨_, rfl, fun e => by
      have flipped (n : Nat) : (-1 - Int.negSucc n).toNat = n := by omega
      simp +zetaDelta [naturalXor]
      cases e 0 <;> cases e 1 <;> simp [Claim.xor, flipped] <;> omega⟩

def halved (sum : Value N) : Value N := div.call [sum, .num 2]

def bit_and : Value N := halved (#0 +' #1 -' xor)
def bit_or : Value N := halved (#0 +' #1 +' xor)

/-! ## Zeckendorf numerals -/

def isZeckendorf (S : Places) : Bool := S.first = [1, 2] ∧ S.recurrence = [(1, 0), (1, 1)]

theorem place_of_isZeckendorf (h : isZeckendorf N.toPlaces) : N.place = Fibnim.digit (times 2) := by
  obtain ⟨first, recurrence⟩ := of_decide_eq_true h
  have start : N.start = 2 := congrArg List.length first
  refine funext fun m => Int.natCast_inj.1 (N.obeys.eq (h := fun m => Fibnim.digit (times 2) m) ?_ N.sound ?_ m)
  · intro m large
    obtain ⟨m, rfl⟩ : ∃ k, m = k + 2 := ⟨m - 2, by omega⟩
    simp [recurrence, weigh, digit_two_add_two]
  · intro m small
    rw [N.place_eq, Places.sequence, if_pos (.inl small), first, digit_two_eq_fib]
    obtain rfl | rfl : m = 0 ∨ m = 1 := by omega
    all_goals rfl

def fib : Value N :=
  (Value.cond (#0 ≤' .num 0) (.num 0) (.cond (#0 =' .num 1) (.num 1) (digit.call [#0 -' .num 2]))).provided
    (isZeckendorf N.toPlaces) (exactly fun e => Claim.fib (e 0)) ⟨_, rfl, fun h e => by
      simp [Claim.digit, Claim.fib, place_of_isZeckendorf h, digit_two_eq_fib]
      obtain h | h | h : (e 0).toNat = 0 ∨ (e 0).toNat = 1 ∨ (e 0).toNat = (e 0 - 2).toNat + 2 := by omega
      · rw [h, Fibnim.fib.eq_1]; omega
      · rw [h, Fibnim.fib.eq_2]; omega
      · rw [h]; omega⟩

theorem isqrt_square (a : Int) : Claim.isqrt (5 * a ^ 2) = Nat.sqrt (5 * a.natAbs ^ 2) := by
  have square : 5 * a ^ 2 = (5 * a.natAbs ^ 2 : Nat) := by
    rw [Int.natCast_mul, Nat.pow_two, Int.natAbs_mul_self]
    grind
  rw [Claim.isqrt, square, Int.toNat_natCast]

/-- The floor of the golden ratio times a natural number. -/
def golden : Value N :=
  (Value.cond (#0 ≤' .num 0) (.num 0) (shift.call [#0 -' .num 1] +' .num 1)).provided
    (isZeckendorf N.toPlaces) (exactly fun e => Fibnim.golden (e 0).toNat) ⟨_, rfl, fun h e => by
      have := golden_succ (e 0 - 1).toNat
      have same (x : Int) : Claim.shift N.place x = Fibnim.shift (times 2) x.toNat := by
        rw [place_of_isZeckendorf h]; rfl
      by_cases zero : e 0 ≤ 0
      · simp [zero, Int.toNat_of_nonpos zero]
      · rw [show (e 0 - 1).toNat + 1 = (e 0).toNat by omega] at this
        simp [zero, same, this]⟩

@[simp] theorem golden_pass : (golden : Value N).pass e K ↔ K (Fibnim.golden (e 0).toNat) := .rfl

def floor_phi : Value N := (Value.cond (.num 0 ≤' #0) golden (.num (-1) -' golden.call [neg])).as
  (exactly fun e => Claim.floor_phi (e 0)) ⟨_, rfl, fun e => by
    simp [Claim.floor_phi, isqrt_square, Fibnim.golden]
    split
    · rw [show (e 0).toNat = (e 0).natAbs by omega]; omega
    · rw [show (-e 0).toNat = (e 0).natAbs by omega]; omega⟩

/-- Half of a number and its root, where `square` is 5 times the square however it is spelt. -/
def halfRoot (square : Int → Int) (sum : Int → Int → Int)
    (spelt : ∀ x y, square x = 5 * x ^ 2 ∧ sum x y = x + y := by grind) : Value N :=
  (Value.cond (.num 0 ≤' #0) golden (golden.call [neg] +' #0)).as
    (exactly fun e => sum (e 0) (Claim.isqrt (square (e 0))) / 2) ⟨_, rfl, fun e => by
      simp [fun x => (spelt x 0).1, fun x y => (spelt x y).2, isqrt_square, Fibnim.golden]
      split
      · rw [show (e 0).toNat = (e 0).natAbs by omega]; omega
      · rw [show (-e 0).toNat = (e 0).natAbs by omega]; omega⟩

def root (square : Int → Int) (spelt : ∀ x, square x = 5 * x ^ 2 := by grind) : Value N :=
  (Value.given abs (golden.call [.num 2 *' #0] -' #0)).as (exactly fun e => Claim.isqrt (square (e 0)))
    ⟨_, rfl, fun e => by
      simp [abs, spelt, isqrt_square, show Claim.abs (e 0) = (e 0).natAbs by unfold Claim.abs; omega]
      generalize (e 0).natAbs = a
      rw [show (2 * (a : Int)).toNat = 2 * a by omega]
      have same (x : Nat) : a + x ≤ Fibnim.golden (2 * a) ↔ x ≤ Nat.sqrt (5 * a ^ 2) := by
        rw [le_golden_iff, le_sqrt_iff]; grind
      have := same (Nat.sqrt (5 * a ^ 2))
      have := same (Nat.sqrt (5 * a ^ 2) + 1)
      omega⟩

theorem square_nonneg (c : Nat) (x : Int) : 0 ≤ c * x ^ 2 := by
  rw [show x ^ 2 = x * x by grind, ← Int.natAbs_mul_self, ← Int.natCast_mul]
  exact Int.natCast_nonneg _

def isSquare (c : Nat) (square : Int → Int) (spelt : ∀ x, square x = c * x ^ 2 := by grind) : Pred N :=
  Pred.yes.as (fun e => 0 ≤ square (e 0)) (by simp [spelt, square_nonneg])

/-! ## The take-away game at a factor -/

theorem times_eq_div {c : Rat} (hc : 1 ≤ c) (t : Nat) : times c t = c.num.toNat * t / c.den := by
  have h : c * c.den = c.num.toNat := by
    rw [← Rat.intCast_natCast c.num.toNat, Int.toNat_of_nonneg (Rat.num_nonneg.2 (by grind))]
    have := Rat.mkRat_eq_div c.num c.den
    have : (c.den : Rat) ≠ 0 := by simp [c.den_nz]
    grind [Rat.mkRat_self]
  have same (n : Nat) : n ≤ times c t ↔ n ≤ c.num.toNat * t / c.den := by
    rw [le_times_iff hc, Nat.le_div_iff_mul_le c.den_pos, ← Rat.natCast_le_natCast, Rat.natCast_mul,
      Rat.natCast_mul, ← h, show c * c.den * t = c * t * c.den by grind, ← Rat.not_lt, ← Rat.not_lt,
      Rat.mul_lt_mul_right (Rat.natCast_pos.2 c.den_pos)]
  exact Nat.le_antisymm ((same _).1 (Nat.le_refl _)) ((same _).2 (Nat.le_refl _))

def reply (c : Rat) (hc : 1 ≤ c := by decide +kernel) : Value N :=
  (div.call [.num c.num.toNat *' .cond (.num 0 ≤' #0) #0 (.num 0), .num c.den]).as
    (exactly fun e => Claim.reply (times c) (e 0)) ⟨_, rfl, fun e => by
      simp [Claim.reply, times_eq_div hc]
      congr 2
      omega⟩

/-- The numeration is that of a regular rule. -/
structure Ruled (N : Numeration) (f : Nat → Nat) : Prop where
  regular : Regular f
  place : N.place = Fibnim.digit f

variable {f : Nat → Nat}

theorem Ruled.wins_iff (R : Ruled N f) (heap cap : Int) :
    Claim.wins f heap cap ↔ 1 ≤ heap ∧ Claim.smallest N.place heap ≤ cap := by
  rw [R.place]
  show Wins .. ↔ _ ∧ (Fibnim.smallest f heap.toNat : Int) ≤ _
  rcases Nat.eq_zero_or_pos heap.toNat with zero | positive
  · simp [zero, not_wins_zero]; omega
  · have := smallest_pos f positive
    rw [R.regular.wins_iff positive]; omega

def wins (R : Ruled N f) : Pred N := (.num 1 ≤' #0 ∧' smallest ≤' #1).as
  (fun e => Claim.wins f (e 0) (e 1)) fun _ => (R.wins_iff ..).symm

def opener_wins (R : Ruled N f) : Pred N := ((wins R).call [#0, #0 -' .num 1]).as
  (fun e => Claim.opener_wins f (e 0)) (by simp [wins, Claim.opener_wins, OpenerWins, Claim.wins])

def misere_wins (R : Ruled N f) : Pred N := (#0 ≤' .num 0 ∨' (wins R).call [#0 -' .num 1, #1]).as
  (fun e => Claim.misere_wins f (e 0) (e 1)) fun e => by
    rcases Nat.eq_zero_or_pos (e 0).toNat with zero | positive
    · rw [Claim.misere_wins, MisereWins]; simp [Int.toNat_eq_zero.1 zero]
    · simp [wins, Claim.misere_wins, Claim.wins, misereWins_iff positive]; omega

def least_win (R : Ruled N f) : Value N := smallest.as (exactly fun e => Claim.least_win f (e 0))
  ⟨_, rfl, fun e => by
    have natural : 0 ≤ Claim.smallest N.place (e 0) := Int.natCast_nonneg _
    have zero (h : e 0 < 1) : Claim.smallest N.place (e 0) = 0 := by
      simp [Claim.smallest, show (e 0).toNat = 0 by omega]
    show Claim.smallest N.place (e 0) = _
    simp only [Claim.least_win, R.wins_iff]
    unfold Claim.minimum
    generalize Claim.smallest N.place (e 0) = least at *
    split
    next h =>
      have := h.choose_spec
      exact Int.le_antisymm this.1.2.2 (this.2 _ ⟨natural, this.1.2.1, Int.le_refl _⟩)
    next h => exact zero (Int.not_le.1 fun some => h ⟨least, by grind⟩)⟩

end Op

/-! ## Guesses -/

theorem _root_.Fibnim.Solves.recursion_iff {size : Nat} {body : (Position → Prop) → Curried Prop size}
    {guess : Position → Prop} (h : Solves size False body Iff guess) (p : Position) :
    recursion size False body p ↔ if Natural size p then guess p else False :=
  iff_of_eq (h.recursion_eq propext p)

def Table.relation (T : Table) (N : Numeration) (p : Position) : Prop := T.Accepts N (p.map Int.toNat)

def Table.pred (T : Table) (size : Nat) : Pred N := .machine (.table size T) size

/-- Track 0 has the value. -/
noncomputable def Table.function (T : Table) (N : Numeration) (p : Position) : Nat :=
  epsilon fun v => T.Accepts N (v :: p.map Int.toNat)

def Table.IsFunction (T : Table) (N : Numeration) (size : Nat) : Prop := Every size fun p =>
  (∃ v, 0 ≤ v ∧ T.relation N (v :: p)) ∧
    ∀ v, 0 ≤ v → ∀ w, 0 ≤ w → w < v → ¬ (T.relation N (v :: p) ∧ T.relation N (w :: p))

def Table.IsFunction.value {T : Table} {size : Nat} (h : T.IsFunction N size) : Value N :=
  .the (.num 0 ≤' #0 ∧' T.pred (size + 1)) (exactly fun e => T.function N (arguments size e))
    ⟨_, rfl, fun e x => by
      have natural : Natural size (arguments size fun i => ((e i).toNat : Int)) := by
        clear h
        induction size generalizing e with
        | zero => trivial
        | succ size ih => exact ⟨Int.natCast_nonneg _, ih _⟩
      obtain ⟨⟨v, _, some⟩, unique⟩ := Every.at h natural
      simp only [relation, List.map_cons, map_arguments, Int.toNat_natCast] at some unique
      have chosen := epsilon_spec (p := fun v => T.Accepts N (v :: arguments size fun i => (e i).toNat)) ⟨_, some⟩
      show 0 ≤ x ∧ T.Accepts N (x.toNat :: (arguments size e).map Int.toNat) ↔ _
      simp only [function, map_arguments]
      generalize epsilon (α := Nat) _ = w at chosen ⊢
      refine ⟨fun ⟨natural, found⟩ => ?_, fun same => same ▸ ⟨Int.natCast_nonneg _, chosen⟩⟩
      have one := mt (unique x natural w (by omega)) (not_not.2 ⟨found, chosen⟩)
      have other := mt (unique w (by omega) x natural) (not_not.2 ⟨chosen, found⟩)
      omega⟩

def _root_.Fibnim.Periodic.term (T : Periodic) (positive : 0 < T.period := by decide) : Value N :=
  let members (r : Nat) := unionBelow (n := T.start + T.period) fun i => single (entry T.width T.values i == r) i
  let planned : Value N := .given track <| .small (2 ^ T.width)
    (fun r => force (members r) fun set => bif set == 0 then .no else .atom (.periodic T.start T.period set) 1)
    (exactly fun e => T.value (e 0).toNat) ⟨_, rfl, fun e => ⟨Int.natCast_nonneg _,
      Int.ofNat_lt.2 (entry_lt ..), fun r _ => by
        have small : fold T.start T.period (e 0).toNat < T.start + T.period := by
          have := Nat.mod_lt ((e 0).toNat - T.start) positive
          unfold fold; split <;> omega
        have bit : (members r).testBit (fold T.start T.period (e 0).toNat) ↔ (r : Int) = T.value (e 0).toNat := by
          simp only [members, testBit_unionBelow, testBit_single, Periodic.value]; grind
        rw [force_eq, ← bit]
        cases empty : members r == 0
        · rfl
        · simp [eq_of_beq empty]⟩⟩
  planned.atConstant 0 (fun c => .num (T.value c.toNat)) fun _ _ => .rfl

end Fibnim.Automata
