"""`fibnim eval`: rows against a Python loop over the public API, and sums as their bounds grow."""

import zlib
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

from benchmarks.harness import Figure, measure, speed_up
from fibnim.integers import brief

SUMS = {
    "least winning takes": "sum(least_win(n) for n in range(1, {} + 1))",
    "largest winning takes": (
        "sum(max(t for t in range(n) if t == 0 or not wins(n - t, 2*t)) for n in range(1, {} + 1))"
    ),
    "lost Nim triples": "sum(1 for n in range(1, {} + 1) if xor(n, 2*n, 3*n) == 0)",
}


def figures(quick):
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
