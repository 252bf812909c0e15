import Fibnim.Automata.Checker

/-! # Renaming tracks, negation, and the connectives -/

namespace Fibnim.Automata

/-- A table as an operation sees it: on the operation's tracks, and perhaps negated. -/
structure View where
  size : Nat
  start : Nat
  step : Nat → Nat → Nat
  accept : Nat → Bool

def View.run (A : View) (N : Numeration) : Nat → Nat → List Nat → Bool
  | 0, s, _ => A.accept s
  | L + 1, s, xs => A.run N L (A.step s (N.column L xs)) (N.rest L xs)

structure View.Decides (A : View) (N : Numeration) (k : Nat) (P : List Nat → Prop) : Prop where
  start_lt : A.start < A.size
  step_lt : ∀ s c, s < A.size → A.step s c < A.size
  stays : ∀ s c, s < 2 → A.step s c = s
  run_iff : ∀ L xs, N.Fit k L xs → (A.run N L A.start xs ↔ P xs)

variable {N : Numeration} {k L : Nat} {P Q : List Nat → Prop} {A B : View} {xs : List Nat}

theorem View.Decides.run_sink (h : A.Decides N k P) {s : Nat} (sink : s < 2) :
    A.run N L s xs = A.accept s := by
  induction L generalizing xs <;> simp_all [run, h.stays]

def pick (tracks xs : List Nat) : List Nat := tracks.map (xs.getD · 0)

def gather (radix : Nat) (c : Nat) : List Nat → Nat
  | [] => 0
  | track :: others => c / radix ^ track % radix + radix * gather radix c others

theorem Numeration.Fit.pick (h : N.Fit k L xs) (tracks : List Nat) :
    N.Fit tracks.length L (pick tracks xs) :=
  ⟨List.length_map _, List.forall_mem_map.2 fun i _ => h.getD i⟩

theorem Numeration.Fit.gather (h : N.Fit k (L + 1) xs) (tracks : List Nat) :
    gather N.radix (N.column L xs) tracks = N.column L (Automata.pick tracks xs) := by
  induction tracks with
  | nil => rfl
  | cons track others ih => rw [Automata.gather, h.figure, ih]; rfl

/-- Track `i` of the table is read from track `tracks[i]` of `k`. -/
def Table.view (T : Table) (radix k : Nat) (positive : Bool) (tracks : List Nat) : View :=
  let letter := tabulate (radix ^ k) fun c => gather radix c tracks
  let row := tabulate (2 ^ T.width) T.reader.load
  { size := 2 ^ T.width
    start := T.reader.start
    step := fun s c => bif Nat.ble s 1 then s else entry T.width (row.call s) (letter.call c)
    accept := fun s => ((bif Nat.ble s 1 then s else T.reader.answer s) == 1) == positive }

theorem Table.Decides.view {T : Table} {tracks : List Nat} (h : T.Decides N tracks.length P)
    (k : Nat) (positive : Bool) :
    (T.view N.radix k positive tracks).Decides N k fun xs => (P (pick tracks xs) ↔ positive) := by
  have same (L : Nat) : ∀ s xs, N.Fit k L xs → T.reader.run N L s (pick tracks xs) < 2 ∧
      (T.view N.radix k positive tracks).run N L s xs =
        ((T.reader.run N L s (pick tracks xs) == 1) == positive) := by
    induction L with intro s xs fit
    | zero =>
      have : T.reader.answer s < 2 := Nat.mod_lt _ (by decide)
      simp only [Reader.run, View.run, Table.view, Bool.cond_eq_ite, Nat.ble_eq]
      grind
    | succ L ih =>
      have rest : N.rest L (pick tracks xs) = pick tracks (N.rest L xs) := by
        simp only [pick, Numeration.getD_rest]; simp [Numeration.rest]
      have step : (T.view N.radix k positive tracks).step s (N.column L xs) =
          if s < 2 then s else T.reader.step (T.reader.load s) (N.column L (pick tracks xs)) := by
        simp [Table.view, tabulate, fit.gather, Bool.cond_eq_ite, Nat.lt_succ_iff, Table.reader]
      rw [Reader.run, View.run, step, rest]
      split
      next sink => simpa only [Reader.run_sink _ sink] using ih s _ fit.rest
      exact ih _ _ fit.rest
  refine ⟨entry_lt .., fun s c hs => ?_, fun s c hs => ?_, fun L xs fit => ?_⟩
  · simp only [Table.view]; cases Nat.ble s 1; exact entry_lt ..; exact hs
  · simp [Table.view, Nat.ble_eq_true_of_le (Nat.le_of_lt_succ hs)]
  · obtain ⟨small, run⟩ := same L T.reader.start xs fit
    rw [← h L _ (fit.pick tracks) small]
    exact run ▸ by cases positive <;> simp

