"""An expression's values over a box of cases, a block at a time, so that memory stays flat."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from fibnim import limits
from fibnim.claims.evidence import case_text
from fibnim.engines.compiler.boxes import Box, case_at, size_of
from fibnim.engines.counting.calculator import Calculator
from fibnim.engines.counting.shortcuts import Method, Shortcuts
from fibnim.errors import LimitExceeded, Undecided, Undefined
from fibnim.games.caps import Rule
from fibnim.kernel.counting.graphs import Automata
from fibnim.kernel.counting.values import Way
from fibnim.language.interpreter import Case
from fibnim.language.kinds import kind_of
from fibnim.language.tree import TRUE, Kind, Tree, Value

if TYPE_CHECKING:
    from fibnim.engines.counting.columns import Column

_COMPILE_FROM = 2_000
_LARGEST_BLOCK = 1 << 15
_SLOW_BLOCK = 256


class Unfinished(Undecided):
    """An expression is undefined in some case, or cannot be finished there."""


Block: TypeAlias = Sequence[Any]
"""Some rows, as a column for each variable and then the values: all lists, or all arrays."""


class Computation:
    """`methods` has those used so far. `by_theorem`: some winner was read from the numerals."""

    def __init__(
        self, tree: Tree, given: Tree, box: Box, rule: Rule, max_states: int | None = None
    ):
        self.tree, self.given, self.box, self.rule = tree, given, box, rule
        self.methods: set[Method] = set()
        self.by_theorem = False
        self._max_states = max_states
        self._automata: dict[Tree, Automata] = {}
        self._shortcuts = Shortcuts(rule)
        self._calculator = Calculator(rule, self._with_automata, self._shortcuts)

    def value(self) -> Value:
        """For a box with no variables."""
        if not self._at(self.given, {}):
            raise Unfinished("the premise (--given) is false, so there is no value")
        return self._at(self.tree, {})

    def blocks(self) -> Iterator[Block]:
        """In order, the last variable fastest. A case that fails raises in its turn."""
        first, size, cases = 0, _SLOW_BLOCK, size_of(self.box)
        compiled = self._compiled() if cases >= _COMPILE_FROM else None
        while first < cases:
            count = min(size, cases - first)
            if compiled is None:
                yield from self._slowly(first, [None] * count, [None] * count)
            else:
                yield from self._quickly(first, count, *compiled)
            first, size = first + count, min(4 * size, _LARGEST_BLOCK)

    def _compiled(self) -> tuple["Column | None", "Column"] | None:
        from fibnim.engines.counting.columns import Column, fits_machine

        if kind_of(self.tree) is Kind.RATIO or not fits_machine(self.box):
            return None
        premise = None if self.given == TRUE else Column(self.given, self.box, self.rule)
        return premise, Column(self.tree, self.box, self.rule)

    def _quickly(
        self, first: int, count: int, premise: "Column | None", column: "Column"
    ) -> Iterator[Block]:
        import numpy as np

        from fibnim.engines.counting.columns import variables

        everywhere = np.ones(count, bool)
        met, decided = (everywhere, everywhere) if premise is None else premise.block(first, count)
        values, known = column.block(first, count, wanted=met | ~decided)
        self.methods |= {Method.COMPILED} if known.any() else set()
        if column.by_theorem or (premise is not None and premise.by_theorem):
            self.by_theorem = True
        if decided.all() and known[met].all():
            yield [each[met] for each in (*variables(self.box, first, count), values)]
            return
        meets, found = met.astype(object), values.astype(object)
        meets[~decided], found[~known] = None, None
        yield from self._slowly(first, meets, found)

    def _slowly(self, first: int, met: Any, values: Any) -> Iterator[Block]:
        """The cases from `first` on, where None stands for what is not known yet."""
        rows: list[tuple[Value, ...]] = []
        failure = None
        for number, (meets, value) in enumerate(zip(met, values, strict=True), first):
            if meets is False:
                continue
            case = case_at(self.box, number)
            try:
                if meets or self._at(self.given, case):
                    rows.append(
                        (*case.values(), self._at(self.tree, case) if value is None else value)
                    )
            except Unfinished as error:
                failure = error
                break
            if rows and (len(rows) == _SLOW_BLOCK or Way.BY_AUTOMATA in self._calculator.ways):
                yield _block_of(rows)
                rows = []
        if rows:
            yield _block_of(rows)
        if failure is not None:
            raise failure

    def _at(self, tree: Tree, case: Case) -> Value:
        if tree == TRUE:
            return True
        calculator = self._calculator
        calculator.start_afresh()
        try:
            value: Value = calculator.value(tree, case)
        except (Undefined, LimitExceeded, Undecided) as error:
            raise Unfinished(f"at {case_text(case)}: " * bool(case) + str(error)) from None
        used = self._shortcuts.used | (
            {Method.AUTOMATA} if Way.BY_AUTOMATA in calculator.ways else set()
        )
        self.methods |= used or {Method.INTERPRETER}
        if calculator.quick.used_theorems or calculator.model.used_theorems:
            self.by_theorem = True
        return value

    def _with_automata(self, tree: Tree, work: Callable[[Automata], Value]) -> Value:
        """Those that have served a tree serve it in every row."""
        # Most expressions need no automata, which take a while to load.
        from fibnim.engines.counting.sources import Verified, with_automata

        def kept(automata: Automata) -> Value:
            automata.steps_left = limits.COUNTING_STEPS
            value = work(automata)
            self._automata[tree] = automata
            return value

        if tree in self._automata:
            return kept(self._automata[tree])
        return with_automata(kept, Verified, self.rule, self._max_states, tree)

    @property
    def states(self) -> int:
        """In all the automata that were counted on."""
        if Method.AUTOMATA not in self.methods:
            return 0
        graphs = (graph for each in self._automata.values() for graph in each.graphs.values())
        return sum(len(graph.edges) for graph in graphs)


def _block_of(rows: list[tuple[Value, ...]]) -> Block:
    return [list(column) for column in zip(*rows, strict=True)]
