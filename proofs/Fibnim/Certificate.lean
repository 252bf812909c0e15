import Fibnim.Stability

/-!
# Checking one factor's certificate

`check` looks at the digits up to the end of the window, and `certified_of_check` turns its answer
into facts about all of them. The plain definition of `digit` is too slow for the kernel, so
`rowsFrom` keeps the last lag's worth of digits in a queue; `rowsFrom_eq` shows that it agrees.
-/

namespace Fibnim

variable {c low high : Rat} {n t lag start : Nat}

theorem mul_den_eq_num (hc : 1 ≤ c) : c * c.den = c.num.toNat := by
  have hnum : 0 ≤ c.num := Rat.num_nonneg.2 (by grind)
  rw [← Rat.intCast_natCast c.num.toNat, Int.toNat_of_nonneg hnum]
  have := Rat.mkRat_eq_div c.num c.den
  have : (0 : Rat) < c.den := Rat.natCast_pos.2 c.den_pos
  grind [Rat.mkRat_self]

theorem le_mul_iff_cross (hc : 1 ≤ c) : (n : Rat) ≤ c * t ↔ c.den * n ≤ c.num.toNat * t := by
  rw [← Rat.natCast_le_natCast, Rat.natCast_mul, Rat.natCast_mul, ← mul_den_eq_num hc,
    Rat.mul_comm c c.den, Rat.mul_assoc, ← Rat.not_lt, ← Rat.not_lt,
    Rat.mul_lt_mul_left (Rat.natCast_pos.2 c.den_pos)]

theorem mul_le_iff_cross (hc : 1 ≤ c) : c * t ≤ (n : Rat) ↔ c.num.toNat * t ≤ c.den * n := by
  rw [← Rat.natCast_le_natCast, Rat.natCast_mul, Rat.natCast_mul, ← mul_den_eq_num hc,
    Rat.mul_comm c c.den, Rat.mul_assoc, ← Rat.not_lt, ← Rat.not_lt,
    Rat.mul_lt_mul_left (Rat.natCast_pos.2 c.den_pos)]

/-- What the check needs to know about one index. -/
structure Row where
  (index lag below base top : Nat)

def row (f : Nat → Nat) (k : Nat) : Row :=
  ⟨k, lagAt f k, below f k, digit f (reach f k), digit f k⟩

/-- `next n`, but the kernel, which is lazy, has to evaluate `n` first. -/
def force {α : Type} (n : Nat) (next : Nat → α) : α :=
  match n with
  | 0 => next 0
  | n + 1 => next n.succ

@[simp] theorem force_eq {α : Type} (n : Nat) (next : Nat → α) : force n next = next n := by
  cases n <;> rfl

/-- So many rows for the factor `p / q`. The digits after `base`, up to `top`, wait in the queue
`front ++ back.reverse`. -/
def rowsFrom (p q : Nat) : (count k lag below base top : Nat) → (front back : List Nat) → List Row
  | 0, _, _, _, _, _, _, _ => []
  | count + 1, k, lag, below, base, top, front, back =>
    ⟨k, lag, below, base, top⟩ :: force (k + 1) fun k => force (top + base) fun top =>
      bif Nat.ble (q * top) (p * base) then
        force (lag + 1) fun lag => rowsFrom p q count k lag below base top front (top :: back)
      else match front with
        | next :: front => rowsFrom p q count k lag base next top front (top :: back)
        | [] => match (top :: back).reverse with
          | next :: front => rowsFrom p q count k lag base next top front []
          | [] => []

