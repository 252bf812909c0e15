"""Where the search gets its automata, and in which numeration."""

from collections.abc import Callable
from typing import TypeVar

from fibnim.engines.automata.prover import Prover
from fibnim.engines.automata.settings import in_some_numerals
from fibnim.engines.learning.failure import NoGuess
from fibnim.errors import Undecided
from fibnim.games.caps import Rule
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Decision, Step
from fibnim.kernel.automata.forms import OtherNumerals
from fibnim.kernel.automata.session import Session
from fibnim.kernel.automata.unknowns import Missing
from fibnim.kernel.counting.graphs import Automata, refusal
from fibnim.language.tree import Tree

T = TypeVar("T")
Key = tuple[Tree, tuple[str, ...]]


class Unchecked(Automata):
    """`steps` has what the kernel will need to check these automata."""

    def __init__(self, prover: Prover) -> None:
        self.prover = prover
        self.steps: dict[Step, None] = {}
        self.refusals: dict[Key, Undecided] = {}
        self._found: dict[Key, tuple[Automaton, Decision]] = {}
        super().__init__(prover.rule, prover.numeration)

    def automaton(self, tree: Tree, names: tuple[str, ...]) -> Automaton:
        if (tree, names) in self.refusals:
            raise self.refusals[tree, names]
        if (tree, names) not in self._found:
            try:
                self._found[tree, names] = self.prover.automaton(tree, names)
            except Undecided as error:
                self.refusals[tree, names] = error
                raise
        automaton, decision = self._found[tree, names]
        if decision.strides:
            raise refusal("an index or an exponent is too large, or also serves as a number")
        self.steps |= dict.fromkeys(decision.steps)
        return automaton

    def forget_use(self) -> None:
        """From here on, `steps` has only what is asked for again."""
        self.steps, self.graphs = {}, {}


class Verified(Unchecked):
    """Each automaton goes through the kernel before it is used."""

    _session: Session | None = None

    def automaton(self, tree: Tree, names: tuple[str, ...]) -> Automaton:
        super().automaton(tree, names)
        prover = self.prover
        if self._session is None or len(self._session.known) != len(prover.known):
            self._session = Session(prover.rule, prover.setting, prover.lemmas)
        return self._session.automaton(tree, names, self._found[tree, names][1])


def with_automata(
    work: Callable[[Unchecked], T],
    kind: type[Unchecked],
    rule: Rule,
    max_states: int | None,
    *trees: Tree,
) -> T:
    """The search tries other ways past a refusal. If none serves, other numerals still may."""

    def attempt(prover: Prover) -> T:
        automata = kind(prover)
        try:
            return work(automata)
        except Undecided:
            for error in automata.refusals.values():
                if isinstance(error, Missing | NoGuess | OtherNumerals):
                    raise error from None
            raise

    return in_some_numerals(attempt, rule, max_states, *trees)
