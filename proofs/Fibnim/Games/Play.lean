import Fibnim.Statement.Game

/-!
# Who wins

If positions descend, play on any sum of them ends. Then a set of sums is the set of P-positions as
soon as it has two properties: no move stays inside it, and from outside some move enters it.
-/

namespace Fibnim

theorem before_wf : ∀ size, WellFounded (Before size)
  | 0 => ⟨fun _ => ⟨_, nofun⟩⟩
  | size + 1 => by
    refine Subrelation.wf (fun {p q} h => ?_) <| InvImage.wf
      (fun p : Position => ((p.headD 0).toNat, p.tail))
        (Prod.lex Nat.lt_wfRel ⟨_, before_wf size⟩).wf
    obtain ⟨natural, less | ⟨same, later⟩⟩ := h
    · exact .left _ _ (show _ < _ by omega)
    · exact Prod.lex_def.2 (.inr ⟨congrArg Int.toNat same, later⟩)

theorem Move.leaves_iff {property : List Position → Prop} {move : Move} :
    move.Leaves property ↔ ∃ parts, move.Leaves (· = parts) ∧ property parts := by
  induction move with
  | each _ _ _ ih => exact
    ⟨fun ⟨t, low, high, h⟩ => ((ih t).1 h).imp fun _ h => ⟨⟨t, low, high, h.1⟩, h.2⟩,
      fun ⟨parts, ⟨t, low, high, h⟩, has⟩ => ⟨t, low, high, (ih t).2 ⟨parts, h, has⟩⟩⟩
  | when _ _ ih => rw [Leaves, ih]; simp [Leaves, and_assoc]
  | _ => simp [Leaves]

namespace Game

variable {game : Game} {p : Position} {sum next more : List Position}

/-- A move from `p` leaves these parts. -/
def Option (game : Game) (p : Position) (parts : List Position) : Prop :=
  game.CanLeave p (· = parts)

theorem canLeave_iff {property : List Position → Prop} :
    game.CanLeave p property ↔ ∃ parts, game.Option p parts ∧ property parts := by
  unfold Option CanLeave
  induction game.moves.at p with
  | nil => simp
  | cons move others ih =>
    simp only [List.foldr_cons, ih, move.leaves_iff (property := property), or_and_right, exists_or]

@[simp] theorem not_step_nil : ¬ game.Step [] next := by simp [Step]

theorem step_cons : game.Step (p :: sum) next ↔
    (∃ parts, game.Option p parts ∧ next = parts ++ sum) ∨ ∃ rest, game.Step sum rest ∧ next =
      p :: rest := by
  constructor
  · rintro ⟨_ | ⟨_, before⟩, q, parts, after, ⟨⟩, move, rfl⟩
    · exact .inl ⟨parts, move, rfl⟩
    · exact .inr ⟨_, ⟨before, q, parts, after, rfl, move, rfl⟩, rfl⟩
  · rintro (⟨parts, move, rfl⟩ | ⟨_, ⟨before, q, parts, after, rfl, move, rfl⟩, rfl⟩)
    · exact ⟨[], p, parts, sum, rfl, move, rfl⟩
    · exact ⟨p :: before, q, parts, after, rfl, move, rfl⟩

@[simp] theorem step_single : game.Step [p] next ↔ game.Option p next := by simp [step_cons]

theorem step_append (h : game.Step (sum ++ more) next) :
    (∃ s, game.Step sum s ∧ next = s ++ more) ∨ ∃ m, game.Step more m ∧ next = sum ++ m := by
  induction sum generalizing next with
  | nil => exact .inr ⟨_, h, rfl⟩
  | cons p sum ih =>
    rcases step_cons.1 h with ⟨parts, move, rfl⟩ | ⟨rest, step, rfl⟩
    · exact .inl ⟨_, step_cons.2 (.inl ⟨parts, move, rfl⟩), by simp⟩
    rcases ih step with ⟨s, left, rfl⟩ | ⟨m, right, rfl⟩
    · exact .inl ⟨_, step_cons.2 (.inr ⟨s, left, rfl⟩), rfl⟩
    · exact .inr ⟨m, right, rfl⟩

/-- No play from this sum goes on for ever. -/
def Finite (game : Game) : List Position → Prop := Acc fun next sum => game.Step sum next

