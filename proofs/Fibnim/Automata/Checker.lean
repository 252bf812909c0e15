import Fibnim.Automata.Machine

/-!
# The checker

A certificate claims that a table accepts the same numerals as a construction, and lists every
node that the two can reach together. The kernel checks only that the list holds the start, that it
is closed under each letter that can come next in a numeral, and that the two agree at each node.
-/

namespace Fibnim.Automata

variable {f : Nat → Nat} {k : Nat} {N : Numeration f} {P : Env → Prop}

/-- Rows of equal width, packed side by side into the leaves. Soundness asks nothing of them. -/
inductive Rows
  | leaf (width packed : Nat)
  | node (split : Nat) (left right : Rows)

noncomputable def entry (width packed i : Nat) : Nat :=
  Nat.mod (Nat.shiftRight packed (Nat.mul width i)) (Nat.pow 2 width)

noncomputable def Rows.get (rows : Rows) : Nat → Nat :=
  Rows.rec entry
    (fun split _ _ left right i => Bool.rec (left i) (right (Nat.sub i split)) (Nat.ble split i))
    rows

/-- The row of state `s` has its acceptance and then its successors, as the digits in base `size`
of a number. State 0 is the start. -/
structure Table where
  size : Nat
  rows : Rows

noncomputable def Table.machine (T : Table) : Machine Nat where
  start := 0
  step s c := Nat.mod (Nat.div (T.rows.get s) (Nat.mul 2 (Nat.pow T.size c))) T.size
  accept s := Nat.beq (Nat.mod (T.rows.get s) 2) 1

/-- Each node has a guard, a state of the table, a state of the construction, and a successor for
each letter, in base `count`. The guard packs each track's state in the numeration. -/
structure Walk where
  table : Table
  count : Nat
  guards : Rows
  claimed : Rows
  built : Rows
  successors : Rows

/-- The letters that can come next. -/
noncomputable def Numeration.letters (N : Numeration f) : Nat → Nat → List Nat
  | 0, _ => [0]
  | k + 1, h => force (h / 8) fun others => (N.letters k others).flatMap fun c =>
    ([0, 1].filter fun b => Nat.blt (N.next (h % 8) b) N.states).map (· + 2 * c)

noncomputable def Numeration.advance (N : Numeration f) (k : Nat) : Nat → Nat → Nat :=
  Nat.rec (fun _ _ => 0) (fun _ others h c =>
    Nat.add (N.next (Nat.mod h 8) (Nat.mod c 2))
      (Nat.mul 8 (force (Nat.div h 8) fun h => force (Nat.div c 2) (others h)))) k

theorem Numeration.guard_step (N : Numeration f) (k : Nat) (v b : Env) (hv : ∀ i, v i < N.states)
    (hb : ∀ i, b i < 2) (h : ∀ i, N.next (v i) (b i) < N.states) :
    pack 2 k b ∈ N.letters k (pack 8 k v) ∧
      N.advance k (pack 8 k v) (pack 2 k b) = pack 8 k fun i => N.next (v i) (b i) := by
  induction k generalizing v b with
  | zero => exact ⟨by simp [pack, letters], rfl⟩
  | succ k ih =>
    have ih := ih _ _ (fun i => hv (i + 1)) (fun i => hb (i + 1)) fun i => h (i + 1)
    have := hv 0
    have := hb 0
    have := N.states_le
    have hv₀ : pack 8 (k + 1) v % 8 = v 0 := by rw [pack]; omega
    have hv₁ : pack 8 (k + 1) v / 8 = pack 8 k fun i => v (i + 1) := by rw [pack]; omega
    have hb₀ : pack 2 (k + 1) b % 2 = b 0 := by rw [pack]; omega
    have hb₁ : pack 2 (k + 1) b / 2 = pack 2 k fun i => b (i + 1) := by rw [pack]; omega
    constructor
    · rw [letters, force_eq, hv₀, hv₁]
      refine List.mem_flatMap.2 ⟨_, ih.1, List.mem_map.2 ⟨b 0, List.mem_filter.2 ⟨?_, ?_⟩, rfl⟩⟩
      · simp; omega
      · simpa using h 0
    · show N.next (_ % 8) (_ % 2) + 8 * N.advance k (_ / 8) (_ / 2) = _
      rw [hv₀, hv₁, hb₀, hb₁, ih.2, pack]

noncomputable def every (test : Nat → Bool) (list : List Nat) : Bool :=
  List.rec true (fun c _ others => Bool.rec false others (force c test)) list

theorem every_iff {test : Nat → Bool} {list : List Nat} :
    every test list = true ↔ ∀ c ∈ list, test c = true := by
  induction list with
  | nil => simp [every]
  | cons c list ih => exact both_iff.trans (by rw [List.forall_mem_cons, ← ih]; rfl)

