import Fibnim.Games.Play
import Fibnim.Statement.Language

/-!
# What is left to check

For a given game or recursion, each of these properties unfolds to a first-order formula.
-/

namespace Fibnim

open Classical

/-- It holds of every so many natural numbers. -/
def Every : Nat → (Position → Prop) → Prop
  | 0, property => property []
  | size + 1, property => ∀ x, 0 ≤ x → Every size fun p => property (x :: p)

theorem Every.at {property : Position → Prop} :
    ∀ {size p}, Every size property → Natural size p → property p
  | 0, [], h, _ => h
  | size + 1, x :: _, h, natural =>
    Every.at (size := size) (property := (property <| x :: ·)) (h x natural.1) natural.2

theorem Every.of {property : Position → Prop} :
    ∀ {size}, (∀ p, Natural size p → property p) → Every size property
  | 0, h => h [] trivial
  | size + 1, h => fun x natural => Every.of (size := size) fun p others =>
    h (x :: p) ⟨natural, others⟩

namespace Game

variable (game : Game)

def Always (property : Position → Prop) : Prop :=
  Every game.size fun p => game.given.at p → property p

def Descends : Prop := game.Always fun p => ¬ game.CanLeave p fun parts =>
  ¬ parts.foldr (fun q others => (game.Legal q ∧ game.Lower q p) ∧ others) True

def NeverSplits : Prop :=
  game.Always fun p => ¬ game.CanLeave p fun | _ :: _ :: _ => True | _ => False

def IsLost (won : Position → Prop) : List Position → Prop
  | [] => bif game.misere then False else True
  | q :: _ => ¬ won q

/-- Both halves at once, for a game that never splits. -/
def WonAt (here : Prop) (won : Position → Prop) (p : Position) : Prop :=
  here ↔ game.CanLeave p (game.IsLost won) ∨ bif game.misere then ¬ game.CanLeave p fun _ =>
    True else False

def IsWonAt (won : Position → Prop) : Prop := game.Always fun p => game.WonAt (won p) won p

def worth (value : Position → Int) : List Position → Int
  | [] => 0
  | [q] => value q
  | q :: others => Claim.xor (value q) (worth value others)

def ValueAt (here : Int) (value : Position → Int) (p : Position) : Prop :=
  ¬ game.CanLeave p (worth value · = here) ∧ ∀ v, 0 ≤ v → v < here →
    game.CanLeave p (worth value · = v)

def HasValues (value : Position → Int) : Prop := game.Always fun p => game.ValueAt (value p) value p

variable {game} {p : Position}

theorem Always.at {property : Position → Prop} (h : game.Always property) (legal : game.Legal p) :
    property p := Every.at h legal.1 legal.2

theorem always_of {property : Position → Prop} (h : ∀ p, game.Legal p → property p) :
    game.Always property := Every.of fun p natural given => h p ⟨natural, given⟩

theorem forall_parts {good : Position → Prop} {parts : List Position}
    (h : ¬ game.CanLeave p fun parts => ¬ parts.foldr (fun q others => good q ∧ others) True)
    (move : game.Option p parts) : ∀ q ∈ parts, good q := by
  have := not_not.1 fun bad => h (canLeave_iff.2 ⟨parts, move, bad⟩)
  clear move h
  induction parts <;> simp_all

theorem canLeave_congr {one other : List Position → Prop}
    (h : ∀ parts, game.Option p parts → (one parts ↔ other parts)) :
    game.CanLeave p one ↔ game.CanLeave p other := by
  rw [canLeave_iff, canLeave_iff]
  exact exists_congr fun parts => and_congr_right (h parts)

theorem worth_congr {one other : Position → Int} {parts : List Position} (h :
    ∀ q ∈ parts, one q = other q) :
    worth one parts = worth other parts := by fun_induction worth one parts <;> simp_all [worth]

theorem Descends.ends (h : game.Descends) : game.Ends := fun _ _ legal => forall_parts (h.at legal)