theorem Finite.append (h : game.Finite sum) (k : game.Finite more) : game.Finite (sum ++ more) := by
  induction h generalizing more with | _ sum _ ih
  induction k with | _ more smaller again
  refine ⟨_, fun next step => ?_⟩
  rcases step_append step with ⟨s, left, rfl⟩ | ⟨m, right, rfl⟩
  · exact ih s left ⟨_, smaller⟩
  · exact again m right

theorem finite_of_parts (h : ∀ p ∈ sum, game.Finite [p]) : game.Finite sum := by
  induction sum with
  | nil => exact ⟨_, by simp⟩
  | cons p sum ih => exact (h p (by simp)).append (ih fun q mem => h q (by simp [mem]))

theorem Ends.induct (ends : game.Ends) {motive : Position → Prop}
    (step : ∀ p, game.Legal p → (∀ parts, game.Option p parts → ∀ q ∈ parts, motive q) → motive p)
    (p : Position) : game.Legal p → motive p := by
  induction p using (InvImage.wf (fun q => game.measure.map (·.at q))
    (before_wf game.measure.length)).induction with | _ p ih
  exact fun legal => step p legal fun parts move q mem =>
    (ends p parts legal move q mem).elim fun legal lower => ih q lower legal

theorem Ends.finite (ends : game.Ends) (legal : ∀ p ∈ sum, game.Legal p) : game.Finite sum :=
  finite_of_parts fun p mem => ends.induct (motive := fun p => game.Finite [p])
    (fun _ _ ih => ⟨_, fun parts step => finite_of_parts (ih parts (step_single.1 step))⟩) p
      (legal p mem)

theorem Ends.legal (ends : game.Ends) (legal : ∀ p ∈ sum, game.Legal p) (step :
    game.Step sum next) :
    ∀ p ∈ next, game.Legal p := by
  obtain ⟨before, p, parts, after, rfl, move, rfl⟩ := step
  have := ends p parts (legal p (by simp)) move
  grind

/-- The two halves, among the sums that play can reach. In misère play a sum with no move is won. -/
theorem two_halves {reachable lost : List Position → Prop}
    (closed : ∀ sum next, reachable sum → game.Step sum next → reachable next)
    (finite : ∀ sum, reachable sum → game.Finite sum)
    (no_move : ∀ sum, reachable sum → lost sum →
      (∀ next, game.Step sum next → ¬ lost next) ∧ (game.misere → ∃ next, game.Step sum next))
    (some_move : ∀ sum, reachable sum → ¬ lost sum →
      (∃ next, game.Step sum next ∧ lost next) ∨ game.misere ∧ ∀ next, ¬ game.Step sum next)
    (h : reachable sum) : game.Wins sum ↔ ¬ lost sum := by
  constructor
  · intro wins
    induction wins with
    | stuck => grind
    | @move sum next step _ _ ih =>
      have := closed sum next h step
      have := some_move next this
      have := no_move sum h
      have := closed next
      grind
  · suffices (¬ lost sum → game.Wins sum) ∧ (lost sum → ∀ next, game.Step sum next → game.Wins next)
      from this.1
    induction finite sum h with | _ sum _ ih
    have ih next step := ih next step (closed _ _ h step)
    refine ⟨fun won => ?_, fun l next step => (ih next step).1 ((no_move sum h l).1 next step)⟩
    rcases some_move sum h won with ⟨next, step, l⟩ | ⟨misere, stuck⟩
    · exact .move step (no_move next (closed _ _ h step) l).2 ((ih next step).2 l)
    · exact .stuck misere stuck

/-! ## Sprague and Grundy's theorem -/

variable {value : Position → Nat}

@[simp] theorem nimSum_nil : nimSum value [] = 0 := rfl

@[simp] theorem nimSum_cons : nimSum value (p :: sum) = value p ^^^ nimSum value sum := rfl

@[simp] theorem nimSum_append :
    nimSum value (sum ++ more) = nimSum value sum ^^^ nimSum value more := by
  induction sum <;> simp [*, Nat.xor_assoc]

theorem xor_cancel {a b c : Nat} (h : a ^^^ c = b ^^^ c) : a = b := by
  simpa [Nat.xor_assoc] using congrArg (· ^^^ c) h

