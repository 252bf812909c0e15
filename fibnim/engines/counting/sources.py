"""Where the search gets its automata."""

from fibnim.engines.automata.prover import Prover
from fibnim.engines.automata.settings import bases_for, lemmas_for
from fibnim.errors import Undecided
from fibnim.games.caps import Rule
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Decision
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.kernel.automata.session import Session
from fibnim.kernel.counting.checker import label_of
from fibnim.kernel.counting.graphs import Automata, refusal
from fibnim.language.kinds import sources
from fibnim.language.tree import Source, Tree, operations


def numerals_for(rule: Rule, *trees: Tree) -> list[Rule]:
    """Whose numerals are worth counting in, the likeliest first."""
    if sources(*trees) - {Source.OTHER_GAME}:
        return [rule]
    # A count can be set against `fib` in any numerals, but bits are regular only in binary.
    bits = not operations(*trees).isdisjoint({"xor", "&", "|", "<<", ">>"})
    return sorted(bases_for(rule, *trees), key=lambda base: bits and base.factor != 1)


class Found(Automata):
    """Automata that are not checked yet. `decisions` has what the kernel will need for them."""

    def __init__(self, base: Rule, max_states: int | None) -> None:
        self.prover = Prover(base, rule_numeration(base), max_states)
        self.decisions: dict[str, Decision] = {}
        self._known: dict[tuple[Tree, tuple[str, ...]], tuple[Automaton, Decision] | Undecided] = {}
        super().__init__(base, self.prover.numeration)

    def automaton(self, tree: Tree, names: tuple[str, ...]) -> Automaton:
        if (tree, names) not in self._known:
            try:
                self._add_lemmas(tree)
                self._known[tree, names] = self.prover.automaton(tree, names)
            except Undecided as error:
                self._known[tree, names] = error
        found = self._known[tree, names]
        if isinstance(found, Undecided):
            raise found
        if found[1].strides:
            raise refusal("a name serves both as a number and as an index")
        self.decisions[label_of(tree, names)] = found[1]
        return found[0]

    def _add_lemmas(self, tree: Tree) -> None:
        needed = (*self.prover.lemmas, *lemmas_for(self.prover, tree))
        self.prover.lemmas = tuple({lemma.goal.name: lemma for lemma in needed}.values())

    def forget_use(self) -> None:
        """From here on, `decisions` has only what is asked for again."""
        self.decisions, self.graphs = {}, {}


class Verified(Found):
    """Each automaton goes through the kernel before it is used."""

    _session: tuple[object, Session] | None = None

    def automaton(self, tree: Tree, names: tuple[str, ...]) -> Automaton:
        super().automaton(tree, names)
        prover = self.prover
        grounds = len(prover.known), len(prover.lemmas)
        if self._session is None or self._session[0] != grounds:
            self._session = grounds, Session(prover.rule, prover.setting, prover.lemmas)
        return self._session[1].automaton(tree, names, self.decisions[label_of(tree, names)])
