"""One product's automaton, seen from the variables that are not summed over."""

from collections.abc import Sequence

from fibnim.kernel.counting.graphs import Automata, refusal
from fibnim.kernel.counting.products import Product
from fibnim.language.tree import Name, Tree, apply


class Runs:
    """Each accepted path is one thing counted, as the automaton is deterministic.

    `moves[state][column]` lists the ways on, for a column of the `outer` names alone. A way is the
    next state, each measure's figure, and whether some other track has a figure that is not 0.
    """

    def __init__(self, product: Product, outer: Sequence[str], automata: Automata) -> None:
        self.product = product
        tracks, defining = tracks_for([measure.of for measure in product.measures])
        graph = automata.graph(*product.conditions, *defining, names=product.names)
        inner = [name for name in graph.tracks if name not in outer]
        self.accepting = graph.accepting
        self.moves: list[dict[int, list[tuple[int, tuple[int, ...], bool]]]] = []
        for edges in graph.edges:
            self.moves.append({})
            for column, target in edges:
                seen = graph.part(column, outer)
                figures = tuple(graph.figure(column, tracks[m.of]) for m in product.measures)
                way = target, figures, graph.part(column, inner) > 0
                self.moves[-1].setdefault(seen, []).append(way)

    def ways(self, state: int, column: int) -> list[tuple[int, tuple[int, ...], bool]]:
        return self.moves[state].get(column, [])

    def overhang(self) -> int:
        """By how many places a counted numeral can be longer than every outer one."""
        states = {target for target, _, begun in self.ways(0, 0) if begun} if self.moves else set()
        for length in range(len(self.moves) + 1):
            if not states:
                return length
            states = {way[0] for state in states for way in self.ways(state, 0)}
        raise refusal("it would count infinitely many things")


def tracks_for(trees: Sequence[Tree]) -> tuple[dict[Tree, str], list[Tree]]:
    """A name for each tree's value, and the equations that give the new names their values."""
    tracks = {
        tree: tree.name if isinstance(tree, Name) else f"(value {place + 1})"
        for place, tree in enumerate(dict.fromkeys(trees))
    }
    new = ((Name(name), tree) for tree, name in tracks.items() if tree != Name(name))
    return tracks, [apply("==", *sides) for sides in new]
