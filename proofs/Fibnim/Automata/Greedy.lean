import Fibnim.Automata.Reader
import Fibnim.Digits

/-! # A greedy numeral, one figure at a time -/

namespace Fibnim.Automata.Numeration

variable (N : Numeration) {L x t : Nat}

def index (x : Nat) : Nat := topIndex N.place x
def smallest (x : Nat) : Nat := (greedy N.place x).getLast?.getD 0
def largest (x : Nat) : Nat := (greedy N.place x).headD 0
def shift (x : Nat) : Nat := ((greedy N.place x).map fun term => N.place (N.index term + 1)).sum
def IsTail (t x : Nat) : Prop := ∃ i, ((greedy N.place x).drop i).sum = t

theorem lt_place_index (x : Nat) : x < N.place (N.index x + 1) := by
  rcases Nat.lt_or_eq_of_le (show N.index x ≤ x from least_le _ _) with h | h
  · exact of_decide_eq_true (least_spec h)
  · have := N.lt_place (N.index x + 1); omega

theorem index_le (h : x < N.place (L + 1)) : N.index x ≤ L :=
  Nat.not_lt.1 fun lt => by simpa [h] using not_of_lt_least lt

theorem index_eq (low : N.place L ≤ x) (high : x < N.place (L + 1)) : N.index x = L := by
  have := N.index_le high
  have := N.lt_place_index x
  have := @N.place_le L (N.index x + 1)
  omega

@[simp] theorem index_place : N.index (N.place L) = L :=
  N.index_eq (Nat.le_refl _) (N.place_succ L).1

@[simp] theorem greedy_zero : greedy N.place 0 = [] := by rw [greedy, if_neg (by omega)]

theorem greedy_figure (h : x < N.place (L + 1)) : greedy N.place x =
    List.replicate (x / N.place L) (N.place L) ++ greedy N.place (x % N.place L) := by
  induction x using Nat.strongRecOn with | _ x ih
  have pos := N.place_pos L
  rcases Nat.lt_or_ge x (N.place L) with small | large
  · simp [Nat.div_eq_of_lt small, Nat.mod_eq_of_lt small]
  rw [greedy, show topIndex N.place x = L from N.index_eq large h, if_pos ⟨pos, large⟩,
    ih _ (by omega) (by omega), Nat.div_eq_sub_div pos large, Nat.mod_eq_sub_mod large]
  rfl

/-- Induction on the length of a numeral. -/
theorem by_figures {motive : Nat → Prop} (zero : motive 0)
    (more : ∀ L x, x < N.place (L + 1) → motive (x % N.place L) → motive x) (x : Nat) :
    motive x := by
  suffices ∀ L x, x < N.place L → motive x from this x x (N.lt_place x)
  intro L
  induction L with
  | zero => simpa [N.place_zero]
  | succ L ih => exact fun x h => more L x h (ih _ (Nat.mod_lt _ (N.place_pos L)))

@[simp] theorem sum_greedy (x : Nat) : (greedy N.place x).sum = x := by
  induction x using N.by_figures with
  | zero => simp
  | more L x h ih => simp [N.greedy_figure h, ih, Nat.div_add_mod']

theorem of_mem_greedy (h : t ∈ greedy N.place x) : t ≤ x ∧ ∃ k, N.place k = t := by
  induction x using N.by_figures with
  | zero => simp at h
  | more L x hx ih =>
    rw [N.greedy_figure hx, List.mem_append, List.mem_replicate] at h
    rcases h with ⟨some, rfl⟩ | h
    · exact ⟨by simp at some; omega, L, rfl⟩
    · exact ⟨Nat.le_trans (ih h).1 (Nat.mod_le ..), (ih h).2⟩

@[simp] theorem greedy_place : greedy N.place (N.place L) = [N.place L] := by
  simp [N.greedy_figure (N.place_succ L).1, Nat.div_self (N.place_pos L)]

theorem greedy_eq_nil : greedy N.place x = [] ↔ x = 0 :=
  ⟨fun h => by simpa [h] using (N.sum_greedy x).symm, fun h => by simp [h]⟩

theorem smallest_le (x : Nat) : N.smallest x ≤ x := by
  unfold smallest
  cases h : (greedy N.place x).getLast? with
  | none => simp
  | some t => exact (N.of_mem_greedy (List.mem_of_getLast? h)).1

theorem largest_le (x : Nat) : N.largest x ≤ x := by
  unfold largest
  cases h : greedy N.place x with
  | nil => simp
  | cons t _ => exact (N.of_mem_greedy (by simp [h])).1

theorem isTail_le : N.IsTail t x → t ≤ x := fun ⟨i, h⟩ => by
  have := congrArg List.sum (List.take_append_drop i (greedy N.place x))
  rw [List.sum_append, sum_greedy] at this
  omega

theorem smallest_figure (h : x < N.place (L + 1)) : N.smallest x =
    if x % N.place L = 0 ∧ x / N.place L ≠ 0 then N.place L else N.smallest (x % N.place L) := by
  have := N.greedy_eq_nil (x := x % N.place L)
  simp only [smallest, N.greedy_figure h, List.getLast?_append, List.getLast?_replicate]
  cases found : (greedy N.place (x % N.place L)).getLast? <;> grind [List.getLast?_eq_none_iff]

theorem largest_figure (h : x < N.place (L + 1)) :
    N.largest x = if x / N.place L = 0 then N.largest (x % N.place L) else N.place L := by
  rw [largest, N.greedy_figure h]
  cases x / N.place L <;> rfl

theorem isTail_figure (h : x < N.place (L + 1)) : N.IsTail t x ↔
    N.IsTail t (x % N.place L) ∨ ∃ b, b ≤ x / N.place L ∧ t = x % N.place L + N.place L * b := by
  rw [IsTail, N.greedy_figure h]
  induction x / N.place L with
  | zero => exact ⟨.inl, fun h => h.elim id fun ⟨b, _, _⟩ => ⟨0, by simp_all⟩⟩
  | succ a ih =>
    rw [← Nat.or_exists_add_one]
    simp only [List.replicate_succ, List.cons_append, List.drop_succ_cons, ih, List.drop_zero,
      List.sum_cons, List.sum_append, sum_greedy, List.sum_replicate_nat]
    simp only [← Nat.lt_succ_iff, Nat.exists_lt_succ_right (n := a + 1)]
    have : N.place L + (a * N.place L + x % N.place L) = x % N.place L + N.place L * (a + 1) := by
      grind
    rw [this, eq_comm, or_comm, or_assoc]

theorem shift_figure (h : x < N.place (L + 1)) :
    N.shift x = x / N.place L * N.place (L + 1) + N.shift (x % N.place L) := by
  simp [shift, N.greedy_figure h]

theorem shift_le (x : Nat) : N.shift x ≤ N.radix * x := by
  induction x using N.by_figures with
  | zero => simp [shift]
  | more L x h ih =>
    have := Nat.mul_le_mul_left (x / N.place L) (N.place_succ L).2
    have := congrArg (N.radix * ·) (Nat.div_add_mod' x (N.place L))
    rw [N.shift_figure h]
    grind

end Fibnim.Automata.Numeration
