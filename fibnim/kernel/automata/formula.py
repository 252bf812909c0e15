"""The first-order form of a claim. Its variables are tracks, and each holds a natural number."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from fibnim.errors import Undecided
from fibnim.kernel.automata.automaton import Automaton

Tracks: TypeAlias = tuple[str, ...]

VALUES, COUNTS = frozenset({"value", "shift", "numerator"}), frozenset({"index", "terms"})
INDEX_AGAINST_HEAP = "it compares an index with a heap, which is not a regular relation"


class NotFirstOrder(Undecided):
    """Some part of a claim has no form that automata decide."""


@dataclass(frozen=True)
class Linear:
    """The sum of coefficient * measure(track) is `==` or `<=` the constant, or `%`: congruent.

    The measures are `value`, `shift` and `numerator` (see `slopes`); or `index` (of a track that
    holds a place value) and `terms`; or, alone and as -gap <= constant, `gap`. The three groups
    never meet in one atom.
    """

    terms: tuple[tuple[str, str, int], ...]
    op: str
    constant: int
    modulus: int = 0

    @cached_property
    def tracks(self) -> Tracks:
        return tuple(dict.fromkeys(track for _, track, _ in self.terms))

    @cached_property
    def shape(self) -> "Linear":
        """The same with its tracks named by their places."""
        terms = tuple((kind, str(self.tracks.index(track)), n) for kind, track, n in self.terms)
        return Linear(terms, self.op, self.constant, self.modulus)

    @property
    def is_about_values(self) -> bool:
        return self.terms[0][0] in VALUES


@dataclass(frozen=True)
class Fixed:
    """The automaton accepts the numerals of the arguments."""

    automaton: Automaton
    arguments: Tracks
    label: str = ""

    def __post_init__(self) -> None:
        # Otherwise the answer could depend on how many zeros come first.
        automaton = self.automaton
        steady = automaton.offsets[1] > 0 and automaton.letters[0] == automaton.targets[0] == 0
        if not (steady or automaton.is_empty) or automaton.width != len(self.arguments):
            raise NotFirstOrder(f"the automaton of {self.label} is no relation on its arguments")

    @property
    def tracks(self) -> Tracks:
        return tuple(dict.fromkeys(self.arguments))


@dataclass(frozen=True)
class Not:
    inner: "Linear | Fixed | Block"

    @property
    def tracks(self) -> Tracks:
        return self.inner.tracks


@dataclass(frozen=True, eq=False)
class Block:
    """For some values of `bound`, all the parts hold. One that is `whole` joins no other."""

    bound: Tracks
    parts: tuple["Formula", ...]
    whole: bool = False

    @cached_property
    def tracks(self) -> Tracks:
        used = dict.fromkeys(track for part in self.parts for track in part.tracks)
        return tuple(track for track in used if track not in self.bound)


@dataclass(frozen=True)
class Between:
    """An atom that is not regular. It holds where `surely` does, and only where `possibly` does."""

    surely: "Formula"
    possibly: "Formula"

    @property
    def tracks(self) -> Tracks:
        return tuple(dict.fromkeys(self.surely.tracks + self.possibly.tracks))


Formula: TypeAlias = Linear | Fixed | Not | Block | Between

TRUE = Block((), ())
FALSE = Not(TRUE)


def negation(formula: Formula) -> Formula:
    if isinstance(formula, Between):
        return Between(negation(formula.possibly), negation(formula.surely))
    if isinstance(formula, Not):
        return formula.inner
    return FALSE if formula is TRUE else Not(formula)


def exists(bound: Iterable[str], parts: Iterable[Formula]) -> Formula:
    """Inner blocks are merged into this one, unless their names would clash."""
    names, given = list(bound), list(parts)
    if len(given) > 1:
        given = list(dict.fromkeys(given))
    taken: set[str] = set()
    flat: list[Formula] = []
    for part in given:
        if part is FALSE:
            return FALSE
        if isinstance(part, Block) and not part.whole:
            if part.bound and not taken:
                taken.update(names, *(each.tracks for each in given))
            if taken.isdisjoint(part.bound):
                names += part.bound
                taken.update(part.bound)
                flat += part.parts
                continue
        flat.append(part)
    if not flat:
        return TRUE
    flat = flat if flat == given else list(dict.fromkeys(flat))
    return flat[0] if len(flat) == 1 and not names else Block(tuple(names), tuple(flat))


def both(*parts: Formula) -> Formula:
    return exists((), parts)


def either(parts: Iterable[Formula]) -> Formula:
    options = [part for part in parts if part is not FALSE]
    return options[0] if len(options) == 1 else negation(both(*map(negation, map(whole, options))))


def alternatives(formula: Formula) -> list[Formula]:
    """It holds just where one of these does."""
    if isinstance(formula, Not) and isinstance(formula.inner, Block) and not formula.inner.bound:
        options = map(negation, formula.inner.parts)
        return [replace(each, whole=False) if isinstance(each, Block) else each for each in options]
    return [formula]


def whole(formula: Formula) -> Formula:
    """The same, to be built once however often it is used."""
    if isinstance(formula, Not):
        return negation(whole(formula.inner))
    if isinstance(formula, Block) and formula.parts and not formula.whole:
        return Block(formula.bound, formula.parts, whole=True)
    return formula


def iff(one: Formula, other: Formula) -> Formula:
    one, other = whole(one), whole(other)
    return either([both(one, other), both(negation(one), negation(other))])


def bounded(formula: Formula, above: bool) -> Formula:
    """With no `Between`: a formula that follows from this one if `above`, and else implies it."""
    done: dict[tuple[Formula, bool], Formula] = {}

    def visit(part: Formula, above: bool) -> Formula:
        if isinstance(part, Between):
            return part.possibly if above else part.surely
        if isinstance(part, Not):
            inner = visit(part.inner, not above)
            return part if inner is part.inner else negation(inner)
        if isinstance(part, Block) and (part, above) not in done:
            parts = tuple(visit(inner, above) for inner in part.parts)
            done[part, above] = part if parts == part.parts else replace(part, parts=parts)
        return done.get((part, above), part)

    return visit(formula, above)


def bounds(formula: Formula) -> list[Formula]:
    """Itself; or, if it has a `Between`, a formula on each side of it."""
    return list(dict.fromkeys(bounded(formula, above) for above in (False, True)))
