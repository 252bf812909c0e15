import Fibnim.Automata.Product

/-!
# The existential quantifier

The subset construction guesses the numeral on track 0. A member of a subset is a state of the
automaton together with a state of the numeration, and a subset is the bits of one number. A
member's images under all letters lie side by side in one row, so one `or` of rows moves a subset
by every letter at once.
-/

namespace Fibnim.Automata

def unionByLoop (g : Nat → Nat) (n : Nat) : Nat := n.fold (fun i _ others => g i ||| others) 0

@[implemented_by unionByLoop]
def unionBelow (g : Nat → Nat) (n : Nat) : Nat := Nat.rec 0 (fun i others => Nat.lor (g i) others) n

theorem testBit_unionBelow {g : Nat → Nat} {n j : Nat} :
    (unionBelow g n).testBit j ↔ ∃ i, i < n ∧ (g i).testBit j := by
  induction n with
  | zero => simp [show unionBelow g 0 = 0 from rfl]
  | succ n ih =>
    show (g n ||| unionBelow g n).testBit j ↔ _
    rw [Nat.testBit_or, Bool.or_eq_true, ih, Nat.exists_lt_succ_right, or_comm]

def unionOfMembers (g : Nat → Nat) (depth base set : Nat) : Nat :=
  if _ : set = 0 then 0 else
  g (base + set.log2) ||| unionOfMembers g depth base (set - 2 ^ set.log2)
termination_by set
decreasing_by have := Nat.two_pow_pos set.log2; omega

/-- The union of `g (base + i)` over the members `i` of a set. Halving lets the kernel remember the
unions of the parts that many sets share. -/
@[implemented_by unionOfMembers]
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

def single (test : Bool) (i : Nat) : Nat := bif test then Nat.pow 2 i else 0

theorem testBit_single {test : Bool} {i j : Nat} : (single test i).testBit j ↔ test ∧ i = j := by
  cases test <;> simp [single, Nat.testBit_two_pow]

namespace View

variable (A : View) (S : Places) (k : Nat)

def members : Nat := S.states * A.size

/-- The member that these two states make, as a set. One that can never accept is left out. -/
def member (v q : Nat) : Nat :=
  single (v.blt S.states && (Nat.ble 2 q || A.accept q)) (v + S.states * q)

def row (i : Nat) : Nat :=
  force (i % S.states) fun v => force (i / S.states) fun q =>
  unionBelow (n := S.radix) fun figure => force (S.next v figure) fun v =>
    bif S.states.ble v then 0 else unionBelow (n := S.radix ^ k) fun c =>
      Nat.shiftLeft (force (Nat.add figure (Nat.mul S.radix c)) fun c =>
        force (A.step q c) (A.member S v))
        (Nat.mul (A.members S) c)

def rows : Tabulated := tabulate (A.members S) (A.row S k)

def images (rows : Tabulated) (set : Nat) : Nat :=
  force ((A.members S).log2 + 1) fun depth => unionOver (force · rows.call) depth 0 set

def padded (rows : Tabulated) : Nat → Nat
  | 0 => A.member S 0 A.start
  | zeros + 1 => force (padded rows zeros) fun set => entry (A.members S) (A.images S rows set) 0

def accepting : Nat := unionBelow (n := A.members S) fun i =>
  single (force (i % S.states) (fun v => Nat.blt 0 ((S.rooms.getD v []).getD 0 0)) &&
    force (i / S.states) A.accept) i

/-- The members that accept whatever follows. -/
def certain : Nat := unionBelow (n := 2) fun q => single (A.accept q) (S.states * q)

def subsetCode (certain set : Nat) : Nat :=
  bif Nat.beq set 0 then 0 else bif Nat.beq (Nat.land set certain) 0 then Nat.add set 2 else 1

