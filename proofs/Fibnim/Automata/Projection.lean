import Fibnim.Automata.Checker

/-!
# The existential quantifier

The subset construction guesses the numeral on track 0. A member of a subset is a state of the
automaton together with a state of the numeration, and a subset is the bits of one number. A
member's images under all letters lie side by side in one row, so one `or` of rows moves a subset
by every letter at once.
-/

namespace Fibnim.Automata

variable {f : Nat → Nat} {k : Nat} {N : Numeration f} {P : Env → Prop}

noncomputable section

def unionBelow (g : Nat → Nat) (n : Nat) : Nat := Nat.rec 0 (fun i others => Nat.lor (g i) others) n

theorem testBit_unionBelow {g : Nat → Nat} {n j : Nat} :
    (unionBelow g n).testBit j ↔ ∃ i, i < n ∧ (g i).testBit j := by
  induction n with
  | zero => simp [show unionBelow g 0 = 0 from rfl]
  | succ n ih =>
    show (g n ||| unionBelow g n).testBit j ↔ _
    rw [Nat.testBit_or, Bool.or_eq_true, ih, Nat.exists_lt_succ_right, or_comm]

/-- The union of `g (base + i)` over the members `i` of a set. Halving lets the kernel remember the
unions of the parts that many sets share. -/
def unionOver (g : Nat → Nat) (depth : Nat) : Nat → Nat → Nat :=
  Nat.rec (fun base set => Nat.rec 0 (fun _ _ => g base) (Nat.mod set 2))
    (fun d half base set => Nat.lor
      (Nat.rec 0 (fun low _ => half base (Nat.succ low)) (Nat.mod set (Nat.pow 2 (Nat.pow 2 d))))
      (Nat.rec 0 (fun high _ => force (Nat.add base (Nat.pow 2 d)) (half · (Nat.succ high)))
        (Nat.shiftRight set (Nat.pow 2 d))))
    depth

theorem testBit_unionOver {g : Nat → Nat} {depth base set j : Nat} :
    (unionOver g depth base set).testBit j ↔
      ∃ i, i < 2 ^ depth ∧ set.testBit i ∧ (g (base + i)).testBit j := by
  induction depth generalizing base set with
  | zero =>
    show (Nat.rec 0 (fun _ _ => g base) (set % 2) : Nat).testBit j ↔ _
    rcases Nat.mod_two_eq_zero_or_one set with h | h <;> rw [h]
    · show Nat.testBit 0 j ↔ _
      simp [h]
    · show (g base).testBit j ↔ _
      simp [h]
  | succ d ih =>
    have skip (base set : Nat) :
        (Nat.rec 0 (fun s _ => unionOver g d base (s + 1)) set : Nat).testBit j ↔
          ∃ i, i < 2 ^ d ∧ set.testBit i ∧ (g (base + i)).testBit j := by
      cases set with
      | zero => show Nat.testBit 0 j ↔ _; simp
      | succ s => exact ih
    refine (Nat.testBit_or .. ▸ Bool.or_eq_true .. ▸
      or_congr (skip base (set % 2 ^ 2 ^ d)) (skip (base + 2 ^ d) (set >>> 2 ^ d)) :
        (_ ||| _ : Nat).testBit j ↔ _).trans ?_
    simp only [Nat.testBit_mod_two_pow, Nat.testBit_shiftRight, Bool.and_eq_true, Nat.add_assoc]
    constructor
    · rintro (⟨i, hi, h, hg⟩ | ⟨i, hi, h⟩)
      · exact ⟨i, by omega, h.2, hg⟩
      · exact ⟨2 ^ d + i, by omega, h⟩
    · rintro ⟨i, hi, h, hg⟩
      by_cases low : i < 2 ^ d
      · exact .inl ⟨i, low, ⟨by simpa, h⟩, hg⟩
      · exact .inr ⟨i - 2 ^ d, by omega, by rw [Nat.add_sub_of_le (by omega)]; exact ⟨h, hg⟩⟩

def single (test : Bool) (i : Nat) : Nat := Bool.rec 0 (Nat.pow 2 i) test

theorem testBit_single {test : Bool} {i j : Nat} : (single test i).testBit j ↔ test ∧ i = j := by
  cases test <;> simp [single, Nat.testBit_two_pow]

namespace Automaton

variable (A : Automaton N (k + 1) P)

def width : Nat := N.states * A.size

/-- Where the member `i` goes on a letter whose lowest bit is the guess. -/
def target (i c : Nat) : Nat :=
  Nat.add (N.next (Nat.mod i N.states) (Nat.mod c 2))
    (Nat.mul N.states (force (Nat.div i N.states) fun q => A.step q c))

