"""Every engine keeps one convention, and a new engine or function needs no edit elsewhere."""

import json
import pickle
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

from fibnim.claims.claim import Claim
from fibnim.claims.evidence import Proved
from fibnim.claims.verdicts import SUPPORT, Evidence, Verdict
from fibnim.engines.engine import Attempt, Declined, Effort, EveryFactor, OneRule, Question
from fibnim.engines.replay import replay
from fibnim.errors import InternalError
from fibnim.games.caps import Factor
from fibnim.kernel.check import check
from fibnim.kernel.evaluation import Evaluation
from fibnim.kernel.replay import judge
from fibnim.kernel.theorem import Goal
from fibnim.language.functions import declared
from fibnim.language.model import Model
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE
from fibnim.language.written_rule import read_written_rule
from fibnim.report.documents import run_document
from fibnim.report.junit import junit_xml
from fibnim.report.written.forms import markdown_page
from fibnim.running.executors import Workers
from fibnim.running.lineup import ENGINES, Stage, lineup
from fibnim.running.rows import Row
from fibnim.running.runner import Settings, run_rows

TWO = OneRule(Factor(Fraction(2)))
SETTINGS = Settings(max_heap=300, samples=10, workers=Workers(1))


# A toy function: its name, its domain and its meaning.
def count_ones(model, n):
    return n.bit_count()


THEORY = (
    PRELUDE.including(declared("ones(n)", count_ones, "n >= 0"))
    .define("G(n)", "0 if n == 0 else n - G(G(n - 1))")
    .define("up(n)", "up(n + 1)")
    .define("term(n)", "n + 1")
)


# A toy engine: it tries the one case in which every variable is 7.
@dataclass(frozen=True)
class AtSeven:
    verdict = Verdict.SAMPLED

    def summary(self):
        return "it holds at 7"

    def scope(self):
        return {"tried": "7"}


class Lucky:
    name = "lucky"

    def plan(self, question, earlier):
        if not question.statement.variables:
            return Declined("it has no variables")
        return [Attempt(partial(self._try, question), here=True)]

    def _try(self, question):
        case, model = dict.fromkeys(question.statement.names, 7), Model(question.rule)
        if judge(question.statement, model)(case):
            return Evidence.of(self.name, AtSeven())
        return replay(self.name, question.statement, model, case, {})


def rows(*claims):
    return [Row(Claim(text, read_statement(text, theory=THEORY)), TWO) for text in claims]


def test_a_toy_engine_reaches_json_junit_and_the_report():
    asked = rows("ones(n) == 3", "n < 7", "1 == 1")
    run = run_rows(asked, SETTINGS, engines=[Stage("lucky", Lucky)])
    results = json.loads(json.dumps(run_document(run)))["results"]
    assert [each["verdict"] for each in results] == ["sampled", "refuted", "unknown"]
    assert results[0]["evidence"][0]["scope"] == {"tried": "7"}
    assert results[1]["witness"] == {"n": "7"}
    assert results[2]["evidence"][0]["scope"] == {"declined": True}
    assert "lucky: sampled, it holds at 7" in junit_xml(run)
    document = json.loads((Path(__file__).parents[2] / "reports/report.json").read_text("utf-8"))
    document["results"] += [
        {**each, "over_factors": False, "file": None, "indices": []} for each in results
    ]
    page = markdown_page(document)
    assert "it holds at 7" in page
    assert "ones(n) == 3" in page


def test_a_toy_function_goes_through_every_engine():
    claims = "ones(2*n) == ones(n)", "ones(n) < 5", "ones(n - 2) >= 0", "ones(255) == 8"
    results = run_rows(rows(*claims), SETTINGS).results
    assert [each.verdict for each in results] == ["checked", "refuted", "unknown", "proved"]
    assert results[1].witness == {"n": 31}
    assert results[2].decisive.scope["undefined_at"] == {"n": "1"}


@dataclass
class Boastful:
    says: object

    def plan(self, question, earlier):
        return [Attempt(partial(self.says, question), here=True)]


def theorem_of(text):
    return check(Goal("it", read_statement(text), TWO.rule), Evaluation())


@pytest.mark.parametrize(
    "says",
    [
        lambda question: Evidence("boastful", Verdict.PROVED, "trust me"),
        lambda question: Evidence("boastful", Verdict.REFUTED, "trust me"),
        lambda question: Evidence.of("boastful", Proved(theorem_of("1 == 1"))),
        lambda question: replay("boastful", read_statement("n < 0"), Model(TWO.rule), {"n": 1}, {}),
        lambda question: replay(
            "boastful", question.statement, Model(Factor(Fraction(1))), {"n": 3}, {}
        ),
    ],
)
def test_the_runner_takes_no_verdict_that_the_kernel_has_not_given(says):
    stage = Stage("boastful", lambda: Boastful(says))
    with pytest.raises(InternalError):
        run_rows(rows("is_digit(n) or n > 3"), SETTINGS, engines=[stage])


# Each with its truth: False where it has a counterexample, and None where a value is undefined.
FORMS = {
    "term(n) > n": True,
    "G(n) <= n": True,
    "any(is_digit(m) for m in count(n))": True,
    "max(t for t in range(n) if t % 2 == 0) < n": True,
    "gcd(n, 2*n) == (n << 1 >> 1) & -1 | 0": True,
    "has_term(n, smallest(n)) and floor_phi(n) >= n": True,
    "shared_wins(1, n, 0) == wins(n, 1)": True,
    "all(terms(m) < 4 for m in count(n))": False,
    "min(i for i in count() if i * i >= n) < 5": False,
    "ones(n) < 3": False,
    "up(n) == up(n)": None,
    "min(t for t in range(1, n)) == 1": None,
}
EVERY_ENGINE = list({type(each.engine()): each for each in lineup(ENGINES)[::-1]}.values())


@pytest.mark.parametrize("engine", EVERY_ENGINE, ids=lambda engine: engine.name)
@pytest.mark.parametrize("subject", [TWO, EveryFactor(), OneRule(read_written_rule("t % 3 + 1"))])
def test_every_engine_takes_each_form_or_declines_it(engine, subject):
    assert engine.best in SUPPORT
    for text, truth in FORMS.items():
        claim = Claim("it", read_statement(text, theory=THEORY))
        plan = engine.plan(Question(claim, subject, Effort(40, 3, 0, 2_000, True, False)), ())
        for task in [] if isinstance(plan, Declined) else plan:
            findings = []
            for unit in range(task.units):
                call = task.unit(unit)
                findings.append((call if task.here else pickle.loads(pickle.dumps(call)))())
                if getattr(findings[-1], "stopped_at", None) is not None:
                    break
            found = task.evidence(findings)
            if isinstance(found, Declined):
                continue
            assert (found.engine, found.verdict) == (engine.name, found.basis.verdict)
            assert replace(found, scope=json.loads(json.dumps(found.scope))) == found
            if found.verdict in SUPPORT:
                assert SUPPORT.index(found.verdict) <= SUPPORT.index(engine.best)
            if subject is TWO:
                assert found.verdict != ("refuted" if truth else "proved"), text


def test_a_task_that_asks_to_be_last_waits_for_the_other_claims():
    heard = []

    class Gathering:
        def plan(self, question, earlier):
            heard.append("planned")
            return [Attempt(lambda: heard.append("ran") or Declined("no"), here=True, last=True)]

    run_rows(rows("n > 0", "n > 1"), SETTINGS, engines=[Stage("gathering", Gathering)])
    assert heard == ["planned", "planned", "ran", "ran"]
