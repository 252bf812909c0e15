"""From an unknown to a proved automaton: what to guess, and by which argument to prove it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from fibnim import limits
from fibnim.engines.automata.prover import Prover
from fibnim.engines.automata.solving import Solutions
from fibnim.engines.learning.failure import NoGuess
from fibnim.engines.learning.search import GuessSearch
from fibnim.engines.learning.tables import VALUE, Examples, Thresholds, cap_of, examples_for
from fibnim.integers import brief
from fibnim.kernel.automata import games, recursion
from fibnim.kernel.automata.automaton import Automaton, from_rows
from fibnim.kernel.automata.calls import congruent_to
from fibnim.kernel.automata.formula import FALSE, Formula, Linear, Tracks
from fibnim.kernel.automata.unknowns import Missing, Unknown, View, Viewed, viewed
from fibnim.language.definitions import with_calls
from fibnim.language.mex import has_room, is_mex
from fibnim.language.tree import TRUE, Call, HasValue, Name, Number, Tree, substitute, walk
from fibnim.numerals.numeration import Numeration

_STEPS_PER_CELL = 400
_LARGEST_MODULUS, _LARGEST_CONSTANT = 64, 200


def learn(unknown: Unknown, prover: Prover) -> None:
    """Leave a proved automaton for `unknown` in `prover.known`, after any that it rests on."""
    tried: list[str] = []
    for each in worth_learning(unknown):
        try:
            if not _follows_from_others(each, prover):
                next(_searched(each, prover, lambda _: prover, [prover.numeration], choose=False))
            return
        except NoGuess as error:
            if error.unknown.function != unknown.function:
                raise
            tried += error.tried
    raise NoGuess(unknown, *tried)


def surveyed(
    unknown: Unknown,
    first: Prover,
    prover_in: Callable[[Numeration], Prover],
    usual: Sequence[Numeration],
) -> Iterator[Prover]:
    """Provers that have an automaton for `unknown`, in the numerations that suit its table."""
    tried: list[str] = []
    for each in worth_learning(unknown):
        try:
            yield from _searched(_tabulated(each, first), first, prover_in, usual, choose=True)
            return
        except NoGuess as error:
            if error.unknown.function != unknown.function:
                raise
            tried += error.tried
    raise NoGuess(unknown, *tried)


def worth_learning(unknown: Unknown) -> list[Unknown]:
    """Of those that would serve, the narrowest first."""

    def is_worth(each: Unknown) -> bool:
        small = all(value <= _LARGEST_CONSTANT for _, value in each.fixed)
        if each.view is View.RESIDUE:
            return small and each.number <= _LARGEST_MODULUS and _only_adds_and_multiplies(each)
        return small and bool(each.names)

    *narrower, widest = unknown.stand_ins
    return [*filter(is_worth, narrower), widest]


def _only_adds_and_multiplies(unknown: Unknown) -> bool:
    """So its residues obey a recursion of their own."""
    function = unknown.function
    body = congruent_to(with_calls(function.body or TRUE, viewed(function)), unknown.number)
    called = (node.function for node in walk(body) if isinstance(node, Call))
    return all(each.modulus for each in called if isinstance(each, Viewed) and each.of == function)


def _tabulated(unknown: Unknown, prover: Prover) -> Unknown:
    """With a cap, which values the options have is easier to check than the Grundy value is."""
    by_options = unknown.view is View.LEVEL and cap_of(unknown, prover.rule)
    return replace(unknown, view=View.OPTION) if by_options else unknown


def _follows_from_others(unknown: Unknown, prover: Prover) -> bool:
    """Some guesses need no table."""
    function, game = unknown.function, unknown.game
    here = tuple(map(Name, function.parameters))

    def serves(tree: Tree, *arguments: str) -> bool:
        tree = substitute(tree, {name: Number(value) for name, value in unknown.fixed})
        guess = prover.automaton(tree, unknown.names)[0]
        return any(prover.try_guess(unknown, guess, each) is None for each in arguments)

    played = games.played_alike(unknown, prover.lemmas)
    if isinstance(function, HasValue):
        within = TRUE if game is None else game.descent.within
        if played:
            return serves(within, games.SAME_OPTIONS)
        return serves(within, *_for_domain(unknown, recursion.OPTIONS_DESCEND, recursion.DESCENT))
    if unknown.view is View.LEVEL:
        for lower in (replace(unknown, number=value) for value in range(unknown.number)):
            if prover.known.keys().isdisjoint(lower.stand_ins):
                learn(lower, prover)
        if _tabulated(unknown, prover) != unknown:
            return serves(games.has_the_value(unknown, here), games.BY_OPTIONS)
    return played is not None and serves(played, games.SAME_OPTIONS)


def _for_domain(unknown: Unknown, by_options: str, otherwise: str) -> list[str]:
    if unknown.game is not None:
        return [by_options]
    if not is_mex(unknown.subject):
        return [otherwise]
    return [by_options] if has_room(unknown.subject) == TRUE else [by_options, otherwise]


def _arguments(examples: Examples) -> list[str]:
    unknown = examples.unknown
    if isinstance(examples, Thresholds):
        return [games.raising(examples.cap)]
    if isinstance(unknown.function, HasValue):
        return _for_domain(unknown, recursion.OPTIONS_HAVE_VALUES, recursion.EQUATION)
    return [recursion.EQUATION]


def _searched(
    unknown: Unknown,
    first: Prover,
    prover_in: Callable[[Numeration], Prover],
    numerations: Sequence[Numeration],
    *,
    choose: bool,
) -> Iterator[Prover]:
    """It ends with the first table that gives a proof, or else raises `NoGuess`."""
    states = first.operations.budget.states
    steps = _STEPS_PER_CELL * min(states, limits.LEARNING_CELLS)
    examples = examples_for(unknown, first.rule, steps)
    rehearsal = _Rehearsal(first.rule, first.numeration, lemmas=first.lemmas)
    rehearsal.rehearse(unknown, _arguments(examples)[0])
    search = GuessSearch(
        examples, numerations, states, choose=choose, insist=bool(first.max_states)
    )
    for guesses in search.guesses():
        proved = False
        for numeration, learnt in guesses:
            prover = prover_in(numeration)
            if objection := objection_to(_relation(examples, learnt, prover), examples, prover):
                search.outcome = (
                    f"a guess of {learnt.states:,} states fits the table, but {objection}"
                )
            else:
                proved = True
                yield prover
        if proved:
            return
    raise NoGuess(unknown, search.tried)


def _relation(examples: Examples, learnt: Automaton, prover: Prover) -> Automaton:
    unknown = examples.unknown
    tracks = unknown.names if unknown.is_truth else (*unknown.names, VALUE)
    found = prover.find(lambda lowering: examples.relation(learnt, lowering), tracks)
    return found.solution.relation.in_order(tracks)


def objection_to(guess: Automaton, examples: Examples, prover: Prover) -> str | None:
    """Why the guess is not proved, or None once it is."""
    unknown = examples.unknown
    alike = games.played_alike(unknown, prover.lemmas)
    objection = None
    for argument in [games.SAME_OPTIONS] if alike else _arguments(examples):
        if (failure := prover.try_guess(unknown, guess, argument)) is None:
            return None
        shown = (f"{name} = {brief(value)}" for name, value in failure[1].items())
        objection = f"{failure[0]} at {', '.join(shown)}"
    return objection


class _Rehearsal(Prover):
    """It builds no automaton. A recursion that is not first-order is so seen before any table."""

    def rehearse(self, unknown: Unknown, argument: str) -> None:
        self.learn(unknown)
        self.try_guess(unknown, self.known[unknown], argument)

    def learn(self, unknown: Unknown) -> None:
        """It is true everywhere, or 0 everywhere."""
        radix, count = self.system.radix, len(unknown.names)
        loops = dict.fromkeys(range(radix**count), 0)
        self.known[unknown] = from_rows(radix, count + (not unknown.is_truth), [loops], {0})

    def solve(
        self, formula: Formula, tracks: Tracks | None, origins: Mapping[str | Linear, Tree] = {}
    ) -> Solutions:
        return super().solve(FALSE, None)


class Learner(Prover):
    """It guesses and proves whatever a formula needs, in its own numeration."""

    def learn(self, unknown: Unknown) -> None:
        learn(unknown, self)


class Unlearning(Learner):
    """It raises `Missing` where a table is needed, so that the table can choose the numeration."""

    def learn(self, unknown: Unknown) -> None:
        if not isinstance(unknown.function, HasValue):
            raise Missing(unknown)
        super().learn(unknown)
