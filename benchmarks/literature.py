"""How many claims from the literature are proved at default settings, and how long that takes.

The time is set against release 0.1.0, which is taken from the repository's history.
"""

import tempfile
from pathlib import Path

from benchmarks.harness import AnswersDiffer, Figure
from benchmarks.release import RELEASE, ROOT, summary, timed, unpacked_release

HERE = Path(__file__).resolve().parent
RATE = 33 / 40
QUICK_CLAIMS = 3


def figures(quick):
    with tempfile.TemporaryDirectory() as folder:
        claims, more = (
            shortened(HERE / name, folder) if quick else HERE / name
            for name in ("literature.toml", "literature-more.toml")
        )
        release = unpacked_release(folder, warm=not quick)
        now = timed(ROOT, "check", claims)
        yield rate(claims, *now)
        if release is not None:
            before = timed(release, "check", claims)
            sides = {"release": summary(*before), "fibnim": summary(*now)}
            title = f"{claims.name} against {RELEASE}"
            yield Figure(title, now[1] / before[1], "times as long", sides, at_most=0.5)
        yield rate(more, *timed(ROOT, "check", more))


def rate(claims, results, seconds):
    if refuted := [each["claim"] for each in results if each["verdict"] == "refuted"]:
        raise AnswersDiffer(f"true claims were refuted: {', '.join(refuted)}")
    unproved = [each["claim"] for each in results if each["verdict"] != "proved"]
    sides = {"fibnim": summary(results, seconds), "unproved": ", ".join(unproved) or "none"}
    proved = len(results) - len(unproved)
    return Figure(claims.name, proved, "claims proved", sides, at_least=RATE * len(results))


def shortened(claims, folder):
    short = Path(folder, claims.name)
    short.write_text("[[claim]]".join(claims.read_text().split("[[claim]]")[: QUICK_CLAIMS + 1]))
    return short
