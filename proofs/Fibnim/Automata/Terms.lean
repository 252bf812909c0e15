import Fibnim.Automata.Machine

/-!
# Small machines about a numeral's terms

Track 0 has the heap, and track 1 the other number. So letter 1 is a term of the heap alone, letter
2 of the other number alone, and letter 3 of both.
-/

namespace Fibnim.Automata

variable {f : Nat → Nat} {P : Env → Prop}

/-- A machine on two tracks, proved one letter at a time. `d` is the digit at the place read. -/
def twoTracks (N : Numeration f) (step : Nat → Nat → Nat) (accept : Nat → Bool)
    (wants : Nat → Nat → Nat → Prop) (stop : ∀ s, accept s = true ↔ wants s 0 0)
    (without : ∀ s d x y, x < d → y < d →
      (wants (step s 0) x y ↔ wants s x y) ∧ (wants (step s 2) x y ↔ wants s x (d + y)))
    (with_term : ∀ s d x y, x < d → y < d → numeral f (d + x) = d :: numeral f x →
      (wants (step s 1) x y ↔ wants s (d + x) y) ∧
        (wants (step s 3) x y ↔ wants s (d + x) (d + y))) :
    Construction N 2 fun e => wants 0 (e 0) (e 1) :=
  .ofNat ⟨0, step, accept⟩ <| Machine.decides _ (fun s _ e => wants s (e 0) (e 1))
    (fun _ _ => Iff.rfl) (stop := stop) fun L s e he => by
      have without := without s _ _ _ (rest_lt (he 0)) (rest_lt (he 1))
      have with_term := with_term s _ _ _ (rest_lt (he 0)) (rest_lt (he 1))
      have split : digit f L ≤ e 0 → _ := fun _ => @numeral_digit_add f L (e 0 - digit f L)
        (by have := he 0; have := digit_succ f L; omega)
      by_cases hx : digit f L ≤ e 0 <;> by_cases hy : digit f L ≤ e 1 <;>
        simp only [column, pack, bit, rest, hx, hy, Nat.zero_add, ↓reduceIte, Nat.add_sub_of_le,
          true_imp_iff] at without with_term split ⊢
      · exact (with_term split).2
      · exact (with_term split).1
      · exact without.2
      · exact without.1

/-- Row `s` lists where the four letters lead. Past the last row the machine is dead. -/
def moves (rows : List (List Nat)) (s c : Nat) : Nat := (rows.getD s []).getD c rows.length

theorem le_of_mem_numeral {n d : Nat} (h : d ∈ numeral f n) : d ≤ n := by
  induction n using greedy_induction f with
  | zero => simp at h
  | split k r hr ih => rw [numeral_digit_add hr] at h; grind

theorem isTail_le {n t : Nat} : IsTail f t n → t ≤ n := fun ⟨i, h⟩ => by
  have := congrArg List.sum (List.take_append_drop i (numeral f n))
  rw [List.sum_append, sum_numeral] at this
  omega

def smallestTerm (N : Numeration f) : Construction N 2 fun e => smallest f (e 0) = e 1 :=
  twoTracks N (moves [[0, 1, 3, 2], [1, 1, 3, 2], [2, 3, 3, 3]]) (fun s => s == 0 || s == 2)
    (fun | 0, x, y => smallest f x = y | 1, x, y => 0 < x ∧ smallest f x = y
         | 2, x, y => x = 0 ∧ y = 0 | _, _, _ => False)
    (by rintro (_ | _ | _ | _) <;> simp)
    (by
      intro s d x y _ _
      have := smallest_le f x
      rcases s with _ | _ | _ | _ <;> simp [moves] <;> omega)
    (by
      intro s d x y _ _ h
      have := smallest_le f x
      have : smallest f (d + x) = if x = 0 then d else smallest f x := by
        unfold smallest
        rw [h]
        split
        · simp [*]
        · simp [numeral_of_pos (show 0 < x by omega)]
      rcases s with _ | _ | _ | _ <;> simp [moves] <;> grind)

def largestTerm (N : Numeration f) : Construction N 2 fun e => (numeral f (e 0)).headD 0 = e 1 :=
  twoTracks N (moves [[0, 2, 2, 1], [1, 1, 2, 2]]) (· < 2)
    (fun | 0, x, y => (numeral f x).headD 0 = y | 1, _, y => y = 0 | _, _, _ => False)
    (by rintro (_ | _ | _) <;> simp)
    (by
      intro s d x y _ _
      have : (numeral f x).head?.getD 0 ≤ x := by
        cases h : numeral f x with
        | nil => simp
        | cons d _ => exact le_of_mem_numeral (f := f) (by simp [h])
      rcases s with _ | _ | _ <;> simp [moves] <;> omega)
    (by intro s d x y _ _ h; rcases s with _ | _ | _ <;> simp [moves, h] <;> omega)

def hasTerm (N : Numeration f) : Construction N 2 fun e => e 1 ∈ numeral f (e 0) :=
  twoTracks N (moves [[0, 0, 2, 1], [1, 1, 2, 2]]) (· == 1)
    (fun | 0, x, y => y ∈ numeral f x | 1, _, y => y = 0 | _, _, _ => False)
    (by rintro (_ | _ | _) <;> simp)
    (by
      intro s d x y _ _
      have := @le_of_mem_numeral f x (d + y)
      rcases s with _ | _ | _ <;> simp [moves] <;> grind)
    (by
      intro s d x y _ _ h
      have := @le_of_mem_numeral f x (d + y)
      rcases s with _ | _ | _ <;> simp [moves, h] <;> grind)

def tail (N : Numeration f) : Construction N 2 fun e => IsTail f (e 1) (e 0) :=
  twoTracks N (moves [[0, 0, 2, 1], [1, 2, 2, 1]]) (· < 2)
    (fun | 0, x, y => IsTail f y x | 1, x, y => x = y | _, _, _ => False)
    (by rintro (_ | _ | _) <;> simp [IsTail])
    (by
      intro s d x y _ _
      have := @isTail_le f x (d + y)
      rcases s with _ | _ | _ <;> simp [moves] <;> grind)
    (by
      intro s d x y _ _ h
      have := @isTail_le f x (d + y)
      have split (t : Nat) : IsTail f t (d + x) ↔ d + x = t ∨ IsTail f t x := by
        rw [IsTail, ← Nat.or_exists_add_one, h]
        simp [IsTail]
      rcases s with _ | _ | _ <;> simp [moves, split] <;> grind)

/-- State 0 is before the largest term, and state `j + 1` is `j` places after it, modulo `m`. -/
def indexModulo (N : Numeration f) (m r : Nat) : Construction N 1 fun e => index f (e 0) % m = r :=
  .ofNat ⟨0, fun | 0, c => c | j + 1, _ => (j + 1) % m + 1, fun s => (s - 1) % m == r⟩ <|
    Machine.decides _ (fun | 0, _, e => index f (e 0) % m = r | j + 1, L, _ => (j + L) % m = r)
      (fun _ _ => Iff.rfl)
      (by
        rintro L (_ | j) e he
        · by_cases h : digit f L ≤ e 0
          · have := @index_digit_add f L (e 0 - digit f L)
              (by have := he 0; have := digit_succ f L; omega)
            rw [Nat.add_sub_of_le h] at this
            simp [column, pack, bit, h, this]
          · simp [column, pack, bit, rest, h]
        · simp [Nat.add_assoc, Nat.add_comm 1])
      (by rintro (_ | j) <;> simp [index, least])

end Fibnim.Automata