noncomputable def Walk.follow (W : Walk) (p c : Nat) : Nat :=
  Nat.mod (Nat.div (W.successors.get p) (Nat.pow W.count c)) W.count

/-- The two machines agree at node `p`, and its successors are where they say. -/
noncomputable def Construction.closed (C : Construction N k P) (W : Walk) (p : Nat) : Bool :=
  force (W.guards.get p) fun h => force (W.claimed.get p) fun s =>
    both (C.machine.accept (C.decode (W.built.get p)) == W.table.machine.accept s) <|
      every (list := N.letters k h) fun c => force (W.follow p c) fun q =>
        both (Nat.beq (W.guards.get q) (N.advance k h c)) <|
          both (Nat.beq (W.claimed.get q) (W.table.machine.step s c)) <|
            C.same (C.decode (W.built.get q)) (C.machine.step (C.decode (W.built.get p)) c)

/-- Node 0 is the start, and there are `n` nodes. -/
noncomputable def Construction.opens (C : Construction N k P) (W : Walk) (n : Nat) : Bool :=
  W.count == n && 0 < n && 0 < W.table.size && W.guards.get 0 == 0 && W.claimed.get 0 == 0 &&
    C.same (C.decode (W.built.get 0)) C.machine.start

/-- The first `n` nodes are closed. They are checked in blocks, to bound the kernel's memory. -/
def Construction.Closed (C : Construction N k P) (W : Walk) (n : Nat) : Prop :=
  ∀ p, p < n → C.closed W p = true

theorem Construction.begin (C : Construction N k P) (W : Walk) : C.Closed W 0 := nofun

theorem Construction.Closed.block {C : Construction N k P} {W : Walk} {n : Nat} (h : C.Closed W n)
    (m : Nat) (hm : every (C.closed W) (List.range' n (m - n)) = true) : C.Closed W m :=
  fun p hp => if hn : p < n then h p hn else every_iff.1 hm p (List.mem_range'_1.2 (by omega))

theorem pack_zero (base k : Nat) : pack base k (fun _ => 0) = 0 := by
  induction k <;> simp_all [pack]

theorem Construction.Closed.run_eq {C : Construction N k P} {W : Walk} (h : C.Closed W W.count)
    (L p : Nat) (v e : Env) (hp : p < W.count) (hv : W.guards.get p = pack 8 k v)
    (he : ∀ i, e i < N.room (v i) L) :
    W.table.machine.run f k L (W.claimed.get p) e =
      C.machine.run f k L (C.decode (W.built.get p)) e := by
  have closed := h p hp
  simp only [Construction.closed, force_eq, both_iff, every_iff, beq_iff_eq, Nat.beq_eq] at closed
  match L with
  | 0 => exact closed.1.symm
  | L + 1 =>
    have live i := N.live _ _ (Nat.zero_lt_of_lt (he i))
    have he' i := (N.split _ _ _ (live i)).1 (he i)
    have guard := N.guard_step k v (fun i => bit (digit f L) (e i)) live (fun _ => bit_lt _ _)
      fun i => N.live _ _ (Nat.zero_lt_of_lt (he' i))
    rw [← hv] at guard
    obtain ⟨hguard, hclaimed, hbuilt⟩ := closed.2 (column k (digit f L) e) guard.1
    rw [Machine.run, Machine.run, ← hclaimed, ← C.same_eq _ _ hbuilt]
    exact h.run_eq L _ _ _ (Nat.mod_lt _ (by omega)) (hguard.trans guard.2) he'

theorem Construction.Closed.sound {C : Construction N k P} {W : Walk} {n : Nat} (h : C.Closed W n)
    (opens : C.opens W n = true) : 0 < W.table.size ∧ W.table.machine.Decides f k P := by
  simp only [Construction.opens, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq] at opens
  obtain ⟨⟨⟨⟨⟨rfl, hn⟩, hsize⟩, hguard⟩, hclaimed⟩, hbuilt⟩ := opens
  refine ⟨hsize, fun L e he => ?_⟩
  have := h.run_eq L 0 (fun _ => 0) e hn (by rw [hguard, pack_zero]) (by rwa [N.room_start])
  rw [← C.decides L e he, ← C.same_eq _ _ hbuilt, ← this, hclaimed]
  rfl

/-- The table of a closed walk decides what the construction does. -/
noncomputable def Construction.Closed.automaton {C : Construction N k P} {W : Walk} {n : Nat}
    (h : C.Closed W n) (opens : C.opens W n = true) : Automaton N k P where
  toMachine := W.table.machine
  size := W.table.size
  start_lt := (h.sound opens).1
  step_lt _ _ := Nat.mod_lt _ (h.sound opens).1
  decides := (h.sound opens).2

end Fibnim.Automata
