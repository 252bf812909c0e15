"""Random well-formed expressions of the claim language, as text."""

from dataclasses import dataclass, replace
from random import Random

from fibnim.api.inputs import read_theory

FACTORS = ("1", "3/2", "2", "5/2", "3", "43/11", "8")
RULES = ("2*t + 1", "2*t - 1", "t + 1", "t**2", "floor(3*t) // 2", "3", "max(6 - t, 1)", "t % 4")

_LARGE = (2**31, 2**32 + 1, 2**53 + 1, 2**61, 2**62 - 1, 2**63 - 1, 2**63, 10**20)
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_INTEGER_CALLS = {
    "reply": 1, "least_win": 1, "grundy": 2, "digit": 1, "index": 1, "smallest": 1, "largest": 1,
    "terms": 1, "gap": 1, "shift": 1, "fib": 1, "isqrt": 1, "xor": 2,
}  # fmt: skip
_TRUTH_CALLS = {"wins": 2, "opener_wins": 1, "misere_wins": 2, "is_digit": 1, "is_tail": 2}
_GAMES = {"nim_wins": 3, "misere_nim_wins": 2, "wythoff_wins": 2}

DEFINITIONS = {
    "twice(x)": "x + x",
    "first(x, y)": "x",
    "lower(x)": "index(smallest(x)) % 2 == 0",
    "G(x)": "0 if x == 0 else x - G(G(x - 1))",
    "bits(x)": "0 if x <= 0 else bits(x // 2) + x % 2",
    "stalls(x)": "x if x % 7 != 5 else stalls(x)",
    "won(x, y)": "any(not won(x - t, reply(t)) for t in range(1, min(x, y) + 1))",
}
THEORY = read_theory(DEFINITIONS, None)
_NEWER_INTEGERS = {
    "gcd": 2, "term": 2, "floor_phi": 1, "twice": 1, "first": 2, "G": 1, "bits": 1, "stalls": 1,
}  # fmt: skip
_NEWER_TRUTHS = {"has_term": 2, "lower": 1, "won": 2, "shared_wins": 3}


