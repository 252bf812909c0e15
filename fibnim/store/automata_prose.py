"""A proof by automata: the numerals, each automaton that was guessed, and what was checked."""

from collections.abc import Iterator

from fibnim.integers import counted
from fibnim.kernel.automata.automaton import Automaton, columns, explore, minimal
from fibnim.kernel.automata.certificate import AutomataCertificate, Guess, Setting
from fibnim.kernel.automata.games import BY_OPTIONS, SAME_OPTIONS, raising
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.automata.unknowns import Unknown, View, spoken_name
from fibnim.kernel.counting import certificate as counting
from fibnim.kernel.theorem import Theorem
from fibnim.language.tree import HasValue
from fibnim.numerals.numeration import Numeration
from fibnim.store.game_prose import FIRST_HALF, SECOND_HALF
from fibnim.store.markup import code, listed, listing

_PLACES_SHOWN, _MOST_TRANSITIONS, _MOST_SHOWN, _MOST_COMPLEMENTED = 7, 160, 3, 2_000
_REASONS = {
    counting.Impossible: "an automaton shows that its conditions never hold together",
    counting.Constant: "linear algebra on the vectors of counts shows a sum to be constant",
    counting.Ceilings: "bounds on the running totals, which every step keeps, rule it out",
}


def explain(theorem: Theorem) -> Iterator[str]:
    certificate = theorem.certificate
    assert isinstance(certificate, AutomataCertificate)
    yield from _setting(certificate.setting)
    decisions = (certificate.undefined, certificate.failures, certificate.premise)
    guessed = (guess.decision for guess in certificate.setting.guesses)
    steps = {step for each in (*decisions, *guessed) for step in each.steps}
    largest = max((step.claimed.states for step in steps), default=1)
    given = "With that, the" if certificate.setting.guesses else "The"
    yield (
        f"**The statement.** {given} cases in which it would fail are accepted by an automaton, "
        "built from its parts by products, complements and projections. That automaton accepts "
        "nothing. In the same way every value in it is defined, and some case meets its premise."
    )
    yield (
        f"The machine checked {counted(len(steps), 'such operation')} in all, each on numerals of "
        f"every length. The largest automaton has {counted(largest, 'state')}. All of them are in "
        "`certificate.json`."
    )


def explain_counting(theorem: Theorem) -> Iterator[str]:
    certificate = theorem.certificate
    assert isinstance(certificate, counting.CountingProof)
    yield from _setting(certificate.setting)
    yield "Each sum or count in the statement is a weighted count of an automaton's accepting runs."
    if certificate.paths is None:
        yield "The machine evaluated every case in that way, in exact integers."
        return
    kinds = [type(reason) for reason in certificate.paths.reasons]
    ways = [words for kind, words in _REASONS.items() if kind in kinds]
    if not ways:
        yield "The machine checked that no case can fail, or have no value."
        return
    yield (
        f"The statement could fail, or have no value, in {counted(len(kinds), 'way')}. The machine "
        "checked that none occurs, on numerals of every length. In each"
        f", {listed(ways, 'or')}."
    )


def _setting(setting: Setting) -> Iterator[str]:
    numeration = setting.numeration
    places = ", ".join(str(numeration.place(k)) for k in range(_PLACES_SHOWN))
    yield (
        f"Write each number greedily in the place values {places}, ..., where "
        f"{_recurrence(numeration)}. An automaton reads such numerals side by side, the most "
        "significant figures first, with zeros in front to make their lengths equal."
    )
    guesses = [each for each in setting.guesses if not isinstance(each.unknown.function, HasValue)]
    for guess in guesses[:_MOST_SHOWN]:
        yield from _guess(guess, numeration)
    if others := [code(str(guess.unknown)) for guess in guesses[_MOST_SHOWN:]]:
        yield f"There are automata for {listed(others)} too, each checked against its definition."


def _recurrence(numeration: Numeration) -> str:
    terms = (
        f"{'-' if times < 0 else '+'} {f'{abs(times)} ' * (abs(times) != 1)}a(k - {back})"
        for back, times in enumerate(numeration.recurrence, 1)
        if times
    )
    law = " ".join(terms).removeprefix("+ ")
    return f"`a(k) = {law}` from k = {len(numeration.first)} on"