theorem IsWonAt.wins_iff {won : Position → Prop} (h : game.IsWonAt won) (ends : game.Ends)
    (whole : game.NeverSplits) (p : Position) : game.wins p ↔ game.Legal p ∧ won p := by
  let reachable (sum : List Position) := sum = [] ∨ ∃ p, sum = [p] ∧ game.Legal p
  have halves (sum : List Position) (reached : reachable sum) : ¬ game.IsLost won sum ↔
      (∃ next, game.Step sum next ∧ game.IsLost won next) ∨ game.misere ∧ ∀ next,
        ¬ game.Step sum next := by
    rcases reached with rfl | ⟨p, rfl, legal⟩
    · cases misere : game.misere <;> simp [IsLost, misere]
    · rw [IsLost, not_not, show won p ↔ _ from h.at legal, canLeave_iff, canLeave_iff]
      cases game.misere <;> simp
  refine and_congr_right fun legal =>
    (two_halves (reachable := reachable) (lost := game.IsLost won) ?_
    (fun sum reached => ends.finite
      (by grind)) (fun sum reached => by have := halves sum reached; grind)
    (fun sum reached => (halves sum reached).1) (.inr ⟨p, rfl, legal⟩)).trans not_not
  rintro _ next (rfl | ⟨p, rfl, legal⟩) step
  · exact (not_step_nil step).elim
  rw [step_single] at step
  match next with
  | [] => exact .inl rfl
  | [q] => exact .inr ⟨q, rfl, (ends p _ legal step q (by simp)).1⟩
  | _ :: _ :: _ => exact (whole.at legal (canLeave_iff.2 ⟨_, step, trivial⟩)).elim

theorem worth_eq (value : Position → Nat) (sum : List Position) :
    worth (value ·) sum = nimSum value sum := by
  fun_induction worth with
  | case1 => rfl
  | case2 => simp
  | case3 q others _ ih => rw [ih]; rfl

theorem HasValues.isGrundy {value : Position → Nat} (h : game.HasValues (value ·)) :
    game.IsGrundy value := fun p legal => by
  have := h.at legal
  simp only [ValueAt, worth_eq] at this
  exact ⟨by simpa only [Int.natCast_inj] using this.1, fun v less => by
    simpa only [Int.natCast_inj] using this.2 v (by omega) (by omega)⟩

theorem IsGrundy.grundy_eq {value : Position → Nat} (h : game.IsGrundy value) (ends : game.Ends)
    (p : Position) : game.grundy p = if game.Legal p then (value p : Int) else 0 :=
  ite_congr rfl (fun legal => congrArg _ ((epsilon_spec ⟨value, h⟩).unique ends h p legal)) fun _ =>
    rfl

theorem IsGrundy.wins_iff {value : Position → Nat} (h : game.IsGrundy value) (ends : game.Ends)
    (normal : game.misere = false) (p : Position) :
    game.wins p ↔ game.Legal p ∧ ¬ (value p : Int) = 0 :=
  and_congr_right fun legal => by simp [sprague_grundy ends normal h, legal]

end Game

/-- The guess obeys the equation of a recursion. -/
def Solves {α : Type} (size : Nat) (nothing : α) (body : (Position → α) → Curried α size)
    (same : α → α → Prop) (guess : Position → α) : Prop := Every size fun p =>
  same (guess p) ((body fun q => if Earlier size q p then guess q else nothing).at p)

theorem recursion_unfold {α : Type} (size : Nat) (nothing : α) (body :
    (Position → α) → Curried α size) :
    ∀ p, recursion size nothing body p = if Natural size p then
      (body fun q => if Earlier size q p then
        recursion size nothing body q else nothing).at p else nothing :=
  epsilon_spec_aux _ (p := fun f : Position → α => ∀ p, f p = if Natural size p then
      (body fun q => if Earlier size q p then f q else nothing).at p else nothing)
    ⟨(before_wf size).fix fun p f => if Natural size p then
      (body fun q => if h : Earlier size q p then f q h.2 else nothing).at p else nothing,
      WellFounded.fix_eq _ _⟩

theorem Solves.recursion_eq {α : Type} {size : Nat} {nothing : α} {body :
    (Position → α) → Curried α size}
    {same : α → α → Prop} {guess : Position → α} (h : Solves size nothing body same guess)
    (equal : ∀ {x y}, same x y → x = y) (p : Position) :
    recursion size nothing body p = if Natural size p then guess p else nothing := by
  induction p using (before_wf size).induction with | _ p ih
  refine (recursion_unfold ..).trans (ite_congr rfl (fun natural => ?_) fun _ => rfl)
  rw [equal (Every.at h natural)]
  congr
  exact funext fun q => ite_congr rfl (fun h => by rw [ih q h.2, if_pos h.1]) fun _ => rfl

theorem Solves.recursion_iff {size : Nat} {body : (Position → Prop) → Curried Prop size}
    {guess : Position → Prop} (h : Solves size False body Iff guess) (p : Position) :
    recursion size False body p ↔ if Natural size p then guess p else False :=
  iff_of_eq (h.recursion_eq propext p)

end Fibnim
