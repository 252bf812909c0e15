"""Targets for the larger inputs: files of games and definitions, and folders of proofs."""

import json
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from fibnim.api.checking import check
from fibnim.api.rechecking import recheck
from fibnim.claims.evidence import Proved
from fibnim.claims.files import read_claims
from fibnim.engines.compiler.boxes import size_of
from fibnim.engines.exhaustive.scanner import Scanner
from fibnim.engines.landmarks import small_cases
from fibnim.engines.plan import Reach
from fibnim.engines.steps import Budget
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Factor
from fibnim.kernel.replay import judge
from fibnim.language.model import Model
from fibnim.store.schema import sum_of
from fuzz.readers import spoilt

_GAME_FILE = """format = 1

[define]
"lower(a)" = "index(smallest(a)) % 2 == 0"
"G(n)" = "0 if n == 0 else n - G(G(n - 1))"

[[game]]
name = "near"
position = ["heap", "last"]
moves = ["(heap - t, t) for t in range(max(1, last - 1), min(heap, last + 1) + 1)"]

[[game]]
name = "halve"
position = ["heap"]
moves = ["(heap - t,) for t in range(1, heap // 2 + 1) if lower(t)"]
misere = true

[[claim]]
name = "a"
holds = "near_wins(n, 1) == (near_grundy(n, 1) > 0)"

[[claim]]
name = "b"
holds = "halve_wins(G(n)) or any(lower(m) for m in count(n))"
uses = ["a"]
induct = "n"
"""
# One claim for each kind of certificate, and a counterexample.
_SETTLED = (
    "twice(terms(12)) == 6",
    "is_tail(1, n) == (smallest(n) == 1)",
    "terms(n + 1) <= terms(n) + 1",
    "n*n + twice(n) >= 3",
    "terms(n) < 3",
)
_ODD_VALUES = (None, True, -1, 0, 1, 2, 10**30, 2.5, "", "0", "n", "False", [], {}, [[]], [0] * 999)
_SMALL_CASES, _STEPS = 16, 20_000


def try_game_file(random, folder):
    """What is read can be evaluated, and compiled code then agrees with the interpreter."""
    text = spoilt(random, _GAME_FILE)
    statement = random.choice(read_claims(text)).statement
    box = {
        v.name: (v.low, v.low + 2 + 20 // len(statement.names) ** 2) for v in statement.variables
    }
    rule, reach = Factor(Fraction(2)), Reach(1000, 1000)
    scanners = [
        Scanner(statement, reach.model(rule), reach, Budget(10**7), compiling=compiling)
        for compiling in (False, True)[: 1 + (random.random() < 0.1)]
    ]
    scanners[-1].head_start = 0
    plain, *compiled = (each.scan(box, 0, min(size_of(box), 30)) for each in scanners)
    if compiled and not (plain.limit or compiled[0].limit or any(s.unsettled for s in scanners)):
        assert compiled == [plain], text
    return "read"


@cache
def _certificate(holds):
    with TemporaryDirectory() as place:
        check(holds, define={"twice(a)": "a + a"}, out=Path(place, "proofs"), max_heap=20, jobs=1)
        return Path(place, "proofs", "certificate.json").read_text("utf-8")


def _altered(random, value):
    """One part of a JSON value is changed."""
    if not isinstance(value, list | dict) or not value or random.random() < 0.08:
        if isinstance(value, str) and random.random() < 0.7:
            return spoilt(random, value)
        if type(value) is int and random.random() < 0.7:
            return value + random.choice((-1, 1))
        return random.choice(_ODD_VALUES)
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value = value.copy()
    if random.random() < 0.1:
        del value[key]
    else:
        value[key] = _altered(random, value[key])
    return value


def try_proof_folder(random, folder):
    """A folder may be refused or rejected. Whatever it is accepted as proving must be true."""
    document = json.loads(_certificate(random.choice(_SETTLED)))
    part = "theorems" if document["theorems"] and random.random() < 0.8 else "results"
    place = random.randrange(len(document[part]))
    document[part][place] = _altered(random, document[part][place])
    # The sum only shows accidents, and would hide every reader behind it.
    with suppress(UnicodeError):
        document["sum"] = sum_of(document)
    text = json.dumps(document)
    (folder / "certificate.json").write_text(
        spoilt(random, text) if random.random() < 0.1 else text, "utf-8", "replace"
    )
    found = recheck(folder)
    for basis in (each.decisive.basis for each in found.results):
        if isinstance(basis, Proved):
            goal = basis.theorem.goal
            holds_at = judge(goal.statement, Model(goal.rule, reach=_STEPS), _STEPS)
            with suppress(LimitExceeded):
                assert False not in map(holds_at, small_cases(goal.statement, _SMALL_CASES)), text
    return "read" if found.ok else "rejected"


TARGETS = {"game-files": try_game_file, "proof-folders": try_proof_folder}
