"""Random first-order expressions, with values that may be negative, fractional or undefined."""

from random import Random

COMMON = [
    "({0} + {1})", "({0} - {1})", "({0} + {c})", "({0} - {c})", "(-{0})", "({d} * {0})",
    "({0} // {d})", "({0} % {d})", "({0} % 5)", "min({0}, {1})", "max({0}, {1})", "abs({0})",
    "({0} if ({t}) else {1})", "smallest({0})", "largest({0})", "shift({0})", "gcd({0}, 6)",
    "term({0}, {i})", "(2, -1, 0)[{0}]", "(terms({0}) % 2)", "(index(smallest({0})) % 3)",
    "digit(index(largest({0})) + {i})", "digit(index(smallest({0})) - 1)", "({0} >> 1)",
    "({v} - smallest({v}))", "({v} - largest({v}))", "(({0} % 4) * {1})", "({0} << 1)",
    "({0} * ({1} % 2))", "(-1) ** {0}", "(index(largest({0})) // 2 % 2)",
]  # fmt: skip
OF_A_RULE = ["reply({0})", "floor(factor * {0})", "least_win({0})"]
ZECKENDORF = ["floor_phi({0})", "(({v} + isqrt(5*{v}*{v})) // 2)", "fib(index(smallest({0})))"]
BINARY = ["({0} & {1})", "({0} | {1})", "xor({0}, {1})", "2 ** index(largest({0}))"]
WINNERS = ["wins({0}, {1})", "opener_wins({0})", "misere_wins({0}, {1})", "factor * {0} < {1}"]
TESTS = [
    "{0} == {1}", "{0} != {1}", "{0} < {1}", "{0} <= {1}", "{0} > {1}", "{0} >= {1}",
    "{0} <= {c}", "{0} > {c}", "{0} == {c}", "is_digit({0})",
    "is_tail({0}, {1})", "has_term({0}, {1})", 'matches({0}, "[^0]*0?1*")',
    "gap({0}) {op} {i} + 2", "terms({0}) {op} {i} + 1",
    "index(smallest({0})) {op} index(largest({1})) - {i}", "index({0}) {op} {i}",
    "({t}) == ({u})", "({t}) != ({u})", "({t}) and ({u})", "({t}) or ({u})", "not ({t})",
    "({t}) if {0} % 2 == 0 else ({u})",
]  # fmt: skip
TEST_LOOPS = ["all({t} for {x} in range({0}, {1}))", "any({t} for {x} in range({0}, {1}))"]
TERM_LOOPS = [
    "min({b} for {x} in range({0}, {1}) if ({t}))",
    "max({b} for {x} in range({0}, {1}) if ({t}))",
    "sum({b} for {x} in range({v}, {v} + 2))",
]


class Formulas:
    def __init__(self, seed: int, extra_terms: list[str], extra_tests: list[str]) -> None:
        self.tests = TESTS + extra_tests
        self.random, self.terms = Random(seed), COMMON + extra_terms * 2

    def test(self, names: list[str], depth: int) -> str:
        if depth > 1 and self.random.random() < 0.3:
            return self._loop(self.random.choice(TEST_LOOPS), names, depth)
        flat = [each for each in self.tests if depth > 0 or "{t}" not in each]
        return self._filled(self.random.choice(flat), names, depth)

    def term(self, names: list[str], depth: int) -> str:
        if depth <= 0 or self.random.random() < 0.2:
            return self.random.choice([*names, *names, str(self.random.randint(0, 4))])
        if depth > 1 and self.random.random() < 0.2:
            return self._loop(self.random.choice(TERM_LOOPS), names, depth)
        return self._filled(self.random.choice(self.terms), names, depth - 1)

    def _loop(self, shape: str, names: list[str], depth: int) -> str:
        x = f"x{len(names)}"
        inner = [*names, x, x]
        ends = self.term(names, self.random.randint(0, 1)), self.term(names, 1)
        parts = {"t": self.test(inner, depth - 1), "b": self.term(inner, 1)}
        return shape.format(*ends, x=x, v=self.random.choice(names), **parts)

    def _filled(self, shape: str, names: list[str], depth: int) -> str:
        pick = self.random.choice
        return shape.format(
            *(self.term(names, depth) for _ in range(2)),
            **{key: self.test(names, depth - 1) for key in "tu" if f"{{{key}}}" in shape},
            c=pick([-20, -2, 0, 1, 2, 3, 17, 21]),
            d=pick([-3, -2, 2, 3]),
            i=pick([0, 1, 2]),
            v=pick(names),
            op=pick(["==", "!=", "<", ">="]),
        )
