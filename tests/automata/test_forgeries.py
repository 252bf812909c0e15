"""No altered certificate is accepted, unless what it proves is true all the same."""

import copy
from dataclasses import replace
from random import Random

import msgspec
import pytest

from fibnim.api.inputs import read_rule
from fibnim.engines.learning.examining import examine
from fibnim.engines.learning.guessing import Learner
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.kernel.automata import checker
from fibnim.kernel.automata.automaton import from_rows
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.kernel.automata.session import Session
from fibnim.kernel.check import check
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE
from fibnim.numerals.numeration import read_numeration
from fibnim.store import automata as stored

TWO = read_rule(2, None)
CLAIM = "any(wins(n, d) and is_digit(d) for d in range(1, n + 1))"
THEORY = PRELUDE.define("G(n)", "0 if n == 0 else n - G(G(n - 1))")


def goal_of(holds, given=None, ranges=None, rule=TWO):
    return Goal("claim", read_statement(holds, given, ranges, theory=THEORY), rule)


def certificate_of(goal, numeration=None):
    return examine(goal.statement, Learner(goal.rule, numeration or rule_numeration(goal.rule)))


@pytest.fixture(scope="module")
def proof():
    goal = goal_of(CLAIM)
    return goal, certificate_of(goal)


def with_steps(certificate, part, steps):
    return replace(certificate, **{part: replace(getattr(certificate, part), steps=tuple(steps))})


def altered(automaton, state):
    shape = automaton.radix, automaton.width
    return from_rows(*shape, automaton.moves, automaton.accepting ^ {state % automaton.states})


def test_the_honest_certificate_is_accepted(proof):
    assert check(*proof).figures["guesses"] >= 1


@pytest.mark.parametrize("part", ["undefined", "failures", "premise"])
def test_every_altered_automaton_is_refused(part):
    goal = goal_of("any(smallest(n - d) > d for d in range(1, n))", "smallest(n) < n")
    certificate = certificate_of(goal)
    steps = getattr(certificate, part).steps
    assert steps
    for place, step in enumerate(steps):
        forged = step._replace(claimed=altered(step.claimed, place))
        with pytest.raises(NotProved, match="is not its result"):
            check(
                goal, with_steps(certificate, part, (*steps[:place], forged, *steps[place + 1 :]))
            )


def test_the_engines_steps_are_all_that_the_kernel_needs(proof):
    goal, certificate = proof
    session = Session(TWO, certificate.setting)
    formula = checker.failures(goal.statement, session.lowering(certificate.failures.strides))
    assert session.decide(formula, formula.tracks, certificate.failures.steps).is_empty
    assert session.operations.unaided.built == 0


def test_a_proof_outlives_a_change_in_the_first_order_form(proof):
    """A claim that is spelt another way stands in for another lowering."""
    check(goal_of("not all(not is_digit(n - e) or not wins(n, n - e) for e in range(n))"), proof[1])
    with pytest.raises(NotProved, match="some case fails"):
        check(goal_of(CLAIM.replace("n + 1", "n")), proof[1])


def test_an_altered_or_missing_guess_is_refused(proof):
    goal, certificate = proof
    *earlier, guess = certificate.setting.guesses
    forged = [replace(guess, automaton=altered(guess.automaton, state)) for state in range(3)]
    malformed = replace(guess, automaton=replace(guess.automaton, radix=3))
    with pytest.raises(NotProved, match="is no automaton"):
        Session(TWO, replace(certificate.setting, guesses=(*earlier, malformed)))
    for last in [(), (guess, guess), *((each,) for each in forged)]:
        setting = replace(certificate.setting, guesses=(*earlier, *last))
        with pytest.raises(NotProved):
            check(goal, replace(certificate, setting=setting))


