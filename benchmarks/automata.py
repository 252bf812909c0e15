"""The automata engine against Walnut and MONA, and the cost of checking against that of finding.

FIBNIM_WALNUT names the folder of a built Walnut 4. MONA is used if it is on the PATH.
"""

import gc
import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import automata_rivals
from benchmarks.harness import Figure, measure, require_same

CLAIMS = Path(__file__).parents[1] / "tests" / "automata" / "first-order.toml"
CORPUS = Path(__file__).parents[1] / "tests" / "corpus" / "games.toml"

_SAME = 'def same "?msd_fib At t<n => F[i+t]=F[j+t]"'
_SMALL_DEFINITIONS = [
    _SAME,
    'def pal "?msd_fib At t<n => F[i+t]=F[(i+n)-(t+1)]"',
    'reg digit msd_fib "0*10*"',
    'reg lower msd_fib "(0|1)*1(00)*"',
    'reg upper msd_fib "(0|1)*10(00)*"',
    'def period "?msd_fib p>=1 & p<=n & $same(i,i+p,n-p)"',
]
# The corpus's claims about the Fibonacci word and Wythoff's numbers, as Walnut spells them.
SMALL = {
    "never-periodic": "An,p p>=1 => Ei i>=n & F[i]!=F[i+p]",
    "has-a-cube": "Ei,n n>=1 & $same(i,i+n,2*n)",
    "palindrome-of-each-length": "An n>=1 => Ei $pal(i,n)",
    "cube-roots": "An n>=1 => ((Ei $same(i,i+n,2*n)) <=> ($digit(n) & n>=3))",
    "least-period": "Ai,n,p ($period(i,n,p) & Aq q<p => ~$period(i,n,q)) => $digit(p)",
    "recurrent": "Ai,n n>=1 => Ej j>i & $same(i,j,n)",
    "lower-plus-upper": "An n>=1 => ((Ea a<n & $lower(a) & $upper(n-a)) <=> ~$digit(n+1))",
    "square-of-each-length": "An n>=1 => Ei $same(i,i+n,n)",
}
LARGE = {
    "any(same(2*i, 3*j, n) for j in count(i + 1))": (
        "Ai,n i>=1 => Ej j>i & At t<n => F[2*i+t]=F[3*j+t]"
    ),
    "not same(i, i + n, 21*n // 8 + 1)": "Ai,n (i>=1 & n>=1) => ~$same(i,i+n,(21*n)/8+1)",
}
# Written out, these have very large projections. Those alone are timed against MONA.
PROJECTED = [
    "any(all(f(3*i + t) == f(4*j + t) for t in range(n)) for j in count(i + 1))",
    "any(all(f(5*i + t) == f(4*j + t) for t in range(n)) for j in count(i + 1))",
]
COEFFICIENT = "smallest(150*n) <= 150*n"
# At factor 3, one addition under a quantifier.
SUMS = [
    "n < 1000 or any(lower(a) and lower(n - a) for a in range(1, n))",
    "n < 10000 or any(terms(a) % 3 == 0 and terms(n - a) % 3 == 0 for a in range(1, n))",
]
# Likewise with two free variables. Both subset constructions outgrow the budget on these.
PRUNED = [
    "any(f(i) != f(i + p) for i in count(n))",
    "m < 9 or any(terms(n + t) % 2 == 1 for t in range(m))",
    "any(smallest(n + t) >= m for t in range(4*m))",
]
# A passing disturbance can double a time of milliseconds. So each side's is the median of so many
# fresh processes, for the claims that Walnut is given.
SHORT_RUNS = 5
# Between them, these use every compiled loop.
WARM_UP = ["recurrent", "least-period", "smallest(20*n) <= 20*n"]
# Each game's winners are guessed and proved from its moves, in this numeration.
GAMES = {
    "wythoff_2_wins(x, y) or x >= y or y == shift(x)": "1,3:2,1",
    "tribonacci_wins(a, b, c) or not a < b < c or b == shift(a) and c == shift(b)": "tribonacci",
}


