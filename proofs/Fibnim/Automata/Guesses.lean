import Fibnim.Automata.Functions
import Fibnim.Games.Periods

/-! # Guessed relations, functions and periods -/

namespace Fibnim.Automata

open Classical Op

variable {N : Numeration}

def Table.relation (T : Table) (N : Numeration) (p : Position) : Prop :=
  T.Accepts N (p.map Int.toNat)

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
      have chosen := epsilon_spec (p :=
        fun v => T.Accepts N (v :: arguments size fun i => (e i).toNat)) ⟨_, some⟩
      show 0 ≤ x ∧ T.Accepts N (x.toNat :: (arguments size e).map Int.toNat) ↔ _
      simp only [function, map_arguments]
      generalize epsilon (α := Nat) _ = w at chosen ⊢
      refine ⟨fun ⟨natural, found⟩ => ?_, fun same => same ▸ ⟨Int.natCast_nonneg _, chosen⟩⟩
      have one := mt (unique x natural w (by omega)) (not_not.2 ⟨found, chosen⟩)
      have other := mt (unique w (by omega) x natural) (not_not.2 ⟨chosen, found⟩)
      omega⟩

def _root_.Fibnim.Periodic.term (T : Periodic) (positive : 0 < T.period := by decide) : Value N :=
  let members (r : Nat) :=
    unionBelow (n := T.start + T.period) fun i => single (entry T.width T.values i == r) i
  let planned : Value N := .given track <| .small (2 ^ T.width)
    (fun r => force (members r) fun set =>
      bif set == 0 then .no else .atom (.periodic T.start T.period set) 1)
    (exactly fun e => T.value (e 0).toNat) ⟨_, rfl, fun e => ⟨Int.natCast_nonneg _,
      Int.ofNat_lt.2 (entry_lt ..), fun r _ => by
        have small : fold T.start T.period (e 0).toNat < T.start + T.period := by
          have := Nat.mod_lt ((e 0).toNat - T.start) positive
          unfold fold; split <;> omega
        have bit : (members r).testBit (fold T.start T.period (e 0).toNat) ↔ (r : Int) =
          T.value (e 0).toNat := by
          simp only [members, testBit_unionBelow, testBit_single, Periodic.value]; grind
        rw [force_eq, ← bit]
        cases empty : members r == 0
        · rfl
        · simp [eq_of_beq empty]⟩⟩
  planned.atConstant 0 (fun c => .num (T.value c.toNat)) fun _ _ => .rfl

end Fibnim.Automata
