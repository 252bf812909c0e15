import Fibnim.Games.Obligations

/-!
# Solutions that are residues

A residue by a modulus that varies is not linear. But if a move lowers its number by at most the
modulus, the residue after the move is linear in the one before, and the quotient can be forgotten.

A recursion whose values are unbounded may still have simple residues, if its body respects them.
-/

namespace Fibnim

open Classical

structure Residue where
  number : Position → Int
  modulus : Position → Int

def Residue.of (R : Residue) (p : Position) : Int := Int.fmod (R.number p) (R.modulus p)

attribute [local instance high] Classical.propDecidable in
/-- The residue at `q`, if that at `p` is `r`. -/
noncomputable def Residue.after (R : Residue) (r : Int) (p q : Position) : Int :=
  let lowered := r + R.number q - R.number p
  if lowered < 0 then lowered + R.modulus p else lowered

namespace Game

/-- The moves keep the modulus, and `holds` is true of whatever the residue may be. -/
def ByResidue (game : Game) (R : Residue) (holds : Int → Position → Prop) : Prop :=
  game.Always fun p =>
  0 ≤ R.number p ∧ 0 < R.modulus p ∧
  (¬ game.CanLeave p fun parts => ¬ parts.foldr (fun q others => (R.modulus q = R.modulus p ∧
    R.number q ≤ R.number p ∧ R.number p ≤ R.number q + R.modulus p) ∧ others) True) ∧
  ∀ r, 0 ≤ r → r < R.modulus p → R.number p = r ∨ r + R.modulus p ≤ R.number p → holds r p

def IsWonByResidue (game : Game) (R : Residue) (won : Int → Position → Prop) : Prop :=
  game.ByResidue R fun r p => game.WonAt (won r p) (fun q => won (R.after r p q) q) p

def HasValuesByResidue (game : Game) (R : Residue) (value : Int → Position → Int) : Prop :=
  game.ByResidue R fun r p =>
    0 ≤ value r p ∧ game.ValueAt (value r p) (fun q => value (R.after r p q) q) p

variable {game : Game} {R : Residue} {p : Position}

theorem ByResidue.at {holds : Int → Position → Prop} (h : game.ByResidue R holds) (legal :
    game.Legal p) :
    holds (R.of p) p ∧ ∀ parts, game.Option p parts → ∀ q ∈ parts, R.after (R.of p) p q =
      R.of q := by
  obtain ⟨natural, positive, kept, holds⟩ := Always.at h legal
  have after (r : Int) (q : Position) : R.after r p q = if r + R.number q - R.number p < 0
      then r + R.number q - R.number p + R.modulus p else r + R.number q - R.number p := by
    simp [Residue.after]
  simp only [Residue.of]
  generalize R.modulus p = m, R.number p = n at *
  have low := Int.emod_nonneg n (Int.ne_of_gt positive)
  have high := Int.emod_lt_of_pos n positive
  rw [Int.fmod_eq_emod_of_nonneg _ (by omega)]
  refine ⟨holds _ low high ?_, fun parts move q mem => ?_⟩
  · have := Int.emod_add_mul_ediv n m
    have := Int.ediv_nonneg natural (Int.le_of_lt positive)
    have := @Int.mul_le_mul_of_nonneg_left 1 (n / m) m
    grind
  · obtain ⟨same, _, _⟩ := forall_parts kept move q mem
    have congruent : (n % m + R.number q - n) % m = R.number q % m := by
      rw [Int.add_sub_assoc, Int.emod_add_emod]; congr 1; omega
    rw [after, same, Int.fmod_eq_emod_of_nonneg _ (by omega), ← congruent]
    split
    · rw [← Int.add_emod_right (_ - n), Int.emod_eq_of_lt (a := _ + m)] <;> omega
    · rw [Int.emod_eq_of_lt (a := _ - n)] <;> omega

theorem IsWonByResidue.isWonAt {won : Int → Position → Prop} (h : game.IsWonByResidue R won) :
    game.IsWonAt fun p => won (R.of p) p := always_of fun p legal => by
  obtain ⟨holds, same⟩ := ByResidue.at h legal
  refine holds.trans (or_congr_left (canLeave_congr fun | [], _ => .rfl | q :: _, move => ?_))
  simp only [IsLost, same _ move q (by simp)]

theorem HasValuesByResidue.grundy_eq {value : Int → Position → Int} (h :
    game.HasValuesByResidue R value)
    (ends : game.Ends) (p : Position) :
    game.grundy p = if game.Legal p then value (R.of p) p else 0 := by
  have cast {p : Position} (legal : game.Legal p) := Int.toNat_of_nonneg (ByResidue.at h legal).1.1
  have values : game.HasValues fun p => (value (R.of p) p).toNat := always_of fun p legal => by
    obtain ⟨⟨-, holds⟩, same⟩ := ByResidue.at h legal
    have agree (v : Int) : game.CanLeave p (worth (fun p => (value (R.of p) p).toNat) · = v) ↔
        game.CanLeave p (worth (fun q => value (R.after (R.of p) p q) q) · = v) :=
      canLeave_congr fun parts move => by
        rw [worth_congr fun q mem => (cast (ends p parts legal move q mem).1).trans
          (congrArg (value · q) (same parts move q mem).symm)]
    simpa only [ValueAt, agree, cast legal] using holds
  exact (values.isGrundy.grundy_eq ends p).trans (ite_congr rfl cast fun _ => rfl)

end Game

/-- The residue of the body depends only on those of its calls. -/
def Respects (size : Nat) (body : (Position → Int) → Curried Int size) (modulus : Int) : Prop :=
  ∀ f g : Position → Int, (∀ q, f q % modulus = g q % modulus) →
    Every size fun p => (body f).at p % modulus = (body g).at p % modulus

theorem Solves.recursion_mod {size : Nat} {body : (Position → Int) → Curried Int size} {modulus :
    Int}
    {guess : Position → Int} (h : Solves size 0 body (fun x y => x = y % modulus) guess)
    (respects : Respects size body modulus) (p : Position) :
    recursion size 0 body p % modulus = if Natural size p then guess p else 0 := by
  induction p using (before_wf size).induction with | _ p ih
  rw [recursion_unfold]
  split
  next natural =>
    refine (Every.at (respects _ _ fun q => ?_) natural).trans (Every.at h natural).symm
    split
    next earlier => simpa [earlier.1] using congrArg (· % modulus) (ih q earlier.2)
    rfl
  exact Int.zero_emod _

macro "body_respects" : tactic =>
  `(tactic| simp only [Respects, Every, Curried.at, List.headD_cons, List.tail_cons] <;> grind)

/-- Shows which positions of a game are legal. -/
macro "legal_in " game:ident : tactic =>
  `(tactic| simp [$game:ident, Game.Legal, Natural, Curried.at] <;> grind)

/-- Shows a claim that is plain once its games are replaced by their formulas. -/
macro "by_rewriting" "[" facts:ident,* "]" : tactic =>
    `(tactic| simp only [$[$facts:ident],*] <;> grind)

end Fibnim