def row (i : Nat) : Nat := force i fun i => unionBelow (n := 2 ^ (k + 1)) fun c =>
  single (force (Nat.mod i N.states) fun v => force (Nat.mod c 2) fun b =>
    Nat.blt (N.next v b) N.states) (Nat.add (A.target i c) (Nat.mul A.width (Nat.div c 2)))

def image (set c : Nat) : Nat :=
  Nat.mod (Nat.shiftRight (unionOver A.row (A.width.log2 + 1) 0 set) (Nat.mul A.width c))
    (Nat.pow 2 A.width)

def accepting : Nat := unionBelow (fun i => single (A.accept (i / N.states)) i) A.width

/-- The subset after so many leading zeros. -/
def padded : Nat → Nat
  | 0 => 2 ^ (N.states * A.start)
  | n + 1 => force (padded n) (A.image · 0)

def subsets (zeros : Nat) : Machine Nat :=
  ⟨A.padded zeros, A.image, fun set => Nat.blt 0 (Nat.land set A.accepting)⟩

theorem target_eq (i c : Nat) :
    A.target i c = N.next (i % N.states) (c % 2) + N.states * A.step (i / N.states) c := rfl

theorem add_mul_div_mod {a b n : Nat} (h : a < n) : (a + n * b) / n = b ∧ (a + n * b) % n = a :=
  (Nat.div_mod_unique (by omega)).2 ⟨rfl, h⟩

theorem target_lt {i c : Nat} (h : N.next (i % N.states) (c % 2) < N.states) :
    A.target i c < A.width :=
  Nat.lt_mul_of_div_lt ((add_mul_div_mod h).1.symm ▸ A.step_lt _ c : A.target i c / _ < _)
    N.states_pos |> (Nat.mul_comm .. ▸ · : _ → _ < N.states * A.size)

