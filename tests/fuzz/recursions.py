"""Random recursions, many with gaps in their values, and what the provers make of them."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

from oracle import UNDEFINED, Oracle, OutOfReach

from fibnim.api.inputs import read_theory
from fibnim.engines.learning.guessing import Learner
from fibnim.errors import Undecided
from fibnim.games.caps import Factor
from fibnim.kernel.automata.recursion import arguments
from fibnim.kernel.automata.unknowns import Missing, Unknown, View
from fibnim.language.definedness import has_value
from fibnim.language.mex import has_levels
from fibnim.language.parser import parse
from fibnim.language.tree import Kind
from fibnim.numerals.numeration import read_numeration
from fuzz.verdicts import judged_verdict

ARGUMENTS = ("n", "n", "n - 1", "n - 4", "-n", "3 - n", "2 * n", "n - q")

_TRIED, _VALUES = 16, 40
_SETS = ["True", "False", "a % 2 == 0", "a % 2 == 1", "a % 3 == 0", "a % 3 != 0"]
_SETS += [f"a {op} {k}" for op in (">=", "<", "==", "!=") for k in range(1, 7)]
_MAPS = ["0", "1", "2", "7", "a", "a + 1", "a % 2", "a % 3", "a // 2", "min(a, 2)", "max(a - 2, 0)"]


def definitions(random):
    """`f` may call `g`. A call may go below zero, stall, or wait on another."""
    inner, outer = (random.random() < 0.3 for _ in range(2))
    other = "(1 if g({}) else 0)" if inner else "g({})"
    return {"g(n)": _body(random, "g", inner, None), "f(n)": _body(random, "f", outer, other)}


def _body(random, name, is_truth, other):
    pick, own = random.choice, f"(1 if {name}({{}}) else 0)" if is_truth else f"{name}({{}})"

    def smaller():
        return pick(["n - 1"] * 6 + ["n - 2", "n - 3", "n // 2", "n", own.format("n - 1")])

    def plain():
        calls = [other.format(pick(["n", "n - 2", "n - 5", "n + 1", "4 - n"]))] if other else []
        return pick(["0", "0", "1", "2", "n % 2", "n", "smallest(n) % 2", *calls * 6])

    def test():
        searches = [
            "any(smallest(1 - t) > 0 for t in count())",
            "any(smallest(n - t) == 2 for t in count())",
            "all(smallest(n - t) < 2 for t in range(3))",
        ]
        limit = f"n < {random.randrange(1, 7)}"
        return pick(
            [limit] * 5 + ["n == 0", "n <= 0", "n % 3 == 0", f"{plain()} == 0", pick(searches)]
        )

    again = own.format(smaller())
    steps = [again] * 4 + [f"1 - {again}", f"{again} + 1", f"max({again}, {plain()})"]
    steps += [f"({again} if {test()} else {plain()})", f"({plain()} if {again} == 0 else 0)"]
    if not is_truth:
        takes = f"range({pick('011')}, {pick(['3', 'min(n, 2) + 1', 'min(n, 1) + 1'])})"
        steps += [f"min(v for v in count() if all({name}(n - t) != v for t in {takes}))"] * 2
    body = f"{plain()} if {test()} else {pick(steps)}"
    return f"({body}) > 0" if is_truth else body


def try_guesses(random, folder):
    """Guesses come in any order, as from a forger. Those that are admitted must be right."""
    written, factor = definitions(random), random.choice((1, 2))
    function, oracle = read_theory(written, None).functions["f"], Oracle(factor, None, written)
    prover = Learner(
        Factor(Fraction(factor)), read_numeration(("binary", "zeckendorf")[factor - 1])
    )
    level = random.randrange(3) if has_levels(function) and random.random() < 0.5 else None
    valued, unknown = Unknown(has_value(function)), Unknown(function)
    if level is not None:
        unknown = Unknown(function, view=View.LEVEL, number=level)
    elif function.kind is Kind.INTEGER and random.random() < 0.3:
        unknown = Unknown(function, view=View.RESIDUE, number=2)
    with suppress(Undecided):
        for each in random.sample((valued, unknown), 2):
            _offer(each, prover, random)
    if not {valued, unknown} <= prover.known.keys():
        return "none admitted"

    def accepts(guess, *numbers):
        return prover.known[guess].accepts(prover.system.word(numbers))

    for n in range(_TRIED):
        with suppress(OutOfReach):
            if not accepts(valued, n):
                continue
            value, where = oracle("f(n)", {"n": n}), (written, factor, n)
            assert value != UNDEFINED, where
            if level is not None or function.kind is Kind.TRUTH:
                assert accepts(unknown, n) == (value if level is None else value == level), where
            else:
                value = value % 2 if unknown.view is View.RESIDUE else value
                assert value >= 0, where
                for other in {*range(_VALUES), value}:
                    assert accepts(unknown, n, other) == (other == value), where
    return "admitted"


def _offer(unknown, prover, random):
    if unknown.is_truth:
        guesses = [(text, "a") for text in _SETS]
    else:
        guesses = [(f"b == {text}", "ab") for text in _MAPS]
        guesses += [
            (f"b == ({x} if {test} else {y})", "ab")
            for test, x, y in random.sample(list(product(_SETS, _MAPS, _MAPS)), 10)
        ]
    random.shuffle(guesses)
    while guesses and unknown not in prover.known:
        text, names = guesses[-1]
        try:
            guess = prover.automaton(parse(text), names)[0]
            for argument in arguments(unknown):
                if unknown not in prover.known:
                    prover.try_guess(unknown, guess, argument)
            guesses.pop()
        except Missing as missing:
            _offer(missing.unknown, prover, random)
    if unknown not in prover.known:
        prover.learn(unknown)


def try_claim(random, folder):
    """No sweep runs, so nothing but the kernel stands between a gap and `proved`."""
    written, factor = definitions(random), random.choice((1, 2))
    claims = ["f(n) == f(n)", "f(n) == f(n + 1)", "f(n) == f(n + 6)"]
    if read_theory(written, None).functions["f"].kind is Kind.INTEGER:
        claims += ["f(n) >= 0", "f(n) <= 2", "f(n) <= n + 2", "f(n) != 1", "f(n) == 0"]
    holds, low = random.choice(claims), random.choice((-2, 0, 0, 1, 3, 7))
    holds = holds.replace("f(n)", f"f({random.choice(ARGUMENTS).replace('q', '2')})")
    asked = {"define": written, "factor": factor, "ranges": {"n": f"{low}.."}}
    asked["engines"] = [random.choice(("automata", "induction"))]
    return judged_verdict(Oracle(factor, None, written), random, {}, holds, **asked)
