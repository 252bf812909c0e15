"""How many claims from the literature are proved at default settings, and how long that takes."""

import tempfile
from pathlib import Path
from time import perf_counter

import fibnim
from benchmarks.harness import AnswersDiffer, Figure

HERE = Path(__file__).resolve().parent
RATE = 33 / 40
QUICK_CLAIMS = 3


def figures(quick):
    with tempfile.TemporaryDirectory() as folder:
        for name in ("literature.toml", "literature-more.toml"):
            yield rate(shortened(HERE / name, folder) if quick else HERE / name)


def rate(claims):
    started = perf_counter()
    results = fibnim.check_file(claims).results
    seconds = perf_counter() - started
    if refuted := [each.claim for each in results if each.verdict == "refuted"]:
        raise AnswersDiffer(f"true claims were refuted: {', '.join(refuted)}")
    unproved = [each.claim for each in results if each.verdict != "proved"]
    sides = {
        "fibnim": f"{len(results)} claims in {seconds:.1f} s wall",
        "unproved": ", ".join(unproved) or "none",
    }
    proved = len(results) - len(unproved)
    return Figure(claims.name, proved, "claims proved", sides, at_least=RATE * len(results))


def shortened(claims, folder):
    short = Path(folder, claims.name)
    short.write_text("[[claim]]".join(claims.read_text().split("[[claim]]")[: QUICK_CLAIMS + 1]))
    return short
