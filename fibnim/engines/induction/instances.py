"""Guessing which instances a proof needs, from the terms in its goal."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from heapq import nsmallest
from itertools import chain, islice, product
from typing import TypeAlias

from fibnim.engines.induction.terms import (
    Application,
    Terms,
    applications,
    head_and_args,
    is_application,
    outside_loops,
    plus,
    solved,
)
from fibnim.kernel.induction.proof import EACH, UNFOLD, Fact, Use
from fibnim.kernel.induction.unfolding import first_deciding
from fibnim.language.game import GameFunction
from fibnim.language.tree import (
    Call,
    Endless,
    Extreme,
    Function,
    HasValue,
    Loop,
    Name,
    Number,
    Over,
    Tree,
    free_names,
    inside_of,
    substitute,
    unused_name,
    walk,
)

Offer: TypeAlias = tuple[str, tuple[int, ...]]

_TERMS_PER_PATTERN, _LARGEST_TERM, _LOOPS_A_ROUND = 24, 40, 6
_UNFOLDINGS_A_ROUND, _INSTANCES_A_LEMMA, _LEMMA_INSTANCES_A_ROUND = 24, 8, 40
_VALUES_PER_NAME, _TUPLES_PER_LEMMA = 10, 64
_PARTS_A_SEARCH, _LARGEST_BODY = 60_000, 1_000


@dataclass
class Allowance:
    """How many more parts of formulas one search may write out."""

    parts: int = _PARTS_A_SEARCH

    def spend(self, formula: Tree) -> None:
        self.parts -= sum(1 for _ in islice(walk(formula), max(self.parts, 0)))


@dataclass
class Instances:
    """It grows in rounds, and the terms of each round's instances feed the next.

    `library` facts say which terms call for them. The `others` are a file's earlier theorems, a
    proof's own steps and the hypothesis; they are matched on the terms that they have.
    """

    terms: Terms
    allowance: Allowance
    formula: Callable[[Use], Tree]
    names: Sequence[str]
    library: Sequence[Fact]
    others: Sequence[Fact] = ()
    guesses: Callable[[Loop], Iterable[Tree]] = lambda _: ()
    found: dict[Use, None] = field(default_factory=dict)
    _met: dict[Hashable, dict[tuple[int, ...], Application]] = field(default_factory=dict)
    _offered: set[Offer] = field(default_factory=set)
    _witnesses: dict[int, None] = field(default_factory=dict)
    _unfolded: set[Tree] = field(default_factory=set)
    _unread: list[Tree] = field(default_factory=list)

    def meet(self, *trees: Tree) -> None:
        self._unread += trees

    def add(self, use: Use) -> None:
        self.found[use] = None
        self._offered.add((use.name, tuple(map(self.terms.number, use.args))))
        self.meet(self.formula(use))
        self.allowance.spend(self.formula(use))
        if use.name == UNFOLD or self._is_guessed(use):
            self._unfolded.update(map(self.terms.tidy, applications(self.formula(use))))
        match use:
            case Use("unfold", (Over("all" | "any") | Endless("all" | "any") as loop,)):
                self._witnesses[self.terms.number(first_deciding(loop))] = None
            case Use("each", (Extreme(_, name, _, _, test, Name(body)) as loop, _)) if body == name:
                # It is its own witness, and a simpler one than its unfolding will name.
                self.meet(substitute(test, {name: loop}))

    def _is_guessed(self, use: Use) -> bool:
        if use.name != EACH or not isinstance(loop := use.args[0], Loop):
            return False
        return use.args[1] in map(self.terms.tidy, self.guesses(loop))

    def grow(self, quota: int) -> None:
        """Add that many of the library's simplest new instances, and some of every other kind."""
        for node in filter(is_application, outside_loops(*self._unread)):
            met = self.terms.application(node)
            self._met.setdefault(met.head, {}).setdefault(met.args, met)
        self._unread.clear()
        pools = {
            head: nsmallest(
                _TERMS_PER_PATTERN,
                (each for each in met.values() if each.size <= _LARGEST_TERM),
                key=lambda each: each.size,
            )
            for head, met in self._met.items()
        }
        matched = (self._cheapest(self._matches(f, pools), _INSTANCES_A_LEMMA) for f in self.others)
        chosen = [
            *self._cheapest((o for f in self.library for o in self._triggered(f, pools)), quota),
            *self._cheapest(self._unfoldings(pools), _UNFOLDINGS_A_ROUND),
            *self._cheapest((o for offers in matched for o in offers), _LEMMA_INSTANCES_A_ROUND),
        ]
        for (name, args), _ in chosen:
            if self.allowance.parts > 0:
                self.add(Use(name, tuple(self.terms.trees[arg] for arg in args)))

    def _cheapest(self, offers: Iterable[tuple[Offer, int]], count: int) -> list[tuple[Offer, int]]:
        costs: dict[Offer, int] = {}
        for offer, cost in offers:
            if offer not in self._offered and cost < costs.get(offer, cost + 1):
                costs[offer] = cost
        return nsmallest(count, costs.items(), key=lambda item: item[1])

    def _triggered(
        self, fact: Fact, pools: Mapping[Hashable, list[Application]]
    ) -> Iterator[tuple[Offer, int]]:
        sizes = self.terms.sizes
        for patterns in fact.on:
            heads, parameters = zip(*map(head_and_args, patterns), strict=True)
            places = {
                each.name: (which, place)
                for which, listed in enumerate(parameters)
                for place, each in enumerate(listed)
                if isinstance(each, Name)
            }
            wanted = [places[name] for name in fact.names]
            for picked in product(*(pools.get(head, ()) for head in heads)):
                if len(picked) == 1 or picked[0] is not picked[1]:
                    args = tuple([picked[which].args[place] for which, place in wanted])
                    cost = sum([sizes[arg] for arg in args]) + 2 * len(picked) - 2
                    # What a definition or a loop speaks of is as good as in the goal.
                    if self._unfolded and len(picked) == 1 and picked[0].tree in self._unfolded:
                        cost = min(cost, 2)
                    yield (fact.name, args), cost

    def _unfoldings(
        self, pools: Mapping[Hashable, list[Application]]
    ) -> Iterator[tuple[Offer, int]]:
        loops = 0
        for each in sorted(chain(*pools.values()), key=lambda each: each.size):
            tree = each.tree
            if not isinstance(tree, Call | Loop):
                continue
            number = self.terms.number(tree)
            if isinstance(tree, Call):
                yield from [((UNFOLD, (number,)), each.size)] * _is_worth_unfolding(tree.function)
                continue
            if not isinstance(tree, Extreme) and number not in self._witnesses:
                yield (UNFOLD, (number,)), each.size
            if tree.op != "sum" and number not in self._witnesses and loops < _LOOPS_A_ROUND:
                loops += 1
                for value, extra in self._values_for(tree, pools):
                    at = self.terms.number(value)
                    yield (EACH, (number, at)), each.size + extra + self.terms.sizes[at] // 2

    def _values_for(
        self, loop: Loop, pools: Mapping[Hashable, list[Application]]
    ) -> Iterator[tuple[Tree, int]]:
        """Values to try for its name, each with how unlikely it is."""
        yield from ((guess, -5) for guess in self.guesses(loop))
        name = unused_name(loop.name, loop, *map(Name, self.names))
        inside = [substitute(part, {loop.name: Name(name)}) for part in inside_of(loop)]
        yield from ((value, 0) for value in self._fitting(name, inside, set(self.names), pools))
        yield from ((self.terms.trees[witness], 1) for witness in self._witnesses)
        yield from ((Name(name), 1) for name in self.names)
        yield loop.low, 1
        if not isinstance(loop, Endless):
            yield plus(loop.high, -1), 1

    def _fitting(
        self,
        name: str,
        trees: Sequence[Tree],
        fixed: set[str],
        pools: Mapping[Hashable, list[Application]],
    ) -> Iterator[Tree]:
        """The values of `name` that would make a term of `trees` one that has been met."""
        for head, patterns in map(head_and_args, applications(*trees)):
            for place, pattern in enumerate(patterns):
                if set(free_names(pattern)) - fixed == {name}:
                    for met in pools.get(head, ()):
                        value = solved(pattern, name, self.terms.trees[met.args[place]])
                        if value is not None and set(free_names(value)) <= set(self.names):
                            yield value

    def _matches(
        self, fact: Fact, pools: Mapping[Hashable, list[Application]]
    ) -> Iterator[tuple[Offer, int]]:
        """Instances that speak of terms that have been met, and bring in few others."""
        # Its names may be the goal's too, and must not be taken for them.
        own = {name: Name(f"_own_{name}") for name in fact.names}
        parts = [substitute(part, own) for part in (fact.given, fact.holds)]
        patterns = [head_and_args(each) for each in applications(*parts)]
        if patterns and not any(head in pools for head, _ in patterns):
            return
        sizes, choices = self.terms.sizes, []
        for name, stand_in in own.items():
            values = [Name(each) for each in sorted(self.names, key=lambda each: each != name)]
            fitting = self._fitting(stand_in.name, parts, set(), pools)
            numbers = dict.fromkeys(map(self.terms.number, [*values, *fitting] or [Number(0)]))
            choices.append(nsmallest(_VALUES_PER_NAME, numbers, key=sizes.__getitem__))
        for args in islice(_diagonally(choices), _TUPLES_PER_LEMMA):
            at = {n.name: self.terms.trees[a] for n, a in zip(own.values(), args, strict=True)}
            known = [
                tuple(self.terms.number(substitute(part, at)) for part in listed)
                in self._met.get(head, ())
                for head, listed in patterns
            ]
            if any(known) or not patterns:
                yield (fact.name, args), sum(sizes[a] for a in args) + 4 * known.count(False)


@cache
def _is_worth_unfolding(function: Function) -> bool:
    """Where a game has a value is known from its moves, or else not at all."""
    if function.body is None or (
        isinstance(function, HasValue) and isinstance(function.of, GameFunction)
    ):
        return False
    return next(islice(walk(function.body), _LARGEST_BODY, None), None) is None


def _diagonally(choices: Sequence[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """Every way to pick one of each, those from the fronts of the lists first."""
    for depth in range(max(map(len, choices), default=1)):
        for places in product(*(range(min(depth + 1, len(each))) for each in choices)):
            if max(places, default=0) == depth:
                yield tuple(each[place] for each, place in zip(choices, places, strict=True))
