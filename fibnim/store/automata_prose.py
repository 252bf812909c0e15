"""A proof by automata: the numerals, each automaton that was guessed, and what was checked."""

from collections.abc import Iterator

from fibnim.integers import counted
from fibnim.kernel.automata.certificate import Certificate, Setting
from fibnim.kernel.counting import certificate as counting
from fibnim.kernel.theorem import Theorem
from fibnim.numerals.numeration import Numeration

_PLACES_SHOWN, _MOST_TRANSITIONS, _MOST_SHOWN, _MOST_COMPLEMENTED = 7, 160, 3, 2_000
_REASONS = {
    counting.Impossible: "an automaton shows that its conditions never hold together",
    counting.Constant: "linear algebra on the vectors of counts shows a sum to be constant",
    counting.Ceilings: "bounds on the running totals, which every step keeps, rule it out",
}


def explain(theorem: Theorem) -> Iterator[str]:
    certificate = theorem.certificate
    assert isinstance(certificate, Certificate)
    yield from _setting(certificate.setting)
    decisions = (certificate.undefined, certificate.failures, certificate.premise)
    steps = {step for each in decisions for step in each.steps}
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
    assert isinstance(certificate, counting.Certificate)
    yield from _setting(certificate.setting)
    yield "Each sum or count in the statement is a weighted count of an automaton's accepting runs."
    if certificate.paths is None:
        yield "The machine evaluated every case in that way, in exact integers."
        return
    kinds = [type(reason) for reason in certificate.paths.reasons]
    ways = [
        f"for {kinds.count(kind)}, {words}" for kind, words in _REASONS.items() if kind in kinds
    ]
    yield (
        f"The statement could fail, or have no value, in {counted(len(kinds), 'way')}. The machine "
        "checked that none occurs, on numerals of every length"
        f"{': ' * bool(ways)}{'; '.join(ways)}."
    )


def _setting(setting: Setting) -> Iterator[str]:
    numeration = setting.numeration
    places = ", ".join(str(numeration.place(k)) for k in range(_PLACES_SHOWN))
    yield (
        f"Write each number greedily in the place values {places}, ..., where "
        f"{_recurrence(numeration)}. An automaton reads such numerals side by side, the most "
        "significant figures first, with zeros in front to make their lengths equal."
    )


def _recurrence(numeration: Numeration) -> str:
    terms = (
        f"{'-' if times < 0 else '+'} {f'{abs(times)} ' * (abs(times) != 1)}a(k - {back})"
        for back, times in enumerate(numeration.recurrence, 1)
        if times
    )
    law = " ".join(terms).removeprefix("+ ")
    return f"`a(k) = {law}` from k = {len(numeration.first)} on"