@dataclass
class Timed:
    verdicts: list[bool] = field(default_factory=list)
    finding: list[float] = field(default_factory=list)
    checking: list[float] = field(default_factory=list)


def _statement(claim: str) -> Any:
    from fibnim.claims.files import read_claims, read_theory
    from fibnim.language.statement import read_statement
    from fibnim.language.theory import PRELUDE
    from fibnim.numerals.numeration import read_numeration

    if claim in GAMES:
        theory = read_theory(CORPUS).in_numeration(read_numeration(GAMES[claim]))
        return read_statement(claim, theory=theory)
    if claim in SMALL:
        return next(
            c for c in read_claims(CLAIMS.read_text(), PRELUDE) if c.name == claim
        ).statement
    return read_statement(claim, theory=read_theory(CLAIMS))


def _prover(claim: str) -> Any:
    from fibnim.engines.learning.guessing import Learner
    from fibnim.games.caps import Factor
    from fibnim.kernel.automata.rule_numerals import rule_numeration
    from fibnim.numerals.numeration import read_numeration

    rule = Factor(Fraction(3 if claim in SUMS + PRUNED else 2))
    prover = Learner(
        rule, read_numeration(GAMES[claim]) if claim in GAMES else rule_numeration(rule)
    )
    # The loops are compiled from the start, as they are after any large job.
    prover.operations.budget.work = 10**9
    return prover


def _decided(claims: list[str]) -> Timed:
    """A group starts from nothing, not even an adder. Its claims share what is small."""
    from fibnim.engines.automata.operations import small_steps
    from fibnim.engines.learning.examining import examine
    from fibnim.kernel.automata.certificate import AutomataCertificate
    from fibnim.kernel.automata.operations import small_checked_steps
    from fibnim.kernel.check import check
    from fibnim.kernel.theorem import Goal
    from fibnim.language.definedness import defined

    for remembered in (small_steps, small_checked_steps, defined):
        remembered.cache_clear()
    timed = Timed()
    for claim in claims:
        statement, began = _statement(claim), time.process_time()
        outcome = examine(statement, prover := _prover(claim))
        found = time.process_time()
        if isinstance(outcome, AutomataCertificate):
            check(Goal(claim, statement, prover.rule), outcome)
        timed.verdicts.append(isinstance(outcome, AutomataCertificate))
        timed.finding.append(found - began)
        timed.checking.append(time.process_time() - found)
    return timed


def _largest_projection(claim: str) -> tuple[Any, tuple[int, ...], float, int]:
    """Its automaton and kept tracks; and our seconds and subsets, from one start as in MONA."""
    import numpy as np

    from fibnim.engines.automata.minimising import minimised
    from fibnim.engines.automata.projecting import SubsetConstruction
    from fibnim.engines.learning.examining import examine
    from fibnim.kernel.automata.automaton import picked
    from fibnim.kernel.automata.certificate import Project

    outcome: Any = examine(_statement(claim), prover := _prover(claim))
    steps = (step for step in outcome.failures.steps if isinstance(step.operation, Project))
    operation, (table,), _ = max(steps, key=lambda step: step.claimed.states)
    kept, began = operation.places, time.process_time()
    letters = np.asarray(picked(table.radix, table.width, kept))[table.letters]
    start, budget = np.zeros(1, np.int32), prover.operations.budget
    (subsets := SubsetConstruction(table, letters, len(kept), start, budget)).run()
    minimised(result := subsets.arrays(), compiled=True)
    return table, kept, time.process_time() - began, len(result.finals)


def _everything(job: tuple[list[list[str]], list[str]]) -> tuple[list[Timed], list[Any]]:
    # What start-up left behind is not collected on the clock.
    gc.freeze()
    return list(map(_decided, job[0])), list(map(_largest_projection, job[1]))


