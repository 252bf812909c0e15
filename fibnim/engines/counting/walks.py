"""Several weights on a graph: ceilings that no walk passes, or a walk that ends all positive."""

from collections import deque
from collections.abc import Iterator
from math import inf
from operator import add, le

import numpy as np

from fibnim.engines.counting.potentials import clipped
from fibnim.kernel.automata.automaton import columns, letter_of
from fibnim.kernel.counting.graphs import Automata
from fibnim.kernel.counting.weights import Ceiling, Weighted, Weights


def scale_of(graph: Weighted) -> int:
    """About how far from 0 a weight may stray and still matter."""
    endings = (ending for ending in graph.endings if ending is not None)
    steps = (weights for edges in graph.edges for _, _, weights in edges)
    return 1 + sum(
        max((abs(w) for each in kind for w in each), default=0) for kind in (endings, steps)
    )


def find_ceilings(
    graph: Weighted, width: int, clamp: int, automata: Automata
) -> tuple[tuple[Ceiling, ...], ...] | None:
    """The highest weights at each node, where one past `clamp` is unbounded and none falls below
    `-clamp`.
    """
    found: list[list[tuple[float, ...]]] = [[] for _ in graph.edges]
    waiting: deque[tuple[int, tuple[float, ...]]] = deque()

    def reach(node: int, weights: tuple[float, ...]) -> None:
        automata.spend(4 + len(found[node]))
        if not any(all(map(le, weights, ceiling)) for ceiling in found[node]):
            found[node] = [kept for kept in found[node] if not all(map(le, kept, weights))]
            found[node].append(weights)
            waiting.append((node, weights))

    for node in range(graph.starts):
        reach(node, (0,) * width)
    while waiting:
        node, ceiling = waiting.popleft()
        if ceiling not in found[node]:
            continue
        ending = graph.endings[node]
        if ending is not None and all(c > -w for c, w in zip(ceiling, ending, strict=True)):
            return None
        for _, target, weights in graph.edges[node]:
            raised = map(add, ceiling, weights)
            reach(target, tuple(inf if w > clamp else max(w, -clamp) for w in raised))
    return tuple(
        tuple(tuple(None if w == inf else int(w) for w in ceiling) for ceiling in ceilings)
        for ceilings in found
    )


class Walks:
    """Looks for ever longer walks that end with every weight positive."""

    def __init__(self, graph: Weighted, width: int, tracks: int, automata: Automata) -> None:
        self.graph, self.width, self.tracks, self.automata = graph, width, tracks, automata
        self._length = 0
        self._tables = self._best_endings()
        self._best: list[np.ndarray] = []

    def word_within(self, longest: int) -> tuple[int, ...] | None:
        """The columns of one of the shortest: of those, the least by its first track, and so on."""
        while self._length <= longest:
            length = self._length
            while len(self._best) <= length:
                self._best.append(next(self._tables))
            hopeful = (self._best[length][: self.graph.starts] > 0).all(axis=1).any()
            if hopeful and (word := self._least(length)) is not None:
                return word
            # Leading zeros make a walk longer, so lengths may be passed over.
            self._length += 1 + length // 4 * bool(hopeful)
        return None

    def _best_endings(self) -> Iterator[np.ndarray]:
        """For 0, 1, 2... columns to come, the most that each weight can gain from each node."""
        graph = self.graph
        edges = [(node, to, w) for node, each in enumerate(graph.edges) for _, to, w in each]
        sources, targets = (np.array([edge[end] for edge in edges], np.intp) for end in (0, 1))
        gains = self._doubles([edge[2] for edge in edges])
        best = self._doubles(graph.endings)
        while True:
            yield best
            self.automata.spend(20 + len(edges) * self.width // 4)
            best, later = np.full_like(best, -inf), best
            np.maximum.at(best, sources, later[targets] + gains)

    def _doubles(self, rows: list[Weights | None]) -> np.ndarray:
        never = [-inf] * self.width
        filled = [list(map(clipped, row)) if row else never for row in rows]
        return np.array(filled, np.float64).reshape(len(rows), self.width)

    def _least(self, length: int) -> tuple[int, ...] | None:
        radix = self.automata.system.radix
        figures = columns(radix, self.tracks)
        # Two beginnings with the same node and weights have the same ends, so the less will do.
        layer: dict[tuple[int, Weights], tuple[int, ...]] = {
            (node, (0,) * self.width): (0,) * self.tracks for node in range(self.graph.starts)
        }
        for left in reversed(range(length)):
            needed, before, layer = (-self._best[left]).tolist(), layer, {}
            for (node, weights), numerals in before.items():
                self.automata.spend(4 * len(self.graph.edges[node]))
                for column, target, gains in self.graph.edges[node]:
                    after = tuple(map(add, weights, gains))
                    if not any(map(le, after, needed[target])):
                        longer = tuple(map(add, (radix * n for n in numerals), figures[column]))
                        layer[target, after] = min(layer.get((target, after), longer), longer)
        if not layer:
            return None
        least = min(layer.values())
        return tuple(
            letter_of(radix, (numeral // radix**place % radix for numeral in least))
            for place in reversed(range(length))
        )
