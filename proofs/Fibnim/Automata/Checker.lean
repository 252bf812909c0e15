import Fibnim.Automata.Reader

/-!
# The checker

A walk claims that a table gives the same answers as a machine, and lists every node that the two
can reach together. The kernel checks only that the list holds the start, that it is closed under
each letter that can come next in a numeral, and that the two agree at each node.
-/

namespace Fibnim.Automata

/-- Rows of equal width, packed side by side into the leaves. Soundness asks nothing of them. -/
inductive Rows
  | leaf (width packed : Nat)
  | node (split : Nat) (left right : Rows)
  deriving Inhabited

def Rows.find : Rows → Nat → Nat
  | leaf width packed, i => entry width packed i
  | node split left right, i => if i < split then left.find i else right.find (i - split)

@[implemented_by Rows.find]
def Rows.get (rows : Rows) : Nat → Nat :=
  Rows.rec entry
    (fun split _ _ left right i => Bool.rec (left i) (right (Nat.sub i split)) (Nat.ble split i))
    rows

/-- A state's row has its answer in the last bit, and then its successors in `width` bits each. -/
structure Table where
  width : Nat
  start : Nat
  rows : Rows
  deriving Inhabited

def Table.reader (T : Table) : Reader where
  start := entry T.width T.start 0
  load s := Nat.div (T.rows.get s) 2
  step := entry T.width
  answer s := Nat.mod (T.rows.get s) 2

abbrev Table.Decides (T : Table) := T.reader.Reads

/-- Each node has a guard, a state of the table, a state of the machine, and a successor for each
letter, in `width` bits. The guard packs each track's state in the numeration. -/
structure Walk where
  width : Nat
  guards : Rows
  claimed : Rows
  built : Rows
  successors : Rows
  deriving Inhabited

/-- One more than the guard after a letter, or 0 if no numerals go on so. -/
def Places.advance (S : Places) : Nat → Nat → Nat → Nat
  | 0, _, _ => 1
  | k + 1, guard, c =>
    force (guard % S.states) fun v => force (c % S.radix) fun figure =>
    force (S.next v figure) fun v => bif S.states.ble v then 0 else
    force (guard / S.states) fun guard => force (c / S.radix) fun c =>
    force (S.advance k guard c) fun others =>
    bif others.beq 0 then 0 else v + S.states * (others - 1) + 1

def Numeration.Within (N : Numeration) (L : Nat) : Nat → List Nat → Prop
  | _, [] => True
  | guard, x :: xs => x < N.room (guard % N.states) L ∧ N.Within L (guard / N.states) xs

variable {N : Numeration} {k L : Nat} {xs : List Nat}

theorem Numeration.Fit.within (h : N.Fit k L xs) : N.Within L 0 xs := by
  induction xs generalizing k with
  | nil => trivial
  | cons x xs ih => simpa [Within, N.room_start] using ⟨h.tail.1, ih h.tail.2⟩

theorem Numeration.Fit.advance {guard : Nat} (h : N.Fit k (L + 1) xs)
    (within : N.Within (L + 1) guard xs) :
    ∃ next, N.advance k guard (N.column L xs) = next + 1 ∧ N.Within L next (N.rest L xs) := by
  induction xs generalizing k guard with obtain rfl := h.1
  | nil => exact ⟨0, rfl, trivial⟩
  | cons x xs ih =>
    obtain ⟨others, same, later⟩ := ih h.tail.2 within.2
    have fits := (N.split (Nat.mod_lt _ N.states_pos) (N.figure_lt h.tail.1)).1 within.1
    have live := N.live (Nat.zero_lt_of_lt fits)
    refine ⟨N.next (guard % N.states) (x / N.place L) + N.states * others, ?_, ?_⟩
    · simp [Places.advance, column_cons h.tail.1, same, Bool.cond_eq_ite, Nat.not_le.2 live]
    · rw [Numeration.rest, List.map_cons, Within, (add_mul_div_mod live).1,
        (add_mul_div_mod live).2]
      exact ⟨fits, later⟩

noncomputable section

def both (p q : Bool) : Bool := Bool.rec false q p

@[simp] theorem both_iff {p q : Bool} : both p q = true ↔ p = true ∧ q = true := by
  cases p <;> simp [both]

def allBelow (test : Nat → Bool) (n : Nat) : Bool :=
  Nat.rec true (fun i others => Bool.rec false others (test i)) n

theorem allBelow_iff {test : Nat → Bool} {n : Nat} : allBelow test n ↔ ∀ i, i < n → test i := by
  induction n with
  | zero => simp [show allBelow test 0 = true from rfl]
  | succ n ih => exact both_iff.trans (by rw [Nat.forall_lt_succ_right, ← ih, and_comm]; rfl)

