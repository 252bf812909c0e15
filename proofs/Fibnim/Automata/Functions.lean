import Fibnim.Automata.Arithmetic

/-! # The functions of numerals and of bits, in terms of the machines -/

namespace Fibnim.Automata

open Classical Op

variable {N : Numeration} {e : Env} {K : Int → Prop}

/-- `p`, with its first so many variables on tracks of their own. -/
def Pred.onTracks (p : Pred N) : Nat → Pred N
  | 0 => p
  | i + 1 => .given (track.rename fun _ => i) ((p.onTracks i).rename fun j =>
    bif j == i then 0 else j + 1)

theorem Pred.onTracks_holds (p : Pred N) (size : Nat) :
    (p.onTracks size).holds e ↔ p.holds fun j => if j < size then (e j).toNat else e j := by
  induction size generalizing e with
  | zero => rfl
  | succ i ih =>
    refine ih.trans (iff_of_eq (congrArg p.holds (funext fun j => ?_)))
    by_cases here : j = i <;> simp [Bool.cond_eq_ite, here] <;> grind

def Pred.machine (a : Atom) (size : Nat) : Pred N :=
  ((atom a size).onTracks size).as (fun e => a.holds N ((arguments size e).map Int.toNat)) fun e =>
    by
    have same (size : Nat) (x y : Nat → Nat) (h : ∀ i, i < size → x i = y i) :
        arguments size x = arguments size y := by
      induction size generalizing x y with
      | zero => rfl
      | succ size ih =>
        rw [arguments, arguments, h 0 (by omega), ih _ _ fun i _ => h (i + 1) (by omega)]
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
    (same : ∃ f : Nat → Nat, pass = exactly (fun e => f (e 0).toNat) ∧
      ∀ x y, a.holds N [x, y] ↔ f x = y) : Value N :=
  .the (.num 0 ≤' #0 ∧' (Pred.machine a 2).call [#1, #0]) pass <| same.elim fun f h =>
    ⟨_, h.1, by simp [h.2]; omega⟩

def smallest : Value N :=
  ofGraph .smallest (exactly fun e => Claim.smallest N.place (e 0)) ⟨N.smallest, rfl, fun _ _ =>
    .rfl⟩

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
      exact later 0 _ e rfl
        (by simp [Forms.eval, Form.of_variable found, Claim.index, Numeration.index])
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
    (fun c => (digit.call [#1]).provided (0 ≤ c && N.isBase c.toNat) (exactly fun e =>
      Claim.power c (e 1))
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
      (.cond (.num 0 ≤' #1) (flip (naturalXor.call [flip #0, #1]))
        (naturalXor.call [flip #0, flip #1])))
    (exactly fun e => Claim.xor (e 0) (e 1)) ⟨_, rfl, fun e => by
      have flipped (n : Nat) : (-1 - Int.negSucc n).toNat = n := by omega
      simp +zetaDelta [naturalXor]
      cases e 0 <;> cases e 1 <;> simp [Claim.xor, flipped] <;> omega⟩

def halved (sum : Value N) : Value N := div.call [sum, .num 2]

def bit_and : Value N := halved (#0 +' #1 -' xor)
def bit_or : Value N := halved (#0 +' #1 +' xor)

end Op

end Fibnim.Automata
