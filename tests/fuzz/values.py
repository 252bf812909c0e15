"""What `automaton` and `eval` make of random expressions, held to brute force."""

import re
from contextlib import suppress
from itertools import product

from expressions import DEFINITIONS, Writer
from oracle import UNDEFINED, Oracle, OutOfReach

from fibnim import Undecided, automaton, evaluate, evaluate_rows
from fuzz.recursions import ARGUMENTS, definitions
from fuzz.verdicts import count_comparison

_SIDE, _STATES = 21, 3_000


def _drawn(random):
    """Definitions, and a predicate of n and perhaps q."""
    if random.random() < 0.5:
        call = f"f({random.choice(ARGUMENTS)})"
        return definitions(random), f"{call} + 0 {random.choice(('==', '>'))} {random.randrange(2)}"
    if random.random() < 0.2:
        return {}, count_comparison(random)
    writer = Writer(random, factor=False, large=False, newer=random.random() < 0.5)
    return DEFINITIONS, writer.truth(random.choice((1, 1, 2)))


def try_automaton(random, folder):
    (written, text), factor = _drawn(random), random.choice((1, 2, 2))
    try:
        diagram = automaton(text, factor=factor, define=written, max_states=_STATES)
    except Undecided:
        return "undecided"
    require_language(diagram, Oracle(factor, None, written), text, (written, factor))
    return "proved"


def require_language(diagram, oracle, text, context):
    """It accepts where the predicate is true, and so not where it has no value."""
    if diagram.tracks != diagram.variables:
        return
    moves = {(state, column): target for state, column, target in diagram.transitions}
    for values in product(range(min(_SIDE, diagram.digits[-1])), repeat=len(diagram.variables)):
        state, rests = 0, values
        for place in reversed(diagram.digits if values else ()):
            state = moves.get((state, "".join(f"{rest // place:x}" for rest in rests)))
            rests = [rest % place for rest in rests]
        with suppress(OutOfReach):
            truth = oracle(text, dict(zip(diagram.variables, values, strict=True)))
            assert (state in diagram.accepting) == (truth is True), (text, values, context)


def try_eval(random, folder):
    """A row's value, and a count too long to run, whose last few terms brute force can reach."""
    (written, text), factor = _drawn(random), random.choice((1, 2, 2))
    oracle, asked = Oracle(factor, None, written), {"factor": factor, "define": written}
    low, q = random.choice((-5, 0, 0, 1, 4)), random.randrange(-1, 6)
    asked["define"] = {**written, "p(n, q)": text}
    with suppress(OutOfReach):
        expected = [oracle(text, {"n": n, "q": q}) for n in range(low, low + _SIDE)]
        rows = []
        with suppress(Undecided):
            rows += evaluate_rows(f"p(n, {q})", {"n": (low, low + _SIDE - 1)}, **asked)
        ending = expected.index(UNDEFINED) if UNDEFINED in expected else _SIDE
        assert [value for _, value in rows] == expected[:ending], (text, asked, low, q)
        count = f"sum(1 for n in range({{}}, 10**12) if p(n, {q}))"
        try:
            whole = evaluate(count.format(low), **asked)
        except Undecided as error:
            if at := re.search(r"has no value.*? n = (-?[0-9]+)\b(?!,)", str(error)):
                assert oracle(text, {"n": int(at[1]), "q": q}) == UNDEFINED, (text, asked, at)
            return "rows only"
        assert ending == _SIDE, (text, asked, low, q)
        with suppress(Undecided):
            rest = evaluate(count.format(low + _SIDE), **asked)
            assert whole - rest == sum(expected), (text, asked, low, q)
        return "counted"
    return "out of reach"