theorem rowsFrom_eq (hc : 1 ≤ c) (count k : Nat) (front back : List Nat)
    (hqueue : front ++ back.reverse =
      (List.range' (reach (times c) k + 1) (k - reach (times c) k)).map (digit (times c))) :
    rowsFrom c.num.toNat c.den count k (lagAt (times c) k) (below (times c) k)
      (digit (times c) (reach (times c) k)) (digit (times c) k) front back =
      (List.range' k count).map (row (times c)) := by
  induction count generalizing k front back with
  | zero => rfl
  | succ count ih =>
    have hf := regular_times hc
    have hle := reach_le (times c) k
    have hmono := hf.reach_mono (Nat.le_add_right k 1)
    have hstep := reach_succ_le hc k
    have htest := hf.lt_reach_iff (i := reach (times c) k) (k := k + 1)
    rw [← Nat.not_le (b := times c _), le_times_iff hc, le_mul_iff_cross hc] at htest
    have hpushed : front ++ (digit (times c) (k + 1) :: back).reverse = List.map (digit (times c))
        (List.range' (reach (times c) k + 1) (k - reach (times c) k + 1)) := by
      rw [List.reverse_cons, ← List.append_assoc, hqueue, List.range'_1_concat, List.map_append,
        show reach (times c) k + 1 + (k - reach (times c) k) = k + 1 by omega]
      rfl
    have ih := ih (k + 1)
    unfold rowsFrom
    simp only [force_eq, ← digit_succ, Bool.cond_eq_ite, Nat.ble_eq]
    rw [List.range'_succ, List.map_cons]
    congr 1
    by_cases hstay : reach (times c) (k + 1) = reach (times c) k
    · rw [if_pos (by omega), ← ih front _ (by rw [hpushed, hstay, Nat.sub_add_comm hle])]
      simp only [lagAt, below, hstay, Nat.sub_add_comm (Nat.le_add_right_of_le hle)]
    have hmove : reach (times c) (k + 1) = reach (times c) k + 1 := by omega
    have hlag : lagAt (times c) (k + 1) = lagAt (times c) k := by simp [lagAt, hmove]
    have hbelow : below (times c) (k + 1) = digit (times c) (reach (times c) k) := by
      simp [below, hmove]
    rw [hlag, hbelow, hmove, Nat.add_sub_add_right] at ih
    rw [List.range'_succ, List.map_cons] at hpushed
    rw [if_neg (by omega)]
    cases front with
    | nil =>
      rw [List.nil_append] at hpushed
      rw [hpushed]
      exact ih _ _ (List.append_nil _)
    | cons next front =>
      obtain ⟨rfl, hrest⟩ := List.cons.inj hpushed
      exact ih _ _ hrest

/-- The rows of indices `0` to `count - 1`. -/
def rows (c : Rat) (count : Nat) : List Row :=
  force c.num.toNat fun p => force c.den fun q => rowsFrom p q count 0 1 0 1 1 [] []

theorem rows_eq (hc : 1 ≤ c) (count : Nat) :
    rows c count = (List.range count).map (row (times c)) := by
  rw [rows, force_eq, force_eq, List.range_eq_range']
  exact rowsFrom_eq hc count 0 [] [] rfl

/-- Up to the window's end, the lag is `lag` from the start on and not before, and the ratios of
digits stay outside the interval and touch both its ends. -/
def check (c : Rat) (lag start : Nat) (low high : Rat) : Bool :=
  let rows := rows c (start + lag)
  decide (1 ≤ start ∧ 1 ≤ low ∧ low ≤ c ∧ c < high) &&
    force low.num.toNat fun lowNum => force low.den fun lowDen =>
    force high.num.toNat fun highNum => force high.den fun highDen =>
    (rows.all fun r =>
      (Nat.ble start (r.index + 1) && Nat.beq r.lag lag ||
          Nat.blt (r.index + 1) start && Nat.blt r.lag lag) &&
        Nat.ble (lowDen * r.top) (lowNum * r.base) &&
        Nat.ble (highNum * r.below) (highDen * r.top)) &&
    (rows.any fun r => Nat.ble (lowNum * r.base) (lowDen * r.top)) &&
    (rows.any fun r => Nat.ble (highDen * r.top) (highNum * r.below))

theorem certified_of_check (h : check c lag start low high = true) :
    Certified c lag start low high := by
  simp only [check, force_eq, Bool.and_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨hstart, hlow, hlc, hch⟩, h⟩ := h
  have hc : 1 ≤ c := by grind
  have hhigh : 1 ≤ high := by grind
  simp only [rows_eq hc, List.all_map, List.any_map, List.all_eq_true, List.any_eq_true,
    List.mem_range, Function.comp, row, Bool.and_eq_true, Bool.or_eq_true, Nat.ble_eq, Nat.beq_eq,
    Nat.blt_eq, ← le_mul_iff_cross hlow, ← mul_le_iff_cross hlow,
    ← le_mul_iff_cross hhigh, ← mul_le_iff_cross hhigh] at h
  obtain ⟨⟨hall, i, hi, hlowMet⟩, j, hj, hhighMet⟩ := h
  obtain ⟨n, rfl⟩ : ∃ n, start = n + 1 := ⟨start - 1, by omega⟩
  have hlagAt k (hk : k < n + 1 + lag) := (hall k hk).1.1
  have hfinal k : n ≤ k → lagAt (times c) k = lag :=
    lagAt_eq_of_window hc (by have := hlagAt n; omega) (by have := hlagAt (n + lag); omega)
  have isLag : IsLag (times c) lag := ⟨n, hfinal⟩
  have isStart : IsStart (times c) lag (n + 1) :=
    ⟨n, rfl, hfinal n (Nat.le_refl n), fun k hk => by have := hlagAt k; omega⟩
  refine ⟨hlow, ⟨hlc, hch⟩, isLag, isStart, recurs_iff hc isLag isStart, fun other ho => ?_⟩
  rw [digit_eq_iff_window ho hfinal]
  constructor
  · exact fun h =>
      ⟨Rat.le_of_mul_le_mul_right (Rat.le_trans hlowMet (h i (by omega)).1)
          (Rat.natCast_pos.2 (digit_pos _ _)),
        Rat.lt_of_mul_lt_mul_right (Std.lt_of_lt_of_le (h j (by omega)).2 hhighMet)
          Rat.natCast_nonneg⟩
  · rintro ⟨hlo, hoh⟩ k hk
    obtain ⟨⟨-, hlowOk⟩, hhighOk⟩ := hall k (by omega)
    refine ⟨Rat.le_trans hlowOk (Rat.mul_le_mul_of_nonneg_right hlo Rat.natCast_nonneg), ?_⟩
    rcases Nat.eq_zero_or_pos (below (times c) k) with hzero | hpos
    · simpa [hzero, Rat.natCast_pos] using digit_pos (times c) k
    · exact Std.lt_of_lt_of_le (Rat.mul_lt_mul_of_pos_right hoh (Rat.natCast_pos.2 hpos)) hhighOk

theorem Certified.recurs {c low high : Rat} {lag start : Nat}
    (h : Certified c lag start low high) : Recurs (times c) lag start :=
  (h.recurs_iff start).2 (Nat.le_refl start)

end Fibnim
