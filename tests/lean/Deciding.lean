
/-! Appended to `Tie.lean`, so that Lean can run printed statements whose ranges are finite. -/

def upTo (low high : Int) : List Int := (List.range (high - low).toNat).map fun i : Nat => low + i

theorem mem_upTo {low high t : Int} : t ∈ upTo low high ↔ low ≤ t ∧ t < high := by
  simp only [upTo, List.mem_map, List.mem_range]
  exact ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨(t - low).toNat, by omega⟩⟩

section
variable (low high : Int) (P : Int → Prop) [DecidablePred P]

instance : Decidable (∀ t, low ≤ t → t < high → P t) :=
  decidable_of_iff ((upTo low high).all (P ·)) (by simp [mem_upTo])

instance : Decidable (∃ t, low ≤ t ∧ t < high ∧ P t) :=
  decidable_of_iff ((upTo low high).any (P ·)) (by simp [and_assoc, mem_upTo])

instance : Decidable (∀ t, low ≤ t → t ≤ high → P t) :=
  decidable_of_iff ((upTo low (high + 1)).all (P ·)) (by simp [mem_upTo, Int.lt_add_one_iff])

instance : Decidable (∃ t, low ≤ t ∧ t ≤ high ∧ P t) :=
  decidable_of_iff ((upTo low (high + 1)).any (P ·)) (by simp [and_assoc, mem_upTo, Int.lt_add_one_iff])
end

instance (f : Nat → Nat) (n q : Int) : Decidable (Claim.wins f n q) := decideWins ..
instance (f : Nat → Nat) (n q : Int) : Decidable (Claim.misere_wins f n q) := decideMisereWins ..
instance (f : Nat → Nat) (n : Int) : Decidable (Claim.opener_wins f n) := decideWins ..

instance (f : Nat → Nat) (n d : Int) : Decidable (Claim.has_term f n d) :=
  inferInstanceAs (Decidable (_ ∈ (_ : List Nat)))

instance (f : Nat → Nat) (n : Int) : Decidable (Claim.is_digit (Claim.places f) n) :=
  decidable_of_iff (b := IsDigit f n.toNat) (digit f (index f n.toNat) = n.toNat) ⟨fun h => ⟨_, h⟩, fun ⟨_, h⟩ => by simp [← h]⟩

instance (f : Nat → Nat) (t n : Int) : Decidable (Claim.is_tail (Claim.places f) t n) :=
  decidable_of_iff (b := 0 ≤ t ∧ IsTail f t.toNat n.toNat)
    (0 ≤ t ∧ ∃ i, i ≤ terms f n.toNat ∧ ((numeral f n.toNat).drop i).sum = t.toNat)
    (and_congr_right fun _ => ⟨fun ⟨i, _, h⟩ => ⟨i, h⟩, fun ⟨i, h⟩ =>
      ⟨min i (terms f n.toNat), Nat.min_le_right .., by rw [← h, terms, ← List.drop_eq_drop_min]⟩⟩)