/-- The two states are the same answer, or else they are the node `q`, with this guard. -/
def Walk.arrives (W : Walk) (guard claimed built q : Nat) : Bool :=
  Bool.rec
    (force q fun q => both (Nat.beq (W.guards.get q) guard) <|
      both (Nat.beq (W.claimed.get q) claimed) (Nat.beq (W.built.get q) built))
    (Nat.beq claimed built) (Nat.ble built 1)

variable (S : Places) (k : Nat) (R : Reader) (T : Table) (W : Walk)

/-- The two agree at node `p`, and its successors are where they say. A node whose machine has
already answered is never arrived at, and fills the list up to a power of two. -/
def closed (p : Nat) : Bool :=
  force (W.built.get p) fun t => Bool.rec (motive := fun _ => Bool)
    (force (W.guards.get p) fun guard => force (W.claimed.get p) fun s =>
      force (W.successors.get p) fun nodes => force (R.load t) fun loaded =>
      force (bif s.ble 1 then 0 else T.reader.load s) fun row =>
      force T.width fun width => force W.width fun nodeWidth =>
      both (Nat.beq (R.answer t) (bif s.ble 1 then s else T.reader.answer s)) <|
      force (bif s.ble 1 then s else 0) fun answered =>
      allBelow (n := S.radix ^ k) fun c =>
        Nat.rec true (fun next _ => force (R.step loaded c) fun t =>
          W.arrives next (Nat.add answered (entry width row c)) t (entry nodeWidth nodes c))
          (S.advance k guard c))
    true (Nat.ble t 1)

/-- The first `n` nodes are closed. They are checked in blocks, to bound the kernel's memory. -/
def Closed (n : Nat) : Prop := ∀ p, p < n → closed S k R T W p = true

theorem Closed.begin : Closed S k R T W 0 := nofun

def closedFrom (n m : Nat) : Bool := allBelow (fun i => closed S k R T W (Nat.add n i)) (m - n)

theorem Closed.block (n m : Nat) (h : Closed S k R T W n) (more : closedFrom S k R T W n m = true) :
    Closed S k R T W m := fun p hp =>
  if hn : p < n then h p hn else by
    have := allBelow_iff.1 more (p - n) (by omega)
    rwa [Nat.add_eq, Nat.add_sub_of_le (by omega)] at this

def opens : Bool := W.arrives 0 T.reader.start R.start 0

end

theorem Walk.arrives_iff {W : Walk} {guard s t q : Nat} : W.arrives guard s t q ↔
    if t < 2 then s = t else W.guards.get q = guard ∧ W.claimed.get q = s ∧ W.built.get q = t := by
  unfold arrives
  rcases t with _ | _ | t
  · exact Nat.beq_eq.to_iff
  · exact Nat.beq_eq.to_iff
  · simp [show Nat.ble (t + 2) 1 = false from rfl, show ¬ t + 2 < 2 by omega]

theorem Closed.run_eq {R : Reader} {T : Table} {W : Walk}
    (h : Closed N.toPlaces k R T W (2 ^ W.width)) {guard s t q : Nat} (hq : q < 2 ^ W.width)
    (arrives : W.arrives guard s t q) (fit : N.Fit k L xs) (within : N.Within L guard xs) :
    T.reader.run N L s xs = R.run N L t xs := by
  induction L generalizing guard s t q xs <;> rw [Walk.arrives_iff] at arrives <;> split at arrives
  any_goals rw [arrives, Reader.run_sink _ ‹t < 2›, Reader.run_sink _ ‹t < 2›]
  all_goals
    have ht : ¬ t < 2 := ‹_›
    have node := h q hq
    simp only [closed, force_eq, arrives, both_iff, allBelow_iff, Nat.beq_eq, Bool.cond_eq_ite,
      show Nat.ble t 1 = false from Bool.eq_false_iff.2
        (ht <| Nat.lt_succ_of_le <| Nat.le_of_ble_eq_true ·),
      Nat.ble_eq, ← Nat.lt_succ_iff (n := 1)] at node
    rw [Reader.run, Reader.run, if_neg ht]
  · exact node.1.symm
  next L ih _ =>
    obtain ⟨next, same, later⟩ := fit.advance within
    have move := node.2 _ fit.column_lt
    rw [same] at move
    rw [← ih (entry_lt ..) move fit.rest later]
    split
    next sink => simp [entry, show Nat.mod 0 _ = 0 from Nat.zero_mod _, Reader.run_sink _ sink]
    next => simp; rfl

/-- The table of a closed walk decides what the machine does. -/
theorem Closed.decides (N : Numeration) (k : Nat) (R : Reader) (T : Table) (W : Walk)
    (P : List Nat → Prop) (reads : R.Reads N k P) (h : Closed N.toPlaces k R T W (2 ^ W.width))
    (start : opens R T W = true) : T.Decides N k P := fun L xs fit =>
  h.run_eq (Nat.two_pow_pos _) start fit fit.within ▸ reads L xs fit

end Fibnim.Automata