theorem xor_lt_iff {a b : Nat} (hb : b ≠ 0) : a ^^^ b < a ↔ a.testBit b.log2 := by
  have high : (a ^^^ b) / 2 ^ b.log2 / 2 = a / 2 ^ b.log2 / 2 := by
    simp only [Nat.div_div_eq_div_mul, ← Nat.pow_succ]
    rw [Nat.xor_div_two_pow, Nat.div_eq_of_lt Nat.lt_log2_self, Nat.xor_zero]
  have bit : (a ^^^ b).testBit b.log2 = !a.testBit b.log2 := by simp [Nat.testBit_log2 hb]
  have := @Nat.lt_of_div_lt_div (a ^^^ b) a (2 ^ b.log2)
  have := @Nat.lt_of_div_lt_div a (a ^^^ b) (2 ^ b.log2)
  simp only [Nat.testBit_eq_decide_div_mod_eq] at bit ⊢
  generalize (a ^^^ b) / 2 ^ b.log2 = x, a / 2 ^ b.log2 = y, a ^^^ b = c at *
  grind

theorem IsGrundy.changes (grundy : game.IsGrundy value) (legal : ∀ p ∈ sum, game.Legal p)
    (step : game.Step sum next) : nimSum value next ≠ nimSum value sum := by
  obtain ⟨before, p, parts, after, rfl, move, rfl⟩ := step
  refine fun same => (grundy p (legal p (by simp))).1 (canLeave_iff.2 ⟨parts, move, ?_⟩)
  refine xor_cancel (c := nimSum value before ^^^ nimSum value after) ?_
  simp only [nimSum_append, nimSum_cons] at same
  exact (Eq.trans (by ac_rfl) same).trans (by ac_rfl)

/-- Whatever has its top bit in the sum's value can be added to it by a move. -/
theorem IsGrundy.adds (grundy : game.IsGrundy value) (legal : ∀ p ∈ sum, game.Legal p) {change :
    Nat}
    (some : change ≠ 0) (bit : (nimSum value sum).testBit change.log2) :
    ∃ next, game.Step sum next ∧ nimSum value next = nimSum value sum ^^^ change := by
  induction sum with
  | nil => simp at bit
  | cons p sum ih =>
    rw [List.forall_mem_cons] at legal
    by_cases here : (value p).testBit change.log2
    · obtain ⟨parts, move, same⟩ :=
        canLeave_iff.1 ((grundy p legal.1).2 _ ((xor_lt_iff some).2 here))
      exact ⟨_, step_cons.2 (.inl ⟨parts, move, rfl⟩), by
        simp only [nimSum_append, nimSum_cons, same]; ac_rfl⟩
    · obtain ⟨rest, step, same⟩ := ih legal.2 (by simpa [here] using bit)
      exact ⟨_, step_cons.2 (.inr ⟨rest, step, rfl⟩), by simp [same, Nat.xor_assoc]⟩

/-- In normal play the mover wins a sum exactly when the exclusive or of its values is not 0. -/
theorem sprague_grundy (ends : game.Ends) (normal : game.misere = false) (grundy :
    game.IsGrundy value)
    (legal : ∀ p ∈ sum, game.Legal p) : game.Wins sum ↔ nimSum value sum ≠ 0 :=
  two_halves (reachable := fun sum => ∀ p ∈ sum, game.Legal p) (lost := (nimSum value · = 0))
    (fun _ _ => ends.legal) (fun _ => ends.finite)
    (fun _ legal zero => ⟨fun _ step => zero ▸ grundy.changes legal step, by simp [normal]⟩)
    (fun _ legal won => .inl (by simpa using grundy.adds legal won (Nat.testBit_log2 won))) legal

theorem nimSum_congr {other : Position → Nat} (h : ∀ p ∈ sum, value p = other p) :
    nimSum value sum = nimSum other sum := by induction sum <;> simp_all

theorem IsGrundy.unique (ends : game.Ends) {other : Position → Nat} (one : game.IsGrundy value)
    (two : game.IsGrundy other) : ∀ p, game.Legal p → value p = other p :=
  ends.induct fun p legal ih => by
    have same (v : Nat) :
      game.CanLeave p (nimSum value · = v) ↔ game.CanLeave p (nimSum other · = v) := by
      rw [canLeave_iff, canLeave_iff]
      exact exists_congr fun parts => and_congr_right fun move => by
        rw [nimSum_congr (ih parts move)]
    have one := one p legal
    have two := two p legal
    simp only [same] at one
    exact Nat.le_antisymm (Nat.not_lt.1 fun h => two.1 (one.2 _ h)) (Nat.not_lt.1 fun h =>
      one.1 (two.2 _ h))

end Game

end Fibnim