def figures(quick: bool) -> Iterator[Figure]:
    groups = {"the corpus at factor 2": SMALL}
    if not quick:
        # Walnut would take minutes over those that have no text for it.
        groups |= {
            "two large claims": LARGE,
            "a large projection": {PROJECTED[0]: ""},
            "a coefficient of 150": {COEFFICIENT: ""},
            "two sums at factor 3": dict.fromkeys(SUMS, ""),
            "three sums with two free variables": dict.fromkeys(PRUNED, ""),
            **{f"the game {claim.partition('_wins')[0]}": {claim: ""} for claim in GAMES},
        }
    projected = PROJECTED[: 1 if quick else None] if shutil.which("mona") else []
    job = [list(group) for group in groups.values()], projected
    ours = measure(_everything, job, warm_up=([WARM_UP], []))
    start_up = f"{ours.start_up:.1f} s CPU, with an empty cache of compiled loops"
    runs, brief = 1 if quick else SHORT_RUNS, ([list(SMALL), list(LARGE)], [])
    again = [measure(_everything, brief, warm_up=([WARM_UP], [])) for _ in range(runs - 1)]
    for place, (title, group) in enumerate(groups.items()):
        each = [timed for run in (ours, *again) for timed in run.answer[0][place : place + 1]]
        timed = sorted(each, key=lambda timed: sum(timed.finding))[len(each) // 2]
        finding, checking = sum(timed.finding), median(sum(timed.checking) for timed in each)
        sides = {"finding": f"{finding:.3f} s CPU", "checking": f"{checking:.3f} s CPU"}
        if group is not SMALL:
            require_same(title, [True] * len(group), timed.verdicts)
            shown: dict[str, object] = {**sides, "start-up": start_up}
            yield Figure(
                f"Checking, {title}", checking / finding, "times the finding", shown, at_most=3
            )
        if all(group.values()):
            yield from _against_walnut(title, group, timed, runs)
    if not projected:
        print("\nMONA is not on the PATH, so it is not compared")
    for table, kept, seconds, subsets in ours.answer[1]:
        theirs, their_subsets = automata_rivals.mona_projection(table, kept)
        # MONA has a few more, as it keeps a dead state and one before the word.
        if not subsets <= their_subsets <= 1.01 * subsets + 20:
            require_same("the subsets of a projection", their_subsets, subsets)
        sides = {
            "MONA": f"{theirs:.2f} s, {their_subsets:,} subsets",
            "fibnim": f"{seconds:.2f} s CPU, {subsets:,} subsets",
        }
        title = f"A projection of {table.states:,} states against MONA"
        yield Figure(title, theirs / seconds, "times faster", dict(sides), at_least=1)


def _against_walnut(title: str, group: dict[str, str], timed: Timed, runs: int) -> Iterator[Figure]:
    if not (home := os.environ.get("FIBNIM_WALNUT")):
        print(f"\nFIBNIM_WALNUT is not set, so Walnut is not run on {title}")
        return
    claims = [f'eval claim "?msd_fib {text}"' for text in group.values()]
    _, start_up, _ = automata_rivals.walnut(Path(home), [])
    definitions = _SMALL_DEFINITIONS if group is SMALL else [_SAME]
    each = [automata_rivals.walnut(Path(home), definitions + claims) for _ in range(runs)]
    verdicts, cpu, reported = sorted(each, key=lambda run: run[2])[runs // 2]
    require_same(title, verdicts, timed.verdicts)
    # The JVM compiles on other threads, so Walnut is given the kinder of its two times.
    theirs, finding = min(cpu - start_up, reported), sum(timed.finding)
    sides: dict[str, object] = {
        "Walnut": f"{cpu - start_up:.2f} s CPU, {reported:.2f} s wall, start-up {start_up:.1f} s",
        "fibnim": f"{finding:.3f} s CPU",
    }
    yield Figure(f"Against Walnut, {title}", theirs / finding, "times faster", sides, at_least=10)
