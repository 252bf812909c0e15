"""What the search proves of sequences, loops and definitions, and what it says when it cannot."""

import json
from fractions import Fraction

import msgspec
import pytest
from induction_proofs import LIBRARY, claim, theory_of

from fibnim.claims.claim import Claim
from fibnim.claims.evidence import Proved
from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Declined, Effort, OneRule, Question
from fibnim.engines.induction import prover, stuck
from fibnim.engines.induction.engine import InductionEngine
from fibnim.errors import InvalidInput
from fibnim.games.caps import Factor
from fibnim.kernel.check import check
from fibnim.kernel.smt.agreement import BrokeDown
from fibnim.kernel.theorem import NoAnswer, NotProved
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.store.induction import from_document, to_document

THEORY = theory_of(
    "G(n) = 0 if n == 0 else n - G(G(n - 1))",
    "lucas(k) = 2 if k == 0 else 1 if k == 1 else lucas(k - 1) + lucas(k - 2)",
    "choose(n, j) = 1 if j == 0 else 0 if n == 0 else choose(n - 1, j - 1) + choose(n - 1, j)",
    "late(n) = 0 if n == 0 else late(n if n == 10**30 else n - 1)",
    "rare(n) = 0 if n == 0 else rare(n if n > 10**200 else n - 1)",
    "top(n) = n + 1",
    "takes(n, k) = any(not takes(n - t, k) for t in range(1, min(n, k) + 1))",
)
ENGINE = InductionEngine()
ENGINE.library = LIBRARY


def outcome(holds, given=None, factor=2, *, lemmas=(), earlier=(), ranges=None, **hints):
    asked = Claim("it", read_statement(holds, given, ranges, THEORY), **hints)
    question = Question(asked, OneRule(Factor(Fraction(factor))), Effort(100, 10), tuple(lemmas))
    plan = ENGINE.plan(question, earlier)
    return plan if isinstance(plan, Declined) or not plan else plan[0].evidence([plan[0].run(0)])


@pytest.mark.parametrize(
    ("holds", "given", "factor", "holds_for"),
    [
        ("G(n) <= n", None, 2, "every rule"),
        ("takes(1, k) and not takes(0, k)", None, 2, "every rule"),
        ("nim_wins(n)", None, 2, "every rule"),
        ("choose(n, j) == 0", "j > n", 2, "every rule"),
        ("lucas(k) == fib(k - 1) + fib(k + 1)", "k >= 1", 2, "every rule"),
        ("fib(k - 1)*fib(k + 1) - fib(k)**2 == (-1)**k", "k >= 1", 2, "every rule"),
        (
            "sum(i*fib(i) for i in range(k + 1)) == k*fib(k + 2) - fib(k + 3) + 2",
            None,
            2,
            "every rule",
        ),
        ("gcd(fib(k), fib(k + 1)) == 1", None, 2, "every rule"),
        ("xor(n, n) == 0 and n << 3 == 8*n", None, 2, "every rule"),
        ("any(1 // (1 - t) > 0 for t in range(n + 1))", None, 2, "every rule"),
        ("sum(1 for t in range(1, n + 1) if n % t == 0) <= n", None, 2, "every rule"),
        ("terms(n) < top(n)", None, 2, "every regular rule"),
        ("grundy(n, r) <= r", None, 2, "every regular rule"),
        (
            "term(n, terms(n) - 1) == largest(n) and has_term(n, largest(n))",
            None,
            4,
            "every regular rule",
        ),
        ("any(not wins(m, q) for m in count(n))", None, 4, "every regular rule"),
        (
            "largest(n) == max(d for d in range(n + 1) if is_digit(d))",
            None,
            4,
            "every regular rule",
        ),
        ("smallest(n - t) <= 2*t", "t < smallest(n)", 2, "factor 2"),
        ("not wins(n - smallest(n), smallest(n) + smallest(n))", None, 2, "factor 2"),
        ("terms(fib(2*k + 1) - 1) == k", None, 2, "factor 2"),
        ("2*sum(terms(n) for n in range(2**k)) == k * 2**k", None, 1, "factor 1"),
        ("sum(digit(i) for i in range(k + 1)) == digit(k + 4) - 5", "k >= 1", 3, "factor 3"),
    ],
)
def test_it_is_proved_and_the_stored_proof_is_enough_to_prove_it_again(
    holds, given, factor, holds_for
):
    found = outcome(holds, given, factor)
    assert (found.verdict, found.scope["holds_for"]) == ("proved", holds_for)
    theorem = found.basis.theorem
    document = json.loads(msgspec.json.encode(to_document(theorem.certificate)))
    again = check(theorem.goal, from_document(document, THEORY, {"induction": LIBRARY}))
    assert (again.scope, again.figures) == (theorem.scope, theorem.figures)


@pytest.mark.parametrize(
    ("true", "false", "verdict"),
    [
        ("choose(n, 0) == 1", "choose(n, 0) == 1 and late(n) == 0", "unknown"),
        ("G(n) < n + 10**30", "G(n) < 10**30", "unknown"),
        (
            "sum(1 if i == -1 else 0 for i in range(n)) == 0",
            "sum(1 if i == 10**30 else 0 for i in range(n)) == 0",
            "unknown",
        ),
        (
            "any(t > 0 and n != -1 for t in count())",
            "any(t > 0 and n != 10**30 for t in count())",
            "unknown",
        ),
        ("max(t for t in range(n)) < n", "max(t for t in range(n)) < 10**30", "unknown"),
        ("fib(k) >= 0 and k != -1", "fib(k) >= 0 and k != 300", "refuted"),
    ],
)
def test_what_fails_only_far_out_is_not_proved_and_its_true_twin_is(true, false, verdict):
    assert (outcome(true).verdict, outcome(false).verdict) == ("proved", verdict)


