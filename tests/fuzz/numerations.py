"""Random numerations, and claims about their numerals that hold on the first few numbers."""

import re
from contextlib import suppress
from itertools import pairwise, product

from oracle import Oracle, OutOfReach

from fibnim import Undecided, automaton
from fuzz.values import require_language
from fuzz.verdicts import judged_verdict

_NAMED = ["1:2", "1:3", "1:4", "1:10", "1,2:1,1", "1,2:2,1", "1,2,4:1,1,1", "1,3:2,1", "1,3:3,-1"]


class NumerationOracle(Oracle):
    def __init__(self, first, recurrence):
        super().__init__(None, "2 * t", {})
        self._digits, self._recurrence = list(first), recurrence

    def _list_another(self):
        if len(self._digits) > 3000:
            raise OutOfReach
        self._digits.append(sum(c * self._digits[-1 - i] for i, c in enumerate(self._recurrence)))

    def _numeral(self, heap):
        super()._numeral(heap)
        terms = []
        for digit in reversed(self._digits):
            terms += [digit] * (heap // digit)
            heap %= digit
        return terms

    def matches(self, heap, pattern):
        terms = self._numeral(heap)
        figures = (f"{terms.count(digit):x}" for digit in reversed(self._digits) if digit <= heap)
        return bool(re.fullmatch(pattern, "".join(figures)))


def drawn_numeration(random):
    """Its spec, and an oracle. Many have no adder, and some only seem regular at first."""
    while True:
        order = random.randrange(1, 4)
        first = [1, *sorted(random.sample(range(2, 9), order - 1 + random.choice((0, 0, 1, 2))))]
        recurrence = [random.choice((1, 1, 2, 3)), *random.choices((-1, 0, 1, 1, 2), k=order - 1)]
        if random.random() < 0.5:
            halves = random.choice(_NAMED).split(":")
            first, recurrence = ([*map(int, half.split(","))] for half in halves)
        oracle = NumerationOracle(first, recurrence)
        if all(6 * a < 5 * b <= 80 * a for a, b in pairwise(map(oracle.digit, range(60)))):
            return ":".join(",".join(map(str, half)) for half in (first, recurrence)), oracle


def _predicate(random):
    pick = random.choice

    def number():
        return pick(("n", "n", "q", "n + 1", "n + q", "2 * n", "n + 3", "shift(n)", "3 * n + 1"))

    def value():
        call = pick(("smallest", "largest", "shift", "terms", "gap"))
        others = (number(), "1", "2", "4", "term(n, 0)", "index(smallest(n)) % 2")
        return pick((f"{call}({number()})", f"{call}({number()}) + {pick(others)}", pick(others)))

    def pattern():
        parts = ("0", "1", ".", "[01]", "0*", ".*", "(00)*", "(10)+", "1?", "(0|11)")
        return "".join(random.choices(parts, k=random.randrange(1, 5)))

    def atom():
        tests = [f"is_digit({number()})", f'matches({number()}, "{pattern()}")']
        tests += [f"{pick(('has_term', 'is_tail'))}({number()}, {number()})"]
        return pick([*tests, *[f"{value()} {pick(('<=', '!=', '==', '<'))} {value()}"] * 4])

    return pick(
        (atom(), f"not ({atom()})", f"{atom()} or {atom()}", f"implies({atom()}, {atom()})")
    )


def try_claim(random, folder):
    spec, oracle = drawn_numeration(random)
    if random.random() < 0.25:
        with suppress(Undecided):
            diagram = automaton(text := _predicate(random), numeration=spec, max_states=5_000)
            require_language(diagram, oracle, text, spec)
            return "drawn"
    cases = [{"n": n, "q": q} for n, q in product(range(1, random.choice((4, 9, 14))), repeat=2)]
    holds = _predicate(random)
    while not all(oracle(holds, case) is True for case in cases):
        holds = _predicate(random)
    lows = {name: 1 for name in "nq" if re.search(rf"\b{name}\b", holds)}
    asked = {"numeration": spec, "ranges": dict.fromkeys(lows, "1.."), "max_states": 20_000}
    asked["engines"] = random.choice((["automata"], ["automata"], ["induction"], None))
    return judged_verdict(oracle, random, lows, holds, max_heap=150, samples=20, **asked)
