"""No altered certificate is accepted, unless what it proves is true all the same."""

import copy
from dataclasses import replace
from random import Random

import pytest

from fibnim.api.inputs import read_rule
from fibnim.engines.automata.deciding import examine
from fibnim.engines.automata.prover import Prover
from fibnim.errors import InvalidInput
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Setting
from fibnim.kernel.check import check
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE
from fibnim.store import automata as stored

TWO = read_rule(2, None)
CLAIM = "any(wins(n, d) and is_digit(d) for d in range(1, n + 1))"
THEORY = PRELUDE.define("G(n)", "0 if n == 0 else n - G(G(n - 1))")


def goal_of(holds, given=None, ranges=None, rule=TWO):
    return Goal("claim", read_statement(holds, given, ranges, theory=THEORY), rule)


def certificate_of(goal):
    return examine(goal.statement, Prover(goal.rule))


@pytest.fixture(scope="module")
def proof():
    goal = goal_of(CLAIM)
    return goal, certificate_of(goal)


def with_steps(certificate, part, steps):
    return replace(certificate, **{part: replace(getattr(certificate, part), steps=tuple(steps))})


def altered(automaton, random):
    """Every one has another language, as the automaton is minimal and has no dead state."""
    state = random.randrange(len(automaton.moves))
    yield replace(automaton, accepting=automaton.accepting ^ {state})
    row, rows = automaton.moves[state], automaton.moves
    changed = [{a: to for a, to in row.items() if a != gone} for gone in list(row)[:1]]
    changed += [{**row, a: (row[a] + 1) % len(rows)} for a in list(row)[-1:] if len(rows) > 1]
    unused = [a for a in range(1 << automaton.width) if a not in row and automaton.accepting]
    changed += [{**row, a: 0} for a in unused[:1]]
    for new in changed:
        yield replace(automaton, moves=(*rows[:state], new, *rows[state + 1 :]))


def test_the_honest_certificate_is_accepted(proof):
    assert check(*proof).figures["guesses"] == 1


@pytest.mark.parametrize("part", ["undefined", "failures", "premise"])
def test_every_altered_automaton_is_refused(part):
    goal = goal_of("any(smallest(n - d) > d for d in range(1, n))", "smallest(n) < n")
    certificate, random, refused = certificate_of(goal), Random(0), 0
    steps = getattr(certificate, part).steps
    for place, step in enumerate(steps):
        for forged in altered(step.result, random) if step.result and step.op != "any" else ():
            changed = (*steps[:place], step._replace(result=forged), *steps[place + 1 :])
            with pytest.raises(NotProved):
                check(goal, with_steps(certificate, part, changed))
            refused += 1
    assert refused >= 3


def test_no_step_can_be_left_out(proof):
    goal, certificate = proof
    steps = certificate.failures.steps
    for place in range(len(steps)):
        with pytest.raises(NotProved):
            check(goal, with_steps(certificate, "failures", steps[:place] + steps[place + 1 :]))


def test_an_altered_or_missing_guess_is_refused(proof):
    goal, certificate = proof
    (guess,) = certificate.setting.guesses
    forged = [replace(guess, automaton=each) for each in altered(guess.automaton, Random(1))][:3]
    for guesses in [(), (replace(guess, proofs=()),), *((each,) for each in forged)]:
        with pytest.raises(NotProved):
            check(goal, replace(certificate, setting=Setting(TWO, guesses)))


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
    from fibnim.kernel.automata import checker

    goal, prover = goal_of("n > 0", "is_digit(n) and n == 4"), Prover(TWO)
    honest = certificate_of(goal_of("n > 0"))
    met = prover.find(lambda lowering: checker.premise(goal.statement, lowering), ()).decision
    steps = [
        step._replace(result=Automaton(step.result.width, ({}, {}), frozenset({1})))
        if step.result and not step.result.accepting
        else step
        for step in met.steps
    ]
    with pytest.raises(NotProved):
        check(goal, with_steps(honest, "premise", steps))


@pytest.mark.parametrize("claim", [CLAIM, "G(n) == shift(n) - n", "terms(fib(2*k + 1) - 1) == k"])
def test_a_stored_certificate_is_accepted_again(claim):
    goal = goal_of(claim)
    document = stored.to_document(certificate_of(goal))
    again = stored.from_document(document, THEORY)
    assert stored.to_document(again) == document
    assert "accepts nothing" in stored.explain(check(goal, again))


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def test_a_damaged_document_never_proves_a_false_claim_or_crashes(proof):
    document, random = stored.to_document(proof[1]), Random(0)
    false = goal_of(CLAIM.replace("n + 1", "n"))
    paths, unread = list(places(document))[1:], 0
    junk = [None, -1, 0, 1, 3, 10**30, "", "*", "0:9", "*0:0 0:1;;", "n", "any", [], ["n"], {}, 1.5]
    for _ in range(80):
        damaged = inner = copy.deepcopy(document)
        *way, last = random.choice(paths)
        for key in way:
            inner = inner[key]
        inner[last] = random.choice(junk)
        with pytest.raises((InvalidInput, NotProved)) as refusal:
            check(false, stored.from_document(damaged, THEORY))
        unread += refusal.type is not NotProved
    assert 0 < unread < 80