def test_a_recursion_that_may_not_descend_is_named():
    assert outcome("late(n) == 0").scope["undefined_at"] == {"n": str(10**30)}
    assert outcome("rare(n) == 0").scope["stuck_at"] == "showing that rare has a value"


def test_a_stuck_proof_gives_its_step_and_a_case_in_the_claims_own_names():
    found = outcome("all(terms(size + more) < 400 for more in range(size))")
    assert found.scope["stuck_at"] == "the step of an induction on size"
    case = {name: int(value) for name, value in found.scope["case"].items()}
    assert 0 <= case.pop("more") < case.pop("size")
    assert case == {}


def test_only_a_solver_that_broke_down_is_worth_another_try():
    spent, crashed = (stuck.refused(kind("s", "why", "q")) for kind in (NoAnswer, BrokeDown))
    assert ["try again" in each.reason for each in (spent, crashed)] == [False, True]
    assert spent.scope() == {"stuck_at": "s", "query": "q"}


@pytest.mark.parametrize("holds", ["takes(n, k) or n < 10**30", "nim_wins(n, k) or n < 10**30"])
def test_a_loop_over_moves_is_not_blamed_for_failing_to_descend(holds):
    assert outcome(holds).scope["stuck_at"].startswith("the step of an induction")


def test_a_theorem_lists_only_the_lemmas_that_it_uses():
    holds, ranges = "fib(k) < 100", {"k": (0, 11)}
    small = outcome(holds, ranges=ranges).basis.theorem
    lemmas = [claim("fib(k) == fib(k)"), small, claim("n > 0")]
    found = outcome("fib(k + m) < 101", "k + m <= 11", lemmas=lemmas)
    assert found.basis.theorem.lemmas == (small,)
    assert outcome("fib(k + m) < 101", "k + m <= 12", lemmas=lemmas).verdict == "refuted"


def test_a_named_measure_is_tried():
    holds = "a + b + fib(k) >= k"
    assert outcome(holds, induct=parse("k")).basis.theorem.certificate.proof.measure == (
        parse("k"),
    )


def test_a_settled_claim_is_only_widened(monkeypatch):
    def proved_at_two(holds, *uses):
        return [Evidence.of("other", Proved(claim(holds, [("this_rule", "n"), *uses])))]

    wider = outcome("reply(n) >= n", earlier=proved_at_two("reply(n) >= n"))
    assert wider.scope["holds_for"] == "every regular rule"
    assert outcome("reply(n) >= n", earlier=[wider]) == []
    # A small case at another factor shows that there is no wider proof to look for.
    monkeypatch.setattr(prover, "ask", None)
    assert outcome("reply(n) == 2*n", earlier=proved_at_two("reply(n) == 2*n")) == Declined("")


@pytest.fixture(scope="module")
def stored():
    theorem = outcome("G(n) <= n and smallest(n) <= n").basis.theorem
    return theorem.goal, json.dumps(msgspec.to_builtins(to_document(theorem.certificate)))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"name": "smallest_is_a_digit"', '"name": "another"'),
        ("digit(k) > k", "True"),
        ("smallest(n) <= n", "smallest(n) < n"),
        ('"measure": ["n"]', '"measure": ["-n"]'),
        ('"example": {"n": "1"}', '"example": {"n": "0"}'),
    ],
)
def test_an_altered_proof_is_rejected(stored, old, new):
    goal, text = stored
    assert old in text
    altered = from_document(json.loads(text.replace(old, new)), THEORY, {"induction": LIBRARY})
    with pytest.raises(NotProved):
        check(goal, altered)


@pytest.mark.parametrize(
    "term",
    [
        *("", "(", "n n", "n +", "not n", "1 if n else 2", "digit(_factor)", "nothing(n)"),
        *("_nothing(n)", "_G()", "_fib(n)", "defined_top(n)", "defined(n)", "n.real", "2.5"),
        *("$n", "n;", "é", "\0", "-(" * 500 + "n" + ")" * 500, "n + " * 40_000 + "n"),
    ],
    ids=lambda term: ascii(term[:25]),
)
def test_a_damaged_term_is_bad_input(term):
    with pytest.raises(InvalidInput):
        from_document({"example": {}, "proof": {"uses": [["split", [term]]]}}, THEORY)


@pytest.mark.parametrize(
    "document",
    [
        None,
        {"example": {}},
        {"example": {"n": "x"}, "proof": {"uses": []}},
        {"example": {}, "proof": {"uses": [], "more": 1}},
        {"example": {}, "proof": {"uses": [["a b", []]]}},
        {"example": {}, "proof": {"uses": [["split", ["n" + " + n" * 90]]] * 1000}},
    ],
    ids=range(6),
)
def test_a_damaged_or_vast_proof_is_bad_input(document):
    with pytest.raises((InvalidInput, msgspec.ValidationError)):
        from_document(document, THEORY)