def test_a_claim_about_numerals_is_not_read_in_others():
    goal, binary = goal_of("shift(n) == 2*n", rule=read_rule(1, None)), read_numeration("binary")
    certificate = certificate_of(goal, binary)
    check(goal, certificate)
    with pytest.raises(NotProved, match="only in Zeckendorf"):
        check(replace(goal, rule=TWO), certificate)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (goal_of("shift(n) <= 2*n"), goal_of("shift(n) < 2*n")),
        (goal_of("shift(n) <= 2*n"), goal_of("shift(n) <= n")),
        (goal_of("n < 30", ranges={"n": (1, 29)}), goal_of("n < 30", ranges={"n": (1, 30)})),
        (goal_of("smallest(n) <= n"), goal_of("smallest(n) <= n", ranges={"n": (0, None)})),
        (goal_of("n > 1", "is_digit(n - 1)"), goal_of("n > 1", "is_digit(n)")),
        (goal_of("n > 0", "n < 2"), goal_of("n > 0", "n < 1")),
        (
            goal_of("not is_digit(n)", "n == 4"),
            goal_of("not is_digit(n)", "n == 4", rule=read_rule(3, None)),
        ),
    ],
)
def test_a_certificate_proves_no_neighbouring_claim(true, false):
    certificate = certificate_of(true)
    check(true, certificate)
    with pytest.raises(NotProved):
        check(false, certificate)


def test_one_factor_is_not_every_factor(proof):
    with pytest.raises(NotProved):
        check(replace(proof[0], every_factor=True), proof[1])


def test_an_accepting_state_out_of_reach_does_not_meet_a_premise():
    goal = goal_of("n > 0", "is_digit(n) and n == 4")
    honest, prover = certificate_of(goal_of("n > 0")), Learner(TWO, rule_numeration(TWO))
    met = prover.find(lambda lowering: checker.premise(goal.statement, lowering), ()).decision
    steps = [
        step._replace(claimed=from_rows(2, step.claimed.width, [{}, {}], {1}))
        for step in met.steps
        if step.claimed.is_empty
    ]
    assert steps
    with pytest.raises(NotProved):
        check(goal, with_steps(honest, "premise", steps))


def document_of(certificate):
    return msgspec.json.decode(msgspec.json.encode(stored.to_document(certificate)))


@pytest.mark.parametrize(
    ("claim", "spec"),
    [
        (CLAIM, "zeckendorf"),
        ("G(n) == shift(n) - n", "zeckendorf"),
        ("terms(fib(2*k + 1) - 1) == k", "zeckendorf"),
        ("n < isqrt(3*n*n) + 1 <= 2*n", "1,3,4,11:0,4,0,-1"),
        ("(n + 10**30) % 9 == (n + 1) % 9", "base:16"),
    ],
)
def test_a_stored_certificate_is_accepted_again(claim, spec):
    goal = goal_of(claim)
    certificate = certificate_of(goal, read_numeration(spec))
    again = stored.from_document(document_of(certificate), THEORY)
    assert again == certificate
    check(goal, again)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def test_a_damaged_document_never_proves_a_false_claim_or_crashes(proof):
    document, random = document_of(proof[1]), Random(0)
    false = goal_of(CLAIM.replace("n + 1", "n"))
    paths, unread = list(places(document))[1:], 0
    junk = [
        None,
        -1,
        0,
        1,
        3,
        10**30,
        "",
        "*",
        "0:9",
        "*0:0 0:1;;",
        "n",
        "meet",
        [],
        ["n"],
        {},
        1.5,
    ]
    for _ in range(80):
        damaged = inner = copy.deepcopy(document)
        *way, last = random.choice(paths)
        for key in way:
            inner = inner[key]
        inner[last] = random.choice(junk)
        with pytest.raises(
            (InvalidInput, LimitExceeded, msgspec.ValidationError, NotProved)
        ) as refusal:
            check(false, stored.from_document(damaged, THEORY))
        unread += refusal.type is not NotProved
    assert 0 < unread < 80


def test_long_automata_are_packed_and_unpacked_within_a_limit(monkeypatch, proof):
    monkeypatch.setattr(stored, "_LONGEST_PLAIN", 0)
    document = document_of(proof[1])
    assert stored.from_document(document, THEORY) == proof[1]
    monkeypatch.setattr(stored, "STORED_TEXT", 100)
    with pytest.raises(LimitExceeded):
        stored.from_document(document, THEORY)
    document["automata"][0]["packed"] = document["automata"][0]["packed"][:8]
    with pytest.raises(InvalidInput, match="damaged"):
        stored.from_document(document, THEORY)
