"""`fibnim eval`: rows against a Python loop over the public API, and sums as their bounds grow.
Then games from their rules to a checked automaton, and a recursion that has none.
"""

import zlib
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

from benchmarks.harness import Figure, measure, speed_up
from fibnim.integers import brief

SUMS = {
    "least winning takes": "sum(least_win(n) for n in range(1, {} + 1))",
    "largest winning takes": (
        "sum(max(t for t in range(n) if t == 0 or not wins(n - t, 2*t)) for n in range(1, {} + 1))"
    ),
    "lost Nim triples": "sum(1 for n in range(1, {} + 1) if xor(n, 2*n, 3*n) == 0)",
}

CORPUS = Path(__file__).parents[1] / "tests" / "corpus" / "games.toml"
GAMES = {"mark_3": "n", "wythoff_2": "x, y", "triple": "n, q", "moore": "a, b, c, d"}
HOFSTADTER = {
    "G": "0 if n == 0 else n - G(G(n - 1))",
    "Q": "1 if n < 3 else Q(n - Q(n - 1)) + Q(n - Q(n - 2))",
}


def figures(quick):
    yield from evaluating(quick)
    yield from learning(quick)


def learning(quick):
    """Each is set against Wythoff's game. The warm-up is large enough to compile the loops."""
    large = "not wythoff_wins(12*x + y, 11*y + x)"
    baseline = measure(states, "not wythoff_1_wins(x, y)", warm_up=large)
    for name, position in (GAMES if quick else {**GAMES, "tribonacci": "a, b, c"}).items():
        proved = measure(states, f"not {name}_wins({position})", warm_up=large)
        title = f"The P-positions of {name} ({proved.answer} states), against Wythoff's"
        sides = {"Wythoff's game": baseline, name: proved}
        most = 60 if name == "tribonacci" else 25
        yield Figure(title, proved.cpu / baseline.cpu, "times as long", sides, at_most=most)
    if not quick:
        given_up = measure(states, "Q(n) == v", warm_up="G(n) == v")
        title = "Memory to give up on Hofstadter's Q"
        yield Figure(title, given_up.peak_mb, "MB", {"Q": given_up}, at_most=400)


def states(predicate):
    from fibnim import automaton
    from fibnim.errors import Undecided

    define = {f"{name}(n)": body for name, body in HOFSTADTER.items()}
    try:
        return automaton(predicate, define=define, from_file=CORPUS).states
    except Undecided:
        if "Q" not in predicate:
            raise
        return None


def evaluating(quick):
    count = 10**4 if quick else 10**6
    baseline = measure(loop, count, warm_up=100)
    product = measure(rows, count, warm_up=3_000)
    yield speed_up(f"{brief(count)} rows of least_win(n)", baseline, product, target=10)
    shorter, longer = (measure(rows, times * count, warm_up=3_000) for times in (2, 10))
    sides = {"shorter": shorter, "longer": longer}
    growth = longer.peak_mb / shorter.peak_mb
    yield Figure("Memory for five times the rows", growth, "times", sides, at_most=1.2)
    for title, text in SUMS.items():
        near, far = (
            measure(value, text.format(f"10**{places}"), warm_up=text.format(10**9), repeats=3)
            for places in (18, 180)
        )
        sides = {"10^18": near, "10^180": far}
        title = f"The {title} to 10^180, against 10^18"
        yield Figure(title, far.cpu / near.cpu, "times as long", sides, at_most=15)


class Checksum:
    """Stands for a file, and keeps nothing but a checksum of it."""

    def __init__(self):
        self.sum = 0

    def write(self, text):
        self.sum = zlib.crc32(text.encode(), self.sum)

    def flush(self):
        pass


def loop(count):
    """`numeral` is the quickest public way to the least winning take."""
    from fibnim import numeral

    out = Checksum()
    for n in range(1, count + 1):
        out.write(f"{n} {numeral(n)[-1]}\n")
    return out.sum


def rows(count):
    from fibnim.cli.main import main

    with redirect_stdout(Checksum()) as out, redirect_stderr(StringIO()):
        main(["eval", "least_win(n)", "--range", f"n=1..{count}", "--bfile"])
    return out.sum


def value(text):
    from fibnim import evaluate

    return evaluate(text)
