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
  | size + 1, x :: _, h, natural => Every.at (size := size) (property := (property <| x :: ·)) (h x natural.1) natural.2

namespace Game

variable (game : Game)

def Always (property : Position → Prop) : Prop := Every game.size fun p => game.given.at p → property p

def Descends : Prop := game.Always fun p => ¬ game.CanLeave p fun parts =>
  ¬ parts.foldr (fun q others => (game.Legal q ∧ game.Lower q p) ∧ others) True

def NeverSplits : Prop := game.Always fun p => ¬ game.CanLeave p fun | _ :: _ :: _ => True | _ => False

def IsLost (won : Position → Prop) : List Position → Prop
  | [] => bif game.misere then False else True
  | q :: _ => ¬ won q

/-- Both halves at once, for a game that never splits. -/
def IsWonAt (won : Position → Prop) : Prop := game.Always fun p =>
  (won p ↔ game.CanLeave p (game.IsLost won) ∨ bif game.misere then ¬ game.CanLeave p fun _ => True else False)

def worth (value : Position → Int) : List Position → Int
  | [] => 0
  | [q] => value q
  | q :: others => Claim.xor (value q) (worth value others)

def HasValues (value : Position → Int) : Prop := game.Always fun p =>
  ¬ game.CanLeave p (worth value · = value p) ∧
    ∀ v, 0 ≤ v → v < value p → game.CanLeave p (worth value · = v)

variable {game} {p : Position}

theorem Always.at {property : Position → Prop} (h : game.Always property) (legal : game.Legal p) :
    property p := Every.at h legal.1 legal.2

theorem Descends.ends (h : game.Descends) : game.Ends := fun p parts legal move => by
  have := not_exists.1 (mt canLeave_iff.2 (h.at legal)) parts
  replace := not_not.1 (not_and.1 this move)
  clear move
  induction parts <;> simp_all

theorem IsWonAt.wins_iff {won : Position → Prop} (h : game.IsWonAt won) (ends : game.Ends)
    (whole : game.NeverSplits) (p : Position) : game.wins p ↔ game.Legal p ∧ won p := by
  let reachable (sum : List Position) := sum = [] ∨ ∃ p, sum = [p] ∧ game.Legal p
  have halves (sum : List Position) (reached : reachable sum) : ¬ game.IsLost won sum ↔
      (∃ next, game.Step sum next ∧ game.IsLost won next) ∨ game.misere ∧ ∀ next, ¬ game.Step sum next := by
    rcases reached with rfl | ⟨p, rfl, legal⟩
    · cases misere : game.misere <;> simp [IsLost, misere]
    · rw [IsLost, not_not, h.at legal, canLeave_iff, canLeave_iff]
      cases game.misere <;> simp
  refine and_congr_right fun legal => (two_halves (reachable := reachable) (lost := game.IsLost won) ?_
    (fun sum reached => ends.finite (by grind)) (fun sum reached => by have := halves sum reached; grind)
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
  simp only [worth_eq] at this
  exact ⟨by simpa only [Int.natCast_inj] using this.1, fun v less => by
    simpa only [Int.natCast_inj] using this.2 v (by omega) (by omega)⟩

theorem IsGrundy.grundy_eq {value : Position → Nat} (h : game.IsGrundy value) (ends : game.Ends)
    (p : Position) : game.grundy p = if game.Legal p then (value p : Int) else 0 :=
  ite_congr rfl (fun legal => congrArg _ ((epsilon_spec ⟨value, h⟩).unique ends h p legal)) fun _ => rfl

theorem IsGrundy.wins_iff {value : Position → Nat} (h : game.IsGrundy value) (ends : game.Ends)
    (normal : game.misere = false) (p : Position) : game.wins p ↔ game.Legal p ∧ ¬ (value p : Int) = 0 :=
  and_congr_right fun legal => by simp [sprague_grundy ends normal h, legal]

end Game

/-- The guess obeys the equation of a recursion. -/
def Solves {α : Type} (size : Nat) (nothing : α) (body : (Position → α) → Curried α size)
    (same : α → α → Prop) (guess : Position → α) : Prop := Every size fun p =>
  same (guess p) ((body fun q => if Earlier size q p then guess q else nothing).at p)

theorem Solves.recursion_eq {α : Type} {size : Nat} {nothing : α} {body : (Position → α) → Curried α size}
    {same : α → α → Prop} {guess : Position → α} (h : Solves size nothing body same guess)
    (equal : ∀ {x y}, same x y → x = y) (p : Position) :
    recursion size nothing body p = if Natural size p then guess p else nothing := by
  have earlier {f : Position → α} {p : Position} (natural : Natural size p)
      (agree : ∀ q, Before size q p → f q = if Natural size q then guess q else nothing) :
      (body fun q => if Earlier size q p then f q else nothing).at p = guess p := by
    rw [equal (Every.at h natural)]
    congr
    exact funext fun q => ite_congr rfl (fun h => by rw [agree q h.2, if_pos h.1]) fun _ => rfl
  have equation : ∀ p, recursion size nothing body p = _ := epsilon_spec_aux _
    (p := fun f : Position → α => ∀ p, f p = if Natural size p then
      (body fun q => if Earlier size q p then f q else nothing).at p else nothing)
    ⟨fun p => if Natural size p then guess p else nothing, fun p =>
      ite_congr rfl (fun natural => (earlier natural fun _ _ => rfl).symm) fun _ => rfl⟩
  induction p using (before_wf size).induction with | _ p ih
  exact (equation p).trans (ite_congr rfl (earlier · ih) fun _ => rfl)

end Fibnim