/-- The witness may be longer than the other numerals, so the start is the subset that so many
leading zeros reach, if more of them do not change it. -/
def subsets (zeros : Nat) : Reader :=
  let rows := A.rows S k
  let accepting := A.accepting S
  let certain := A.certain S
  let members := A.members S
  bif A.padded S rows (zeros + 1) == A.padded S rows zeros then
    { start := subsetCode certain (A.padded S rows zeros)
      load := fun s => force (s - 2) (A.images S rows)
      step := fun images c => force (entry members images c) (subsetCode certain)
      answer := fun s => (Nat.land (s - 2) accepting != 0).toNat }
  else .silent

variable {A S k} {N : Numeration} {P : List Nat → Prop} {L set : Nat} {xs : List Nat}

theorem testBit_member {v q j : Nat} : (A.member S v q).testBit j ↔
    (v < S.states ∧ (2 ≤ q ∨ A.accept q)) ∧ v + S.states * q = j := by
  simp [member, testBit_single]

theorem member_lt {v q j : Nat} (hq : q < A.size) (h : (A.member S v q).testBit j) :
    j < A.members S := by
  obtain ⟨⟨hv, -⟩, rfl⟩ := testBit_member.1 h
  have := Nat.mul_le_mul_left S.states (Nat.succ_le_of_lt hq)
  rw [Nat.mul_succ] at this
  unfold members
  omega

/-- Some member of the set accepts, with some guess for the last `L` places. -/
def Witness (A : View) (N : Numeration) (set L : Nat) (xs : List Nat) : Prop :=
  ∃ i x, set.testBit i ∧ x < N.room (i % N.states) L ∧ A.run N L (i / N.states) (x :: xs)

theorem witness_member (h : A.Decides N (k + 1) P) {v q : Nat} :
    A.Witness N (A.member N.toPlaces v q) L xs ↔ ∃ x, x < N.room v L ∧ A.run N L q (x :: xs) := by
  simp only [Witness, testBit_member]
  constructor
  · rintro ⟨_, x, ⟨⟨hv, -⟩, rfl⟩, found⟩
    exact ⟨x, by simpa only [add_mul_div_mod hv] using found⟩
  · rintro ⟨x, fits, run⟩
    have hv := N.live (Nat.zero_lt_of_lt fits)
    refine ⟨_, x, ⟨⟨hv, ?_⟩, rfl⟩, by simpa only [add_mul_div_mod hv] using ⟨fits, run⟩⟩
    exact (Nat.lt_or_ge q 2).symm.imp_right fun sink => h.run_sink sink ▸ run

def Bounded (A : View) (S : Places) (set : Nat) : Prop := ∀ i, set.testBit i → i < A.members S

theorem bounded_entry (images c : Nat) : A.Bounded S (entry (A.members S) images c) := fun i h => by
  change (_ % 2 ^ A.members S).testBit i at h
  simp_all

