import Fibnim.Automata.Reader

/-!
# Patterns of figures

The state is a set of Antimirov's partial derivatives: the patterns that the figures still to come
may fit.
-/

namespace Fibnim

def Pattern.fitsEmpty : Pattern → Bool
  | empty | star _ => true
  | oneOf _ => false
  | either p q => p.fitsEmpty || q.fitsEmpty
  | next p q => p.fitsEmpty && q.fitsEmpty

def Pattern.after (figure : Nat) : Pattern → List Pattern
  | empty => []
  | oneOf figures => if figure ∈ figures then [empty] else []
  | either p q => p.after figure ++ q.after figure
  | next p q => (p.after figure).map (next · q) ++ bif p.fitsEmpty then q.after figure else []
  | star p => (p.after figure).map (next · (star p))

/-- All that `after` can ever give. Soundness asks nothing of it. -/
def Pattern.derivatives : Pattern → List Pattern
  | empty => []
  | oneOf _ => [empty]
  | either p q => p.derivatives ++ q.derivatives
  | next p q => p.derivatives.map (next · q) ++ q.derivatives
  | star p => p.derivatives.map (next · (star p))

namespace Pattern

variable {p q : Pattern} {word : List Nat} {figure : Nat}

theorem fits_either : (either p q).Fits word ↔ p.Fits word ∨ q.Fits word :=
  ⟨fun | .left h => .inl h | .right h => .inr h, fun h => h.elim .left .right⟩

theorem fits_next : (next p q).Fits word ↔ ∃ u v, word = u ++ v ∧ p.Fits u ∧ q.Fits v :=
  ⟨fun | .next h k => ⟨_, _, rfl, h, k⟩, fun ⟨_, _, same, h, k⟩ => same ▸ .next h k⟩

theorem fitsEmpty_iff : p.fitsEmpty ↔ p.Fits [] := by
  induction p with
  | empty => exact iff_of_true rfl .empty
  | star => exact iff_of_true rfl .never
  | oneOf => exact iff_of_false nofun nofun
  | either _ _ hp hq => simp [fitsEmpty, fits_either, hp, hq]
  | next _ _ hp hq => simp [fitsEmpty, fits_next, hp, hq, and_assoc]

theorem fits_of_after {r : Pattern} (mem : r ∈ p.after figure) (h : r.Fits word) :
    p.Fits (figure :: word) := by
  induction p generalizing r word with simp only [after] at mem
  | empty => exact nomatch mem
  | oneOf figures =>
    obtain ⟨member, rfl⟩ : figure ∈ figures ∧ r = empty := by simpa using mem
    cases h
    exact .oneOf member
  | either _ _ hp hq => exact (List.mem_append.1 mem).elim (.left <| hp · h) (.right <| hq · h)
  | next p _ hp hq =>
    rcases List.mem_append.1 mem with mem | mem
    · obtain ⟨_, inner, rfl⟩ := List.mem_map.1 mem
      obtain ⟨_, _, rfl, first, second⟩ := fits_next.1 h
      exact .next (hp inner first) second
    · cases nothing : p.fitsEmpty <;> rw [nothing] at mem
      · exact nomatch mem
      · exact .next (fitsEmpty_iff.1 nothing) (hq mem h)
  | star _ hp =>
    obtain ⟨_, inner, rfl⟩ := List.mem_map.1 mem
    obtain ⟨_, _, rfl, first, second⟩ := fits_next.1 h
    exact .again (hp inner first) second

theorem after_of_fits {whole : List Nat} (h : p.Fits whole) (same : whole = figure :: word) :
    ∃ r ∈ p.after figure, r.Fits word := by
  induction h generalizing word with
  | empty | never => exact nomatch same
  | oneOf member => cases same; exact ⟨empty, by simp [after, member], .empty⟩
  | left _ ih | right _ ih => exact (ih same).imp fun _ h => ⟨by simp [after, h.1], h.2⟩
  | next first second hp hq =>
    rcases List.append_eq_cons_iff.1 same with ⟨rfl, same⟩ | ⟨_, begins, rfl⟩
    · exact (hq same).imp fun _ h => ⟨by simp [after, h.1, fitsEmpty_iff.2 first], h.2⟩
    · obtain ⟨r, mem, h⟩ := hp begins
      exact ⟨_, by simp [after, mem], .next h second⟩
  | again _ second hp hq =>
    rcases List.append_eq_cons_iff.1 same with ⟨rfl, same⟩ | ⟨_, begins, rfl⟩
    · exact hq same
    · obtain ⟨r, mem, h⟩ := hp begins
      exact ⟨_, by simp [after, mem], .next h second⟩

end Pattern

namespace Automata

def chosen : List Pattern → Nat → List Pattern
  | [], _ => []
  | p :: others, set => (bif set % 2 == 1 then [p] else []) ++ chosen others (set / 2)

