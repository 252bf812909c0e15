"""Counts that add up column by column, as weights on a graph, and ceilings on what they reach."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product as combinations
from math import lcm
from typing import Any, Protocol, TypeAlias

from fibnim.kernel.counting.graphs import INDEX, TERMS, Automata, Graph, refusal
from fibnim.kernel.counting.products import Product, times
from fibnim.kernel.counting.runs import Runs, tracks_for
from fibnim.language.tree import Tree

_MOST_IN_A_COLUMN = 16

Weights: TypeAlias = tuple[int, ...]
Ceiling: TypeAlias = tuple[int | None, ...]
"""An upper bound for each weight, or None for no bound."""


@dataclass(frozen=True)
class Weighted:
    """Each case of a path is a walk from one of the first `starts` nodes to one with an ending.

    The weights along it and its ending add up to positive multiples of the trees' values.
    """

    starts: int
    edges: list[list[tuple[int, int, Weights]]]
    """By node: the column of the path's names, the next node, and the weights."""
    endings: list[Weights | None]


def check_ceilings(
    graph: Weighted, ceilings: Sequence[Sequence[Ceiling]], width: int, automata: Automata
) -> None:
    """Each walk to a node stays under one of its ceilings, so none ends all positive."""
    if len(ceilings) != len(graph.edges) or any(len(c) != width for cs in ceilings for c in cs):
        raise refusal("the ceilings are for another graph")
    if not all(_covered((0,) * width, ceilings[node]) for node in range(graph.starts)):
        raise refusal("a walk starts above its ceilings")
    for edges, ending, here in zip(graph.edges, graph.endings, ceilings, strict=True):
        automata.spend(len(here) * sum(len(ceilings[target]) for _, target, _ in edges) // 4)
        for ceiling in here:
            for _, target, weights in edges:
                if not _covered(raised(ceiling, weights), ceilings[target]):
                    raise refusal("a step passes the ceilings")
            if ending is not None and all(w is None or w > 0 for w in raised(ceiling, ending)):
                raise refusal("the ceilings leave room for a counterexample")


def raised(ceiling: Ceiling, weights: Weights) -> Ceiling:
    return tuple(None if c is None else c + w for c, w in zip(ceiling, weights, strict=True))


def _covered(reached: Ceiling, ceilings: Sequence[Ceiling]) -> bool:
    return any(
        all(c is None or (r is not None and r <= c) for r, c in zip(reached, ceiling, strict=True))
        for ceiling in ceilings
    )


def weighted(context: Product, trees: Sequence[Tree], automata: Automata) -> Weighted:
    forms = [_form(context, tree, automata) for tree in trees]
    counts = list(dict.fromkeys(count for form in forms for count in form if count != context))
    tracks, defining = tracks_for([measure.of for count in counts for measure in count.measures])
    graph = automata.graph(*context.conditions, *defining, names=context.names)
    counters = [_counter(count, context, graph, tracks, automata) for count in counts]

    def weights(each: Sequence[int], constant: int) -> Weights:
        amounts = {**dict(zip(counts, each, strict=True)), context: constant}
        return tuple(sum(by * amounts[count] for count, by in form.items()) for form in forms)

    nodes: list[tuple[Any, ...]]
    nodes = list(combinations(range(not graph.empty), *(counter.starts for counter in counters)))
    numbers = {node: number for number, node in enumerate(nodes)}
    result = Weighted(len(nodes), [], [])
    for state, *held in nodes:
        edges = []
        for column, target in graph.edges[state]:
            ways = (counter.ways(s, column) for counter, s in zip(counters, held, strict=True))
            for way in combinations(*ways):
                automata.spend(10)
                node = target, *(after for after, _ in way)
                if node not in numbers:
                    numbers[node] = len(nodes)
                    nodes.append(node)
                added = weights([amount for _, amount in way], 0)
                edges.append((graph.part(column, context.names), numbers[node], added))
        last: list[Any] = [counter.ending(s) for counter, s in zip(counters, held, strict=True)]
        result.edges.append(edges)
        result.endings.append(
            weights(last, 1) if graph.accepting[state] and None not in last else None
        )
    return result


def _form(context: Product, tree: Tree, automata: Automata) -> dict[Product, int]:
    """A positive multiple of `tree`, by its counts. `context` itself stands for 1."""
    form: dict[Product, Fraction] = {}
    for product in times(context, tree, automata):
        count = Product(product.names, product.conditions, measures=product.measures)
        form[count] = form.get(count, 0) + product.coefficient
    scale = lcm(*(by.denominator for by in form.values()))
    return {count: int(by * scale) for count, by in form.items() if by}


class _Counter(Protocol):
    """Exactly one run over a word has an ending, and its amounts add up to the count."""

    @property
    def starts(self) -> Iterable[Hashable]: ...
    def ways(self, state: Any, column: int) -> Iterable[tuple[Hashable, int]]: ...
    def ending(self, state: Any) -> int | None: ...


def _counter(
    count: Product, context: Product, graph: Graph, tracks: dict[Tree, str], automata: Automata
) -> _Counter:
    if not count.measures:
        return _Things(Runs(count, context.names, automata), graph, context.names, automata)
    measure = count.measures[0]
    if count != context.measuring(measure.of, measure.by_place) or measure.by_place not in (
        TERMS,
        INDEX,
    ):
        raise refusal("it bounds `terms`, indices and counts, but not against heaps or products")
    return _Places(graph, tracks[measure.of], measure.by_place == INDEX)


@dataclass(frozen=True)
class _Places:
    """The figures on a track; or, for an index, the columns after its only 1."""

    graph: Graph
    track: str
    is_index: bool
    starts: tuple[int] = (0,)

    def ways(self, state: int, column: int) -> list[tuple[int, int]]:
        figure = self.graph.figure(column, self.track)
        return [(state | figure, state) if self.is_index else (0, figure)]

    def ending(self, state: int) -> int:
        return 0


class _Things:
    """Counts each thing at the column where its numeral begins, if few can begin in one column.

    A state is where the thing 0 has got to, and a guess at how many ways each state has to finish
    the word. The guesses must follow from one another, and the last must be right, so all are.
    """

    def __init__(self, runs: Runs, graph: Graph, names: Sequence[str], automata: Automata) -> None:
        if runs.overhang():
            raise refusal("it bounds counts of things no longer than the variables")
        self.runs, self.graph, self.names = runs, graph, names
        ways = [way for moves in runs.moves for each in moves.values() for way in each]
        begun = list(dict.fromkeys(target for target, _, nonzero in ways if nonzero))
        for state in begun:
            later = {way[0] for each in runs.moves[state].values() for way in each}
            begun += sorted(later.difference(begun))
        self.places = {state: place for place, state in enumerate(begun)}
        self.last = tuple(int(runs.accepting[state]) for state in begun)
        self.following: dict[tuple[Weights, int], list[Weights]] = {}
        columns = range(graph.radix ** len(names))
        guesses, known = [self.last], {self.last}
        for guess in guesses:
            automata.spend(50 * (1 + len(begun)) * len(columns))
            for column in columns:
                earlier = tuple(
                    sum(guess[self.places[way[0]]] for way in runs.ways(state, column))
                    for state in begun
                )
                self.following.setdefault((earlier, column), []).append(guess)
                if max(earlier, default=0) > _MOST_IN_A_COLUMN:
                    raise refusal("it bounds only counts that grow no faster than `terms` can")
                if earlier not in known:
                    known.add(earlier)
                    guesses.append(earlier)
        self.starts = [(0 if runs.moves else None, guess) for guess in guesses]

    def ways(self, state: tuple[int | None, Weights], column: int) -> list[tuple[Hashable, int]]:
        zero, guess = state
        column = self.graph.part(column, self.names)
        ways = [] if zero is None else self.runs.ways(zero, column)
        zero = next((target for target, _, nonzero in ways if not nonzero), None)
        return [
            ((zero, after), sum(after[self.places[target]] for target, _, begins in ways if begins))
            for after in self.following.get((guess, column), [])
        ]

    def ending(self, state: tuple[int | None, Weights]) -> int | None:
        zero, guess = state
        return int(zero is not None and self.runs.accepting[zero]) if guess == self.last else None