theorem testBit_image (h : A.Decides N (k + 1) P) (bounded : A.Bounded N.toPlaces set) {c j : Nat}
    (hc : c < N.radix ^ k) :
    (entry (A.members N.toPlaces) (A.images N.toPlaces (A.rows N.toPlaces k) set) c).testBit j ↔
      ∃ i figure, set.testBit i ∧ figure < N.radix ∧ (A.member N.toPlaces
        (N.next (i % N.states) figure)
          (A.step (i / N.states) (figure + N.radix * c))).testBit j := by
  have row (i n : Nat) : (A.row N.toPlaces k i).testBit n ↔ ∃ figure, figure < N.radix ∧
      ∃ c, c < N.radix ^ k ∧ A.members N.toPlaces * c ≤ n ∧ (A.member N.toPlaces
        (N.next (i % N.states) figure) (A.step (i / N.states) (figure + N.radix * c))).testBit
          (n - A.members N.toPlaces * c) := by
    simp only [row, force_eq, testBit_unionBelow, Bool.cond_eq_ite, Nat.ble_eq]
    refine exists_congr fun figure => and_congr_right fun _ => ?_
    split
    next dead => simp [testBit_member, Nat.not_lt.2 dead]
    simp [testBit_unionBelow]
  have small {i v c j : Nat} (hi : set.testBit i) := @member_lt A N.toPlaces v _ j <|
    h.step_lt (i / N.states) c (Nat.div_lt_of_lt_mul (bounded i hi))
  rw [images, force_eq, show ∀ n, entry (A.members N.toPlaces) n c =
    (n >>> (A.members N.toPlaces * c)) % 2 ^ A.members N.toPlaces from fun _ => rfl]
  simp only [Nat.testBit_mod_two_pow, Nat.testBit_shiftRight, Bool.and_eq_true, decide_eq_true_eq,
    testBit_unionOver, force_eq, rows, tabulate, row, Nat.zero_add]
  constructor
  · rintro ⟨hj, i, -, hi, figure, hf, c', -, le, mem⟩
    have one := add_mul_div_mod (b := c') (small hi mem)
    rw [Nat.sub_add_cancel le, Nat.add_comm, (add_mul_div_mod hj).1] at one
    obtain rfl := one.1
    exact ⟨i, figure, hi, hf, by simpa using mem⟩
  · rintro ⟨i, figure, hi, hf, mem⟩
    exact ⟨small hi mem, i, Nat.lt_trans (bounded i hi) Nat.lt_log2_self, hi, figure, hf, c, hc,
      by omega, by simpa using mem⟩

theorem witness_step (h : A.Decides N (k + 1) P) (bounded : A.Bounded N.toPlaces set)
    (fit : N.Fit k (L + 1) xs) :
    A.Witness N (entry (A.members N.toPlaces) (A.images N.toPlaces (A.rows N.toPlaces k) set)
      (N.column L xs)) L (N.rest L xs) ↔ A.Witness N set (L + 1) xs := by
  have hv (i : Nat) := Nat.mod_lt i N.states_pos
  constructor
  · rintro ⟨j, x, mem, found⟩
    obtain ⟨i, figure, hi, hf, mem⟩ := (testBit_image h bounded fit.column_lt).1 mem
    obtain ⟨x, fits, run⟩ := (witness_member h).1 ⟨j, x, mem, found⟩
    have parts := add_mul_div_mod (b := figure) (Nat.lt_of_lt_of_le fits (N.room_le _ L))
    refine ⟨i, x + N.place L * figure, hi, (N.split (hv i) (parts.1.symm ▸ hf)).2 ?_, ?_⟩
    · rwa [parts.1, parts.2]
    · rwa [View.run, Numeration.column, Numeration.rest, List.map_cons, parts.1, parts.2]
  · rintro ⟨i, x, hi, fits, run⟩
    have hf := N.figure_lt (Nat.lt_of_lt_of_le fits (N.room_le ..))
    obtain ⟨j, x, mem, found⟩ := (witness_member h).2 ⟨_, (N.split (hv i) hf).1 fits, run⟩
    exact ⟨j, x, (testBit_image h bounded fit.column_lt).2 ⟨i, _, hi, hf, mem⟩, found⟩

theorem bounded_padded (h : A.Decides N (k + 1) P) (rows : Tabulated) :
    ∀ zeros, A.Bounded N.toPlaces (A.padded N.toPlaces rows zeros)
  | 0 => fun _ => member_lt h.start_lt
  | _ + 1 => bounded_entry _ _

theorem witness_padded (h : A.Decides N (k + 1) P) (zeros : Nat) (fit : N.Fit k L xs) :
    A.Witness N (A.padded N.toPlaces (A.rows N.toPlaces k) zeros) L xs ↔
      ∃ x, x < N.place (L + zeros) ∧ P (x :: xs) := by
  induction zeros generalizing L with
  | zero =>
    rw [padded, witness_member h, N.room_start]
    exact exists_congr fun x => and_congr_right fun hx =>
      h.run_iff L _ (Numeration.fit_cons.2 ⟨hx, fit⟩)
  | succ zeros ih =>
    have longer := fit.mono (Nat.le_succ L)
    rw [← Nat.add_assoc, Nat.add_right_comm, ← ih longer,
      ← witness_step h (bounded_padded h _ _) longer, fit.padded.1, fit.padded.2]
    rfl

theorem land_ne_zero {a b : Nat} : Nat.land a b ≠ 0 ↔ ∃ i, a.testBit i ∧ b.testBit i := by
  simp only [← Bool.and_eq_true, ← Nat.testBit_and]
  exact ⟨Nat.exists_testBit_of_ne_zero, fun ⟨i, h⟩ (zero : a &&& b = 0) => by simp [zero] at h⟩

theorem subsets_reads (h : A.Decides N (k + 1) P) (zeros : Nat) :
    (A.subsets N.toPlaces k zeros).Reads N k fun xs => ∃ x, P (x :: xs) := by
  refine Reader.reads_if fun settled => ?_
  have live {certain set : Nat} (h : 2 ≤ subsetCode certain set) :
      subsetCode certain set - 2 = set := by
    simp only [subsetCode, Bool.cond_eq_ite, Nat.add_eq] at h ⊢
    grind
  refine Reader.reads (σ := Subtype (A.Bounded N.toPlaces)) (subsetCode (A.certain N.toPlaces) ·)
    (A.Witness N ·) (fun L xs fit => ⟨⟨_, bounded_padded h _ zeros⟩, rfl, ?_⟩)
    (fun ⟨set, _⟩ L xs _ => ?_)
    (fun set L xs fit hs => ⟨⟨_, bounded_entry (A.images _ (A.rows _ k) set) (N.column L xs)⟩, ?_,
      witness_step h set.2 fit⟩)
    fun set xs _ hs => says_toNat ?_
  · have same (n : Nat) : A.padded N.toPlaces (A.rows N.toPlaces k) (zeros + n) =
        A.padded N.toPlaces (A.rows N.toPlaces k) zeros := by
      induction n with
      | zero => rfl
      | succ n ih => rw [← Nat.add_assoc, padded, ih]; exact eq_of_beq settled
    refine ⟨fun found => ((witness_padded h zeros fit).1 found).imp fun _ => And.right, ?_⟩
    rintro ⟨x, hx⟩
    have := N.lt_place (L + (zeros + x))
    simpa only [same] using (witness_padded h (zeros + x) fit).2 ⟨x, by omega, hx⟩
  · simp only [subsetCode, Bool.cond_eq_ite, Nat.beq_eq, Nat.add_eq]
    split
    next empty => simp [Says, Witness, empty]
    split
    · exact fun _ => by omega
    next some =>
      obtain ⟨i, mem, sure⟩ := land_ne_zero.1 some
      simp only [certain, testBit_unionBelow, testBit_single] at sure
      obtain ⟨q, sink, accepts, rfl⟩ := sure
      refine fun _ => iff_of_true rfl ⟨_, 0, mem, ?_⟩
      simp [N.room_start, N.place_pos, Nat.mul_div_cancel_left _ N.states_pos, h.run_sink sink,
        accepts]
  · simp only [force_eq, live hs]
  · rw [live hs, bne_iff_ne, land_ne_zero]
    simp only [accepting, testBit_unionBelow, testBit_single, Witness, View.run,
      N.room_zero (Nat.mod_lt _ N.states_pos), force_eq, Bool.and_eq_true, Nat.blt_eq]
    exact ⟨fun ⟨i, hi, _, _, h, same⟩ => ⟨i, 0, hi, same ▸ h⟩,
      fun ⟨i, _, hi, _, h⟩ => ⟨i, hi, i, set.2 i hi, ⟨by omega, h⟩, rfl⟩⟩

end View

end Fibnim.Automata