/-- State 2 has given up, state 3 is before the first figure, and the others are sets. -/
def setCode (known set : List Pattern) : Nat :=
  force (known.foldr (fun p later => (set.contains p).toNat + 2 * later) 0) fun bits =>
    bif set.all (chosen known bits).contains && (chosen known bits).all set.contains then bits + 4
    else 2

def stateSet (p : Pattern) (s : Nat) : List Pattern :=
  bif s == 3 then [p] else chosen p.derivatives (s - 4)

def matching (radix : Nat) (p : Pattern) : Reader where
  start := 3
  step s c := bif s == 2 || s == 3 && c % radix == 0 then s
    else setCode p.derivatives ((stateSet p s).flatMap (Pattern.after (c % radix)))
  answer s := bif s == 2 then 2 else ((stateSet p s).any Pattern.fitsEmpty).toNat

theorem figures_eq (N : Numeration) {L x : Nat} (h : x < N.place L) :
    figures N.place x = (lastFigures N.place L x).dropWhile (· = 0) := by
  have longer (L : Nat) (h : x < N.place L) (n : Nat) :
    (lastFigures N.place (L + n) x).dropWhile (· = 0) =
      (lastFigures N.place L x).dropWhile (· = 0) := by
    induction n with
    | zero => rfl
    | succ n ih =>
      have small := Nat.lt_of_lt_of_le h (N.place_le (Nat.le_add_right L n))
      simp [lastFigures, Nat.div_eq_of_lt small, Nat.mod_eq_of_lt small, ih]
  rw [figures, ← longer x (N.lt_place x) L, Nat.add_comm, longer L h]

theorem matching_reads (N : Numeration) (p : Pattern) :
    (matching N.radix p).Reads N 1 fun xs => p.Fits (figures N.place (xs.getD 0 0)) := by
  let left (s L x : Nat) := (lastFigures N.place L x).dropWhile (s = 3 ∧ · = 0)
  have plain {s : Nat} (h : s ≠ 3) (L x : Nat) : left s L x = lastFigures N.place L x := by
    cases L <;> simp [left, lastFigures, h]
  refine Reader.reads (σ := Nat ⊕ Prop) (Sum.elim (· + 3) fun _ => 2)
    (Sum.elim (fun s L xs => ∃ r ∈ stateSet p (s + 3), r.Fits (left (s + 3) L (xs.getD 0 0)))
      fun p _ _ => p)
    (fun L xs fit => ⟨.inl 0, rfl, by rw [figures_eq N (fit.getD 0)]; simp [stateSet, left]⟩)
    (by rintro (_ | _) _ _ _ h <;> simp at h; omega) ?_ ?_
  · rintro (s | q) L xs fit -
    case inr => exact ⟨.inr q, rfl, .rfl⟩
    have first := fit.figure 0
    simp only [Nat.pow_zero, Nat.div_one] at first
    simp only [matching, first, Sum.elim_inl]
    by_cases leading : s + 3 = 3 ∧ xs.getD 0 0 / N.place L = 0
    · obtain rfl : s = 0 := by omega
      refine ⟨.inl 0, by rw [leading.2]; rfl, ?_⟩
      simp only [Sum.elim_inl, left, lastFigures, leading.2, Numeration.getD_rest]
      rfl
    rw [show (s + 3 == 2 || s + 3 == 3 && xs.getD 0 0 / N.place L == 0) = false by grind]
    simp only [cond_false, setCode, force_eq]
    generalize List.foldr _ 0 p.derivatives = bits
    cases same : _ && _
    · exact ⟨.inr _, rfl, .rfl⟩
    refine ⟨.inl (bits + 1), rfl, ?_⟩
    have : left (s + 3) (L + 1) (xs.getD 0 0) = _ :=
      List.dropWhile_cons_of_neg (mt of_decide_eq_true leading)
    simp only [Bool.and_eq_true, List.all_eq_true, List.contains_iff_mem, List.mem_flatMap] at same
    rw [Sum.elim_inl, this, plain (by omega), Numeration.getD_rest]
    constructor
    · rintro ⟨r, mem, h⟩
      obtain ⟨q, hq, mem⟩ := same.2 r mem
      exact ⟨q, hq, Pattern.fits_of_after mem h⟩
    · rintro ⟨q, hq, h⟩
      obtain ⟨r, mem, h⟩ := Pattern.after_of_fits h rfl
      exact ⟨r, same.1 r ⟨q, hq, mem⟩, h⟩
  · rintro (s | q) xs - -
    · exact says_toNat (b := (stateSet p (s + 3)).any Pattern.fitsEmpty)
        (by simp [left, lastFigures, Pattern.fitsEmpty_iff])
    · exact nofun

end Fibnim.Automata