@dataclass(frozen=True)
class Writer:
    """Each flag lets in one part of the language. `factor` also brings `lag` and `start`.

    `newer` brings definitions, bit operations and searches.
    """

    random: Random
    names: tuple[str, ...] = ("n", "q")
    calls: bool = True
    factor: bool = True
    loops: bool = True
    large: bool = True
    newer: bool = False

    def truth(self, depth):
        pick, below = self.random.choice, depth - 1
        if depth <= 0:
            return f"({self.integer(0)} {pick(_COMPARISONS)} {self.integer(0)})"
        if self.newer and self.random.random() < 0.3:
            return self._newer_truth(below)
        match self.random.randrange(14):
            case 0 | 1:
                parts = [self.truth(below) for _ in range(pick((2, 2, 3)))]
                return "(" + pick((" and ", " or ")).join(parts) + ")"
            case 2:
                return f"(not {self.truth(below)})"
            case 3:
                return f"({self.truth(below)} {pick(_COMPARISONS)} {self.truth(below)})"
            case 4:
                return f"({self.truth(below)} if {self.truth(below)} else {self.truth(below)})"
            case 5:
                left, middle, right = (self.number(below) for _ in range(3))
                return f"({left} {pick(_COMPARISONS)} {middle} {pick(_COMPARISONS)} {right})"
            case 6 if self.loops:
                return self._loop(pick(("all", "any")), below)
            case 7 | 8 | 9 if self.calls:
                return self._call(_GAMES if pick(range(8)) == 0 else _TRUTH_CALLS, below)
        return f"({self.number(below)} {pick(_COMPARISONS)} {self.number(below)})"

    def number(self, depth):
        """An integer, or a fraction made from the factor."""
        if not self.factor or self.random.random() < 0.75:
            return self.integer(depth)
        if depth <= 0:
            return "factor"
        sides = [self.number(depth - 1), self.random.choice(("factor", self.number(depth - 1)))]
        self.random.shuffle(sides)
        forms = ("({} + {})", "({} - {})", "({} * {})", "({} % {})", "min({}, {})", "max({}, {})")
        forms += ("abs({})", "(-{})", f"({{}} if {self.truth(depth - 1)} else {{}})")
        return self.random.choice(forms).format(*sides)

    def integer(self, depth):
        pick, below = self.random.choice, depth - 1
        if depth <= 0:
            return self._leaf()
        if self.newer and self.random.random() < 0.3:
            return self._newer_integer(below)
        match self.random.randrange(18):
            case 0 | 1 | 2:
                return f"({self.integer(below)} {pick('+-*')} {self.integer(below)})"
            case 3:
                return f"({self.number(below)} // {self.number(below)})"
            case 4:
                return f"({self.integer(below)} % {self.integer(below)})"
            case 5:
                power = pick(("0", "2", "3", "13", f"({pick(self.names)} % 5 - 1)"))
                return f"({self.integer(below)} ** {power if self.calls else pick('0123')})"
            case 6:
                return pick(("(-{})", "abs({})", "(+{})")).format(self.integer(below))
            case 7:
                parts = ", ".join(self.integer(below) for _ in range(pick((2, 3))))
                return f"{pick(('min', 'max'))}({parts})"
            case 8:
                return f"floor({self.number(depth)})"
            case 9:
                return f"({self.integer(below)} if {self.truth(below)} else {self.integer(below)})"
            case 10:
                return f"({self.truth(below)} + {self.integer(below)})"
            case 11 if self.loops:
                return self._loop("sum", below)
            case 12 | 13 | 14 | 15 | 16 if self.calls:
                return self._call(_INTEGER_CALLS, below)
        return self._leaf()

    def _newer_truth(self, depth):
        match self.random.randrange(7):
            case 0:
                among = self.random.choice(("in", "not in"))
                return f"({self.integer(depth)} {among} ({self._leaf()}, {self._leaf()}))"
            case 1:
                return f"implies({self.truth(depth)}, {self.truth(depth)})"
            case 2 | 3 if self.loops:
                return self._search(self.random.choice(("all", "any")), depth)
        return self._call(_NEWER_TRUTHS, depth)

    def _newer_integer(self, depth):
        pick = self.random.choice
        match self.random.randrange(10):
            case 0:
                return f"({self.integer(depth)} {pick('&|')} {self.integer(depth)})"
            case 1:
                places = pick(("3", "61", "70", f"({pick(self.names)} % 9 - 1)"))
                return f"({self.integer(depth)} {pick(('<<', '>>'))} {places})"
            case 2 | 3 if self.loops:
                return self._loop(pick(("min", "max")), depth)
            case 4 if self.loops:
                return self._search("min", depth)
        return self._call(_NEWER_INTEGERS, depth)

    def _search(self, op, depth):
        """A `count()`, which is most often sure to end."""
        low = self.random.choice(("", self.names[0], "-2"))
        body = replace(self, names=(*self.names, "m", "m")).truth(depth)
        if self.random.random() < 0.85:
            body = f"({body} and m < 25)" if op == "all" else f"({body} or m > 25)"
        if op == "min":
            return f"min(m for m in count({low}) if {body})"
        return f"{op}({body} for m in count({low}))"

    def _leaf(self):
        roll = self.random.random()
        if roll < 0.6:
            return self.random.choice(self.names)
        if roll < 0.66 and self.large:
            return f"({self.random.choice(_LARGE) * self.random.choice((1, -1))})"
        if roll < 0.7 and self.calls and self.factor:
            return self.random.choice(("lag", "start"))
        return f"({self.random.randint(-4, 12)})"

    def _call(self, arities, depth):
        name = self.random.choice(list(arities))
        modest = (
            self
            if name in ("xor", "isqrt", "reply", "gcd", "floor_phi")
            else replace(self, large=False)
        )
        args = [modest.integer(min(depth, 1)) for _ in range(arities[name])]
        if name in (*_GAMES, "shared_wins"):
            # The plain recursion visits every smaller position.
            args = [f"min({arg}, 6)" for arg in args]
        return f"{name}({', '.join(args)})"

    def _loop(self, op, depth):
        # The loop's name is sometimes one that is already in use.
        name = self.random.choice(("i", "j", self.names[0]))
        inner = replace(self, names=(*self.names, name, name))
        ends = [replace(self, large=False).integer(0) for _ in range(self.random.choice((1, 2, 2)))]
        if len(ends) == 2 and self.random.random() < 0.3:
            ends.append(self.random.choice(("2", "3", "-1", "-2")))
        body = inner.truth(depth) if op in ("all", "any") else inner.integer(depth)
        only = f" if {inner.truth(0)}" if self.random.random() < 0.3 else ""
        return f"{op}({body} for {name} in range({', '.join(ends)}){only})"
