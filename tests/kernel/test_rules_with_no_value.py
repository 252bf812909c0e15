"""A written rule may have no value at some take, and then nor has its game."""

import pytest

from fibnim.kernel.automata.certificate import AutomataCertificate, Decision, Setting
from fibnim.kernel.check import check
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.statement import read_statement
from fibnim.language.written_rule import read_written_rule
from fibnim.numerals.numeration import read_numeration


def test_a_grundy_value_that_is_never_read_still_needs_every_reply():
    goal = Goal("it", read_statement("grundy(n, q) >= 0"), read_written_rule("2*t + 0//(t - 3)"))
    none = Decision((), ())
    certificate = AutomataCertificate(Setting(read_numeration("base:2")), True, none, none, none)
    with pytest.raises(NotProved, match="may have no value"):
        check(goal, certificate)
