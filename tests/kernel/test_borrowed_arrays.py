"""The kernel checks its own copy of each automaton that a certificate gives."""

from array import array
from dataclasses import replace

import pytest

from fibnim.api.inputs import read_rule
from fibnim.kernel.automata import checker, operations
from fibnim.kernel.automata.automaton import empty
from fibnim.kernel.automata.certificate import AutomataCertificate, Decision, Setting, Step
from fibnim.kernel.automata.session import Session
from fibnim.kernel.check import check
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.statement import read_statement
from fibnim.numerals.numeration import read_numeration

TWO, SETTING = read_rule(2, None), Setting(read_numeration("zeckendorf"))
FALSE, TRUE = "n != 10**12", "n != 10**12 or n % 2 == 0"


def steps_of(text):
    operations.small_checked_steps.cache_clear()
    session = Session(TWO, SETTING)
    formula = checker.failures(read_statement(text), session.lowering())
    session.decide(formula, formula.tracks)
    return [Step(*asked, claimed) for asked, claimed in session.trace.items()]


def verdict(text, *steps):
    none = Decision((), ())
    certificate = AutomataCertificate(SETTING, True, none, Decision((), steps), none)
    try:
        check(Goal("claim", read_statement(text), TWO), certificate)
    except NotProved as refusal:
        return refusal.step
    return "proved"


def widened(step):
    wide = (replace(each, offsets=array("q", each.offsets)) for each in step.operands)
    return step._replace(operands=tuple(wide))


def test_offsets_of_64_bits_are_not_misread(monkeypatch):
    monkeypatch.setattr(operations, "_are_few", lambda _: False)
    last = steps_of(FALSE)[-1]
    forged = last._replace(claimed=empty(2, last.claimed.width))
    assert verdict(FALSE, widened(forged)) == verdict(FALSE, forged) == "a step of the automata"
    assert verdict(FALSE, widened(last)) == "the claim"
    assert verdict(TRUE, *map(widened, steps_of(TRUE))) == "proved"


@pytest.mark.parametrize(("text", "before"), [(FALSE, "the claim"), (TRUE, "proved")])
def test_a_step_that_is_changed_after_its_check_is_checked_again(text, before):
    first = steps_of(text)[0]
    targets = first.claimed.targets[:]
    step = first._replace(claimed=replace(first.claimed, targets=targets))
    assert verdict(text, step) == before
    targets[:] = array("i", [0] * len(targets))
    assert verdict(text, step) == "a step of the automata"