def _guess(guess: Guess, numeration: Numeration) -> Iterator[str]:
    unknown, automaton = guess.unknown, guess.automaton
    is_winners = unknown.game is not None and unknown.view is View.WHOLE and unknown.is_truth
    meaning, names = _meaning(unknown), [*unknown.names, *["v"] * (not unknown.is_truth)]
    if is_winners and automaton.states <= _MOST_COMPLEMENTED:
        automaton, meaning = _complement(automaton, numeration), "the position is a P-position"
    yield (
        f"**The automaton** has {counted(automaton.states, 'state')}, and reads {code(*names)}. "
        f"The claim is that it accepts exactly when {meaning}."
    )
    if len(automaton.letters) <= _MOST_TRANSITIONS:
        yield (
            "It starts in A, and accepts in the states marked `*`. Each state lists the columns of "
            "figures that it reads, with the next state; any other column is rejected."
        )
        yield listing(_rows(automaton))
    if guess.argument == SAME_OPTIONS:
        yield "By a lemma the game has the options of the take-away game, which it agrees with."
    elif is_winners:
        is_misere = unknown.game is not None and unknown.game.misere
        stuck = " A position with no move counts as won." * is_misere
        is_by_cap = guess.argument in map(raising, unknown.names)
        by_cap = " It compared each cap with the one below, as a larger one loses no move."
        yield (
            f"{FIRST_HALF} {SECOND_HALF} For the positions that the automaton names, the machine "
            "built the automata of the exceptions to these two, and found that they accept "
            f"nothing.{stuck}{by_cap * is_by_cap} By induction on play, it names the true "
            "P-positions."
        )
    elif unknown.game is not None and unknown.view is View.WHOLE:
        yield (
            "**No move keeps the value, and some move reaches each lesser one.** The machine built "
            "the automaton of the exceptions, and found that it accepts nothing, and that each "
            "position gets just one value. By induction on play, those are the Grundy values."
        )
    else:
        against = "its options' values" if guess.argument == BY_OPTIONS else "the definition"
        yield (
            f"The machine built the automaton of the cases in which that disagrees with {against}, "
            "and found that it accepts nothing. Every recursive call descends, so by induction "
            "the claim is right."
        )


def _meaning(unknown: Unknown) -> str:
    fixed, number = dict(unknown.fixed), unknown.number
    args = ", ".join(str(fixed.get(name, name)) for name in unknown.function.parameters)
    call = f"{spoken_name(unknown.function)}({args})"
    return {
        View.WHOLE: code(call if unknown.is_truth else f"{call} == v"),
        View.RESIDUE: code(f"{call} % {number} == v"),
        View.LEVEL: code(f"{call} == {number}"),
        View.OPTION: f"some option has the Grundy value {number}",
    }[unknown.view]


def _complement(automaton: Automaton, numeration: Numeration) -> Automaton:
    """The numerals that it rejects. Beside its own state, or None, each track has one."""
    valid, figures = numeral_system(numeration).valid, columns(automaton.radix, automaton.width)

    def moves(state: tuple[int | None, ...]) -> Iterator[tuple[int, tuple[int | None, ...]]]:
        own, *tracks = state
        for letter, column in enumerate(figures):
            after = [valid.moves[at or 0].get(n) for at, n in zip(tracks, column, strict=True)]
            if None not in after:
                yield letter, (None if own is None else automaton.moves[own].get(letter), *after)

    def accepts(state: tuple[int | None, ...]) -> bool:
        return state[0] not in automaton.accepting and valid.accepting.issuperset(state[1:])

    start: tuple[int | None, ...] = (0,) * (automaton.width + 1)
    return minimal(explore(automaton.radix, automaton.width, start, moves, accepts))


def _rows(automaton: Automaton) -> Iterator[str]:
    figures = columns(automaton.radix, automaton.width)
    for state, row in enumerate(automaton.moves):
        moves = sorted(("".join(f"{n:x}" for n in figures[a]), to) for a, to in row.items())
        arrows = "   ".join(f"{column}:{_state(to)}" for column, to in moves)
        yield f"{_state(state) + '*' * (state in automaton.accepting):4} {arrows}"


def _state(number: int) -> str:
    """Letters, so that no state looks like a figure."""
    return chr(ord("A") + number % 26) + (str(number // 26) if number >= 26 else "")
