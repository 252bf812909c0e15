"""One weight on a graph: a longest-path problem, solved for all nodes at once."""

from math import inf

import numpy as np
from numpy.typing import NDArray

from fibnim.kernel.counting.graphs import Automata
from fibnim.kernel.counting.weights import Ceiling, Weighted

Doubles = NDArray[np.float64]
Chosen = NDArray[np.bool_]

# Doubles are exact well past this, and no walk that can be followed gains so much.
HUGE = 10**15
_PATIENT_EDGES, _LEAST_PATIENCE = 20_000_000, 200


class Potentials:
    """A best weight may be too high, as `inf` where it has grown for long, but is never too low."""

    def __init__(self, graph: Weighted, automata: Automata) -> None:
        self.automata = automata
        edges = [(node, *edge) for node, each in enumerate(graph.edges) for edge in each]
        self.sources, self.columns, self.targets = (
            np.array([edge[part] for edge in edges], np.intp) for part in range(3)
        )
        self.gains = np.array([clipped(edge[3][0]) for edge in edges], np.float64)
        self.endings = np.array([clipped(e[0]) if e else -inf for e in graph.endings], np.float64)
        self.starts = np.where(np.arange(len(graph.edges)) < graph.starts, 0, -inf)

    def ceilings(self) -> tuple[tuple[Ceiling, ...], ...] | None:
        """The potentials, if no walk ends positive."""
        best = self._closure(self.columns >= 0)
        if _positive(best, self.endings):
            return None
        return tuple(((None if weight == inf else int(weight),),) for weight in best.tolist())

    def least_word(self, tracks: int) -> tuple[int, ...]:
        """Of the walks that end positive: the least first track, then second, and so on.

        Later tracks may have to be far longer, so they run free before each track begins.
        """
        word: list[int] = []
        radix = self.automata.system.radix
        for unit in (radix**track for track in range(tracks)):
            earlier, so_far = self.columns % unit, self.columns % (unit * radix)
            best = self._closure(so_far == 0)
            # `word` and `to_come` are by the number of columns that follow.
            to_come = [self.endings]
            while len(to_come) <= len(word) or not _positive(best, to_come[-1]):
                place = len(to_come) - 1
                word += [0] * (place == len(word))
                chosen = earlier == word[place]
                to_come.append(self._step(to_come[-1], self.targets, self.sources, chosen))
            for place in reversed(range(len(word))):
                for column in range(word[place], unit * radix, unit):
                    after = self._onwards(best, so_far == column)
                    if _positive(after, to_come[place]):
                        break
                best, word[place] = after, column
        return tuple(reversed(word))

    def _onwards(self, best: Doubles, chosen: Chosen) -> Doubles:
        return self._step(best, self.sources, self.targets, chosen)

    def _step(
        self, best: Doubles, tails: NDArray[np.intp], heads: NDArray[np.intp], chosen: Chosen
    ) -> Doubles:
        self.automata.spend(50 + len(tails) // 16)
        after = np.full_like(best, -inf)
        np.maximum.at(after, heads[chosen], best[tails[chosen]] + self.gains[chosen])
        return after

    def _closure(self, chosen: Chosen) -> Doubles:
        """The best weights of walks of any length along these edges."""
        best = self.starts
        patience = min(len(best), max(_PATIENT_EDGES // (1 + len(chosen)), _LEAST_PATIENCE))
        while (risen := (after := self._onwards(best, chosen)) > best).any():
            patience -= 1
            endless = risen & (best > -inf) & (patience < 0)
            best = np.where(endless, inf, np.maximum(best, after))
        return best


def clipped(weight: int) -> int:
    return min(max(weight, -HUGE), HUGE)


def _positive(best: Doubles, to_come: Doubles) -> bool:
    return bool((best > -to_come).any())