theorem testBit_image {set c j : Nat} (hset : ∀ i, set.testBit i → i < A.width) (hc : c < 2 ^ k) :
    (A.image set c).testBit j ↔ ∃ i b, set.testBit i ∧ b < 2 ∧
      N.next (i % N.states) b < N.states ∧ A.target i (b + 2 * c) = j := by
  have row (i n : Nat) : (A.row i).testBit n ↔ ∃ c, c < 2 ^ (k + 1) ∧
      N.next (i % N.states) (c % 2) < N.states ∧ A.target i c + A.width * (c / 2) = n := by
    simp only [row, force_eq, testBit_unionBelow, testBit_single, Nat.blt_eq]
    rfl
  show ((unionOver _ _ 0 set >>> (A.width * c)) % 2 ^ A.width).testBit j ↔ _
  simp only [Nat.testBit_mod_two_pow, Nat.testBit_shiftRight, Bool.and_eq_true, decide_eq_true_eq,
    testBit_unionOver, row, Nat.zero_add]
  constructor
  · rintro ⟨hj, i, -, hi, c', -, live, h⟩
    have one := add_mul_div_mod (b := c' / 2) (A.target_lt live)
    have other := add_mul_div_mod (b := c) hj
    rw [h, Nat.add_comm] at one
    exact ⟨i, c' % 2, hi, by omega, live, by rw [show c' % 2 + 2 * c = c' by omega]; omega⟩
  · rintro ⟨i, b, hi, hb, live, rfl⟩
    rw [← show (b + 2 * c) % 2 = b by omega] at live
    exact ⟨A.target_lt live, i, Nat.lt_trans (hset i hi) Nat.lt_log2_self, hi, b + 2 * c, by omega,
      live, by rw [show (b + 2 * c) / 2 = c by omega, Nat.add_comm]⟩

theorem image_lt (set c i : Nat) (h : (A.image set c).testBit i) : i < A.width := by
  change (_ % 2 ^ A.width).testBit i at h
  simp_all

theorem run_cons (L q r : Nat) (e : Env) : A.run f (k + 1) (L + 1) q (cons r e) =
    A.run f (k + 1) L (A.step q (bit (digit f L) r + 2 * column k (digit f L) e))
      (cons (rest (digit f L) r) fun i => rest (digit f L) (e i)) :=
  congrArg (A.run f (k + 1) L _) (funext fun | 0 | _ + 1 => rfl)

theorem run_subsets (zeros L set : Nat) (e : Env) (hset : ∀ i, set.testBit i → i < A.width) :
    (A.subsets zeros).run f k L set e ↔ ∃ i r, set.testBit i ∧ r < N.room (i % N.states) L ∧
      A.run f (k + 1) L (i / N.states) (cons r e) := by
  have hv (i : Nat) := Nat.mod_lt i N.states_pos
  induction L generalizing set e with
  | zero =>
    have nonempty (n : Nat) : 0 < n ↔ ∃ i, n.testBit i :=
      ⟨fun h => Nat.exists_testBit_of_ne_zero (by omega), fun ⟨_, h⟩ => by cases n <;> simp_all⟩
    show Nat.blt 0 (set &&& A.accepting) ↔ _
    simp only [Nat.blt_eq, nonempty, Nat.testBit_and, Bool.and_eq_true, accepting, Machine.run,
      testBit_unionBelow, testBit_single, N.room_zero _ (hv _)]
    exact ⟨fun ⟨i, hi, _, _, h, same⟩ => ⟨i, 0, hi, by omega, same ▸ h⟩,
      fun ⟨i, _, hi, _, h⟩ => ⟨i, hi, i, hset i hi, h, rfl⟩⟩
  | succ L ih =>
    refine (ih (A.image set _) _ (A.image_lt _ _)).trans ?_
    simp only [A.testBit_image hset (column_lt ..), run_cons, N.split _ _ _ (hv _)]
    have parts {i b : Nat} (hb : b < 2) (live : N.next (i % N.states) b < N.states) (c : Nat) :
        A.target i (b + 2 * c) / N.states = A.step (i / N.states) (b + 2 * c) ∧
          A.target i (b + 2 * c) % N.states = N.next (i % N.states) b := by
      rw [target_eq, show (b + 2 * c) % 2 = b by omega]
      exact add_mul_div_mod live
    constructor
    · rintro ⟨_, r, ⟨i, b, hi, hb, live, rfl⟩, hr, h⟩
      rw [(parts hb live _).1] at h
      rw [(parts hb live _).2] at hr
      obtain ⟨x, rfl, rfl⟩ : ∃ x, bit (digit f L) x = b ∧ rest (digit f L) x = r := by
        obtain rfl | rfl : b = 0 ∨ b = 1 := by omega
        · have := Nat.not_le.2 (Nat.lt_of_lt_of_le hr (N.room_le _ L (hv i)))
          exact ⟨r, if_neg this, if_neg this⟩
        · exact ⟨digit f L + r, by simp [bit, rest]⟩
      exact ⟨i, x, hi, hr, h⟩
    · rintro ⟨i, r, hi, hr, h⟩
      have live := N.live _ _ (Nat.zero_lt_of_lt hr)
      have := parts (bit_lt ..) live (column k (digit f L) e)
      exact ⟨_, _, ⟨i, _, hi, bit_lt .., live, rfl⟩, this.2.symm ▸ hr, this.1.symm ▸ h⟩

theorem run_padded (zeros n L : Nat) (e : Env) (he : ∀ i, e i < digit f L) :
    (A.subsets zeros).run f k L (A.padded n) e ↔ ∃ r, r < digit f (L + n) ∧ P (cons r e) := by
  induction n generalizing L with
  | zero =>
    have start := add_mul_div_mod (b := A.start) N.states_pos
    rw [Nat.zero_add] at start
    rw [padded, A.run_subsets _ _ _ _ fun i h => by
      rw [Nat.testBit_two_pow, decide_eq_true_eq] at h
      exact h ▸ Nat.mul_lt_mul_of_pos_left A.start_lt N.states_pos]
    simp only [Nat.testBit_two_pow, decide_eq_true_eq, exists_and_left, exists_eq_left', start,
      N.room_start]
    exact exists_congr fun r => and_congr_right fun hr =>
      A.decides L _ fun | 0 => hr | i + 1 => he i
  | succ n ih =>
    rw [← Nat.add_assoc, Nat.add_right_comm,
      ← ih (L + 1) fun i => Nat.lt_trans (he i) (digit_lt_digit f (by omega))]
    simp only [Machine.run, column, bit, rest, if_neg (Nat.not_le.2 (he _)), pack_zero]
    rfl

/-- The witness may be longer than the other numerals, so the start is the subset that leading
zeros no longer change. -/
def project (zeros : Nat) (settled : Nat.beq (A.padded (zeros + 1)) (A.padded zeros) = true) :
    Construction N k fun e => ∃ x, P (cons x e) :=
  .ofNat (A.subsets zeros) fun L e he => by
    have same (n : Nat) : A.padded (zeros + n) = A.padded zeros := by
      induction n with
      | zero => rfl
      | succ n ih => exact (congrArg (A.image · 0) ih).trans (Nat.eq_of_beq_eq_true settled)
    refine ⟨fun h => ((A.run_padded zeros zeros L e he).1 h).imp fun _ => And.right, fun ⟨x, h⟩ => ?_⟩
    have := lt_digit f (L + (zeros + x))
    have := (A.run_padded zeros (zeros + x) L e he).2 ⟨x, by omega, h⟩
    rwa [same] at this

end Automaton

end

end Fibnim.Automata
