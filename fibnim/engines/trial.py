"""Trying cases in the interpreter, and counting the steps that they take."""

from collections.abc import Callable
from enum import IntEnum, auto

from fibnim import limits
from fibnim.engines.replay import judge
from fibnim.errors import LimitExceeded, Undefined
from fibnim.language.interpreter import Case, Unsettled
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.numerals.system import Numerals

_TERMS_A_STEP = 4
# An index brings long numbers, whose arithmetic no loop counts.
_STEPS_WITH_AN_INDEX = 10


class Outcome(IntEnum):
    HOLDS = auto()
    NOT_MET = auto()
    FALSE = auto()
    UNDEFINED = auto()
    UNSETTLED = auto()
    PAST_LIMIT = auto()


class _CountingNumerals(Numerals):
    """It counts the terms that it finds. It starts with the digits that are listed already."""

    def __init__(self, numerals: Numerals) -> None:
        vars(self).update(vars(numerals), _digits=numerals.up_to(numerals.last_listed), terms=0)

    terms: int

    def indices(self, heap: int) -> list[int]:
        found = Numerals.indices(self, heap)
        self.terms += len(found)
        return found


class Trial:
    """`steps` is the work so far, and `limit` the last limit that a case met."""

    def __init__(self, statement: Statement, model: Model) -> None:
        self._statement, self.model = statement, model
        self._numerals = model.numerals = _CountingNumerals(model.numerals)
        self._judges: dict[int, Callable[[Case], bool | None]] = {}
        self._case_steps = (
            _STEPS_WITH_AN_INDEX if any(v.is_index for v in statement.variables) else 1
        )
        self._cases = self._places = 0
        self.limit = ""

    @property
    def steps(self) -> int:
        loops, terms = self.model.steps_taken, self._numerals.terms
        return self._cases * self._case_steps + loops + (terms + self._places) // _TERMS_A_STEP

    def outcome(self, case: Case, steps: int) -> Outcome:
        """The case may take about `steps`: from that to twice that."""
        size = steps.bit_length()
        if size not in self._judges:
            allowed = min(1 << size, limits.CASE_STEPS)
            self._judges[size] = judge(self._statement, self.model, allowed)
        self._cases += 1
        if self._statement.numeration is not None:
            # Its numerals are shared, and count nothing. Their length stands in for their terms.
            self._places += sum(value.bit_length() for value in case.values())
        try:
            holds = self._judges[size](case)
        except Undefined:
            return Outcome.UNDEFINED
        except LimitExceeded as error:
            self.limit = str(error)
            return Outcome.UNSETTLED if isinstance(error, Unsettled) else Outcome.PAST_LIMIT
        if holds is None:
            return Outcome.NOT_MET
        return Outcome.HOLDS if holds else Outcome.FALSE
