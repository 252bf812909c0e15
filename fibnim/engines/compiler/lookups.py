"""The language's functions in compiled code, as reads of the tables in `arrays`."""

from collections.abc import Hashable
from dataclasses import dataclass

from fibnim.engines.compiler.assembler import BIT, WORD, Assembler, Code
from fibnim.limits import FIGURES
from fibnim.numerals.numeration import Numeration
from fibnim.numerals.patterns import Pattern

_FAR = 2**40


@dataclass(frozen=True)
class Peeled:
    """A heap with its large terms taken off, until what is left is in the small tables."""

    rest: Code
    count: Code
    last_index: Code
    least_gap: Code
    shifted: Code


def is_within(m: Assembler, take: Code, cap: Code) -> Code:
    """0 < take <= cap, in one comparison. The cap may be negative only if the take is 0."""
    return m.code.icmp_unsigned("<", m.code.sub(take, WORD(1)), cap)


class Lookups:
    """One method for each function. The caller has already checked the function's domain.

    `peeled` has the heaps that are already peeled on every path to here. Numerals are in
    `numeration`, or else the rule's.
    """

    def __init__(
        self,
        assembler: Assembler,
        peeled: dict[Hashable, Peeled],
        numeration: Numeration | None = None,
    ) -> None:
        self.m, self._peeled, self._numeration = assembler, peeled, numeration

    def listed_reply(self, take: Code) -> Code:
        return self._listed_to("replies", take)

    def least_win(self, heap: Code) -> Code:
        return self._listed_to("normal", heap)

    def _listed_to(self, table: str, heap: Code) -> Code:
        m = self.m
        m.need(m.code.icmp_unsigned("<", heap, m.length(table)), table, heap)
        return m.read(table, 32, heap)

    def wins(self, heap: Code, cap: Code) -> Code:
        return is_within(self.m, self.least_win(heap), cap)

    def opener_wins(self, heap: Code) -> Code:
        return self.wins(heap, self.m.exact("-", heap, 1))

    def misere_wins(self, heap: Code, cap: Code) -> Code:
        m = self.m
        return m.code.or_(
            m.compare("==", heap, 0), is_within(m, self._listed_to("misere", heap), cap)
        )

    def grundy(self, heap: Code, cap: Code) -> Code:
        m = self.m
        following = m.exact("+", heap, 1)
        m.need(m.compare("<", following, m.length("grundy_starts")), "grundy", heap)
        step = m.cell(m.exact("-", m.read("grundy_starts", 32, following), 1))
        with m.loop(lambda: m.compare(">", m.read("grundy_caps", 32, m.get(step)), cap)):
            m.set(step, m.exact("-", m.get(step), 1))
        return m.read("grundy_values", 16, m.get(step))

    def fib(self, index: Code) -> Code:
        return self.m.read("fib", 64, index)

    def digit(self, index: Code) -> Code:
        m = self.m
        further = self._past_reach()
        m.need(m.compare("<", index, m.length(self._own("digits"))), self._own("numerals"), further)
        return self._listed(index)

    def _listed(self, index: Code) -> Code:
        return self.m.read(self._own("digits"), 64, index)

    def _require_numeral(self, heap: Code) -> None:
        """A rule's digits may end, and then so does the tables' reach."""
        self.m.need(
            self.m.compare("<=", heap, self.m.read(self._own("reach"), 64, 0)),
            self._own("numerals"),
            heap,
        )

    def index(self, heap: Code) -> Code:
        m = self.m
        small = m.code.icmp_unsigned("<", heap, m.length(self._own("top")))
        return m.either(
            small, lambda: m.read(self._own("top"), 32, heap), lambda: self._index_of_large(heap)
        )

    def _index_of_large(self, heap: Code) -> Code:
        """The `span` heaps from `digit` on have the same one, which a sweep finds once."""
        m, code = self.m, self.m.code
        digit, span, index = (m.lasting(0) for _ in range(3))
        outside = code.icmp_unsigned(">=", code.sub(heap, m.get(digit)), m.get(span))
        with code.if_then(outside, likely=False):
            found = self._search(heap)
            start, end = self._listed(found), m.cell(self._past_reach())
            self._lower_to_digit_above(end, found)
            for cell, value in (digit, start), (span, code.sub(m.get(end), start)), (index, found):
                m.set(cell, value)
        return m.get(index)

    def _past_reach(self) -> Code:
        return self.m.code.add(self.m.read(self._own("reach"), 64, 0), WORD(1))

    def _lower_to_digit_above(self, end: Code, index: Code) -> None:
        m, above = self.m, self.m.code.add(index, WORD(1))
        with m.code.if_then(m.compare("<", above, m.length(self._own("digits")))):
            m.set(end, m.least(m.get(end), self._listed(above)))

    def largest(self, heap: Code) -> Code:
        return self._listed(self.index(heap))

    def is_digit(self, heap: Code) -> Code:
        m = self.m
        positive = m.compare(">", heap, 0)
        return m.either(positive, lambda: m.compare("==", self.largest(heap), heap), lambda: BIT(0))

    def smallest(self, heap: Code) -> Code:
        m, peeled = self.m, self._peel(heap)
        return m.either(
            m.compare("==", peeled.rest, 0),
            lambda: m.natural(self._listed(peeled.last_index)),
            lambda: m.read(self._own("smallest"), 32, peeled.rest),
            likely=False,
        )

    def terms(self, heap: Code) -> Code:
        peeled = self._peel(heap)
        return self.m.code.add(peeled.count, self.m.read(self._own("terms"), 32, peeled.rest))

    def gap(self, heap: Code) -> Code:
        m, peeled = self.m, self._peel(heap)
        across = m.code.sub(peeled.last_index, m.read(self._own("top"), 32, peeled.rest))
        below = m.least(across, m.read(self._own("gap"), 32, peeled.rest))
        return m.least(peeled.least_gap, m.pick(m.compare("==", peeled.rest, 0), _FAR, below))

    def shift(self, heap: Code) -> Code:
        peeled = self._peel_anew(heap, shifting=True)
        return self.m.exact("+", peeled.shifted, self.m.read(self._own("shift"), 64, peeled.rest))

    def is_tail(self, take: Code, heap: Code) -> Code:
        m = self.m
        self._require_numeral(heap)
        tail = m.cell(heap)
        with m.loop(lambda: m.compare(">", m.get(tail), m.greatest(take, 0))):
            m.set(tail, m.code.sub(m.get(tail), self.largest(m.get(tail))))
        return m.compare("==", m.get(tail), take)

    def has_term(self, heap: Code, term: Code) -> Code:
        m = self.m
        self._require_numeral(heap)
        rest, last = m.cell(heap), m.cell(0)
        with m.loop(lambda: m.compare(">=", m.get(rest), m.greatest(term, 1))):
            m.set(last, self.largest(m.get(rest)))
            m.set(rest, m.code.sub(m.get(rest), m.get(last)))
        return m.code.and_(m.compare(">", term, 0), m.compare("==", m.get(last), term))

    def term(self, heap: Code, place: Code) -> Code:
        m = self.m
        rest, above = m.cell(heap), m.cell(m.code.sub(self.terms(heap), place))
        with m.loop(lambda: m.compare(">", m.get(above), 1)):
            m.set(rest, m.code.sub(m.get(rest), self.largest(m.get(rest))))
            m.add(above, -1)
        return self.largest(m.get(rest))

    def matches(self, heap: Code, pattern: Pattern) -> Code:
        m, code = self.m, self.m.code
        rest, state = m.cell(heap), m.cell(0)
        index = m.cell(m.pick(m.compare("==", heap, 0), -1, self.index(heap)))
        with m.loop(lambda: m.compare(">=", m.get(index), 0)):
            m.step()
            place, figure = self._listed(m.get(index)), m.cell(0)
            with m.loop(lambda: m.compare(">=", m.get(rest), place)):
                m.set(rest, code.sub(m.get(rest), place))
                m.add(figure, 1)
                m.require(m.compare("<", m.get(figure), FIGURES))
            m.set(state, m.read(pattern, 32, code.add(m.get(state), m.get(figure))))
            m.add(index, -1)
        return m.compare("!=", m.read(pattern, 32, code.add(m.get(state), WORD(FIGURES))), 0)

    def _own(self, table: str) -> Hashable:
        return table if self._numeration is None else (table, self._numeration)

    def _search(self, heap: Code) -> Code:
        """The index of the largest digit within `heap`, by bisection between two marks."""
        m, code = self.m, self.m.code
        self._require_numeral(heap)
        mark = code.lshr(heap, m.read(self._own("reach"), 64, 1))
        low = m.cell(m.read(self._own("marks"), 32, mark))
        high = m.cell(m.read(self._own("marks"), 32, code.add(mark, WORD(1))))
        with m.loop(lambda: m.compare("<", m.get(low), m.get(high))):
            middle = code.lshr(code.add(code.add(m.get(low), m.get(high)), WORD(1)), WORD(1))
            within = m.compare("<=", self._listed(middle), heap)
            m.set(low, m.pick(within, middle, m.get(low)))
            m.set(high, m.pick(within, m.get(high), code.sub(middle, WORD(1))))
        return m.get(low)

    def _peel(self, heap: Code) -> Peeled:
        if (key := (heap, self._numeration)) not in self._peeled:
            self._peeled[key] = self._peel_anew(heap)
        return self._peeled[key]

    def _peel_anew(self, heap: Code, *, shifting: bool = False) -> Peeled:
        """The `span` heaps from `base` on have the same large terms, which a sweep finds once."""
        m, code = self.m, self.m.code
        base, span, *cells = (m.lasting(0) for _ in range(6))
        count, last, gap, shifted = cells

        def rest() -> Code:
            return code.sub(heap, m.get(base))

        with code.if_then(code.icmp_unsigned(">=", rest(), m.get(span)), likely=False):
            for cell, start in zip((base, span, *cells), (0, 0, 0, _FAR, _FAR, 0), strict=True):
                m.set(cell, start)
            # The span is set last, since a case may escape from here and the next one come back.
            room = m.cell(self._past_reach())
            with m.loop(lambda: m.compare(">=", rest(), m.length(self._own("top")))):
                index = self._search(rest())
                term, above = self._listed(index), code.add(index, WORD(1))
                self._lower_to_digit_above(room, index)
                m.set(room, code.sub(m.get(room), term))
                m.add(base, term)
                m.add(count, 1)
                m.set(gap, m.least(m.get(gap), code.sub(m.get(last), index)))
                m.set(last, index)
                if shifting:
                    m.set(shifted, m.exact("+", m.get(shifted), self._listed(above)))
            m.set(span, m.least(m.get(room), m.length(self._own("top"))))
        return Peeled(rest(), *map(m.get, cells))
