"""Faults to plant in this process, so that a test can see an engine refuse them.

    @pytest.mark.parametrize("fault", FAULTS, ids=str)
    def test_it(fault):
        with fault.planted():
            run = check(fault.holds, given=fault.given, factor=2, jobs=1)

Workers would not see a planted fault, so pass `jobs=1`.
"""

import sys
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

# An engine that was first loaded under a fault would keep it.
import fibnim.engines.bounded_step
import fibnim.engines.exhaustive.engine
import fibnim.engines.induction.engine
import fibnim.engines.search.engine  # noqa: F401
from fibnim.engines.compiler.lookups import Lookups
from fibnim.games.caps import Factor
from fibnim.language import written_rule
from fibnim.language.tree import apply
from fibnim.numerals.system import Numerals

PAIR_RULE = "wins(heap, cap) == (smallest(heap) <= cap)"

_LISTED = 400
# These hold solvers, digits or tables. The others hold nothing that a fault here can spoil.
_CACHING = (
    "fibnim.language.model",
    "fibnim.engines.circularity",
    "fibnim.engines.plan",
    "fibnim.engines.specialise",
    "fibnim.engines.compiler.programs",
    "fibnim.engines.compiler.arrays",
    "fibnim.numerals.moves",
    "fibnim.numerals.system",
)


def forget_tables():
    for name in _CACHING:
        for value in vars(sys.modules[name]).values() if name in sys.modules else ():
            if hasattr(value, "cache_clear"):
                value.cache_clear()


@contextmanager
def planted(plant):
    """Run a block with `plant(monkeypatch)` in force, and with no cache crossing either end."""
    forget_tables()
    try:
        with pytest.MonkeyPatch.context() as patch:
            plant(patch)
            yield
    finally:
        forget_tables()


def changed_digits(change):
    """Every factor's digits are listed by the true rule, and then edited by `change(digits)`."""
    start, true_reply = Numerals.__init__, Factor.reply

    class TrueFactor(Factor):
        reply = true_reply

    def spoilt(self, rule):
        start(self, TrueFactor(rule.factor))
        self.first(_LISTED)
        change(self._digits)
        self.rule, self._source = rule, 0

    return lambda patch: patch.setattr(Numerals, "__init__", spoilt)


def skipped_digit(index):
    return changed_digits(lambda digits: digits.pop(index))


def wrong_digit(index, by=1):
    return changed_digits(lambda digits: digits.__setitem__(index, digits[index] + by))


def shifted_cap(by):
    """The game allows `by` more than the factor does, and the digits stay the factor's."""

    def plant(patch):
        changed_digits(lambda digits: None)(patch)
        reply, formula = Factor.reply, written_rule.reply_tree
        patch.setattr(Factor, "reply", lambda self, take: reply(self, take) + by)
        for name, module in list(sys.modules.items()):
            if name.startswith("fibnim") and getattr(module, "reply_tree", None) is formula:
                patch.setattr(module, "reply_tree", lambda *args: apply("+", formula(*args), by))

    return plant


def largest_for_smallest(patch):
    patch.setattr(Numerals, "smallest", Numerals.largest)
    patch.setattr(Lookups, "smallest", Lookups.largest)


@dataclass(frozen=True)
class Fault:
    """A claim that must not pass: it is wrong in itself, or true until `plant` is in force."""

    name: str
    holds: str = PAIR_RULE
    given: str | None = None
    plant: Callable = lambda patch: None

    def planted(self):
        return planted(self.plant)

    def __str__(self):
        return self.name


FALSE_FAULTS = (
    Fault("cap one too large", plant=shifted_cap(1)),
    Fault("cap one too small", plant=shifted_cap(-1)),
    Fault("skipped digit", plant=skipped_digit(5)),
    Fault("largest term for the smallest", holds=PAIR_RULE.replace("smallest", "largest")),
)
EMPTY_PREMISE = Fault("premise that nothing meets", given="smallest(heap) > heap")
FAULTS = (*FALSE_FAULTS, EMPTY_PREMISE)