/-- A conjunction, or else an equivalence. -/
def connect (and a b : Bool) : Bool := bif and then a && b else a == b

def Connects (and : Bool) (p q : Prop) : Prop := bif and then p ∧ q else p ↔ q

/-- The state of both machines at once, unless they have settled the answer. -/
def pair (and : Bool) (A B : View) (a b : Nat) : Nat :=
  bif a.ble 1 && b.ble 1 then (connect and (A.accept a) (B.accept b)).toNat
  else bif and && (a.ble 1 && !A.accept a || b.ble 1 && !B.accept b) then 0
  else a + A.size * b + 2

def product (and : Bool) (A B : View) : Reader where
  start := pair and A B A.start B.start
  load s := Nat.sub s 2
  step s c :=
    force (force (Nat.mod s A.size) fun a => A.step a c) fun a =>
    force (force (Nat.div s A.size) fun b => B.step b c) fun b => pair and A B a b
  answer s := force ((s - 2) % A.size) fun a => force ((s - 2) / A.size) fun b =>
    (connect and (A.accept a) (B.accept b)).toNat

theorem product_reads (and : Bool) (hA : A.Decides N k P) (hB : B.Decides N k Q) :
    (product and A B).Reads N k fun xs => Connects and (P xs) (Q xs) := by
  have live {a b : Nat} (ha : a < A.size) (h : 2 ≤ pair and A B a b) :
      (pair and A B a b - 2) / A.size = b ∧ (pair and A B a b - 2) % A.size = a := by
    have : pair and A B a b = a + A.size * b + 2 := by
      have := Bool.toNat_lt (connect and (A.accept a) (B.accept b))
      grind [pair]
    exact this ▸ add_mul_div_mod ha
  refine Reader.reads (σ := Fin A.size × Nat) (fun s => pair and A B s.1 s.2)
    (fun s L xs => connect and (A.run N L s.1 xs) (B.run N L s.2 xs))
    (fun L xs fit => ⟨(⟨_, hA.start_lt⟩, B.start), rfl, ?_⟩) (fun (a, b) L xs _ => ?_)
    (fun (a, b) L xs _ h => ⟨(⟨_, hA.step_lt a (N.column L xs) a.2⟩, B.step b (N.column L xs)),
      ?_, .rfl⟩) fun (a, b) xs _ h => ?_
  · rw [← hA.run_iff L xs fit, ← hB.run_iff L xs fit]
    cases and <;> simp [connect, Connects]
  · have := hA.run_sink (L := L) (xs := xs) (s := a)
    have := hB.run_sink (L := L) (xs := xs) (s := b)
    simp only [pair, Says, connect, Bool.cond_eq_ite, Bool.toNat, Bool.and_eq_true, Bool.or_eq_true,
      Nat.ble_eq]
    grind
  · show _ = pair and A B (A.step ((_ - 2) % _) _) (B.step ((_ - 2) / _) _)
    rw [(live a.2 h).1, (live a.2 h).2]
  · simp only [product, force_eq, live a.2 h]
    exact says_toNat .rfl

end Fibnim.Automata
