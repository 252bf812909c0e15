"""What a proof may assume of loops and recursions is true, and is never contradictory."""

from contextlib import nullcontext
from itertools import product

import pytest
from induction_proofs import TWO, claim, theory_of

from fibnim.claims.named_games import unnamed_game
from fibnim.kernel.induction.proof import Fact, Lemma, Proof, Use
from fibnim.kernel.induction.unfolding import at_each, unfolding
from fibnim.kernel.theorem import NotProved, Scope
from fibnim.language.definedness import has_value
from fibnim.language.game import GameEntry
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.tree import Call, Name

MODEL = Model(TWO)
THEORY = theory_of(
    "G(n) = 0 if n == 0 else n - G(G(n - 1))",
    "lost(n) = not any(lost(n - t) for t in range(1, min(n, 2) + 1))",
    "paths(m, n) = 1 if min(m, n) == 0 else paths(m - 1, n) + paths(m, n - 1)",
    "more(n) = more(n) + 1",
    "same(n) = same(n)",
    "liar(n) = not liar(n)",
    "up(n) = 0 if n > 5 else up(n + 1)",
    "down(n) = down(n - 1) + 1",
)
# Each search succeeds for some t, whatever m and n are, so every witness has a value.
BOUNDED = [
    *(f"{op}(t % 3 != n for t in range(m, n))" for op in ("all", "any")),
    "all(t % 3 != 0 for t in range(m, n))",
    "any(t * t > n for t in range(m, n))",
]


def true_throughout(tree, names="mn", span=range(-2, 6)):
    cases = (dict(zip(names, each, strict=True)) for each in product(span, repeat=len(names)))
    return {evaluate(tree, MODEL, case) for case in cases} == {True}


@pytest.mark.parametrize(
    "text",
    [
        *BOUNDED[1:],
        "sum(t * t - n for t in range(m, n))",
        "sum(n for n in range(m, n))",
        "any(t * t > n for t in count(m))",
        "all(t * t <= n for t in count(m))",
    ],
)
def test_a_loop_is_what_it_unfolds_to(text):
    assert true_throughout(unfolding(parse(text)))


@pytest.mark.parametrize(
    "text",
    [
        *BOUNDED,
        "any(t * t > n for t in count(m))",
        "all(t * t <= n for t in count(m))",
        "min(t for t in count(m) if t % 3 == n % 3)",
        *(f"{op}(t * t - t for t in range(m, n) if t % 2 == 0)" for op in ("min", "max")),
        *(f"{op}(n % 3 for n in range(m, n))" for op in ("min", "max")),
    ],
)
def test_what_one_step_says_of_a_loop_is_true(text):
    assert true_throughout(at_each(parse(text), Name("t")), "mnt")


@pytest.mark.parametrize("text", ["G(n)", "lost(n)", "paths(m, n)", "paths(n, m)"])
def test_a_call_is_what_it_unfolds_to(text):
    assert true_throughout(unfolding(parse(text, theory=THEORY)), span=range(7))


@pytest.mark.parametrize(
    ("name", "holds"),
    [
        ("more", "more(n) == 7"),
        ("more", "more(n) == more(n)"),
        ("more", "more(n) == 1"),
        ("same", "same(n) or not same(n)"),
        ("liar", "liar(n)"),
        ("up", "up(n) == 0"),
        ("down", "down(n) == down(n)"),
    ],
)
def test_a_recursion_that_does_not_descend_proves_nothing(name, holds):
    function, places = THEORY.functions[name], [parse(text) for text in ("n - 1", "n", "n + 1")]
    calls = (Call(each, (place,)) for each in (function, has_value(function)) for place in places)
    uses = [Use("unfold", (call,)) for call in calls]
    uses.append(Use("hypothesis", (places[0],), parse("n >= 1")))
    with pytest.raises(NotProved, match="`it`: z3 says sat"):
        claim(holds, Proof(tuple(uses), (places[1],)), theory=THEORY)


def test_its_unfolding_is_no_contradiction_to_prove_other_claims_from():
    with pytest.raises(NotProved, match="`it`: z3 says sat"):
        claim("n < 5", [("unfold", "more(n)"), ("unfold", "liar(n)")], theory=THEORY)


def test_a_sum_is_proved_from_its_unfolding_and_a_false_one_is_not():
    total = "sum(2 for t in range(n))"
    uses = Use("unfold", (parse(total),)), Use("hypothesis", (parse("n - 1"),), parse("n >= 1"))
    proof, ranges = Proof(uses, (parse("n"),)), {"n": (0, None)}
    assert claim(f"{total} == 2*n", proof, ranges=ranges).scope is Scope.ARITHMETIC
    with pytest.raises(NotProved, match="says sat"):
        claim(f"{total} == 2*n + 2", proof, ranges=ranges)


@pytest.mark.parametrize(
    "use",
    [
        ("unfold", "n"),
        ("unfold", "fib(n)"),
        ("unfold", "min(t for t in range(n))"),
        ("unfold", "G(n)", "n"),
        ("each", "sum(t for t in range(n))", "n"),
        ("each", "all(t > 0 for t in range(n))", "factor"),
        ("each", "all(t > 0 for t in range(n))"),
    ],
)
def test_what_has_no_such_meaning_is_refused(use):
    with pytest.raises(NotProved, match="does not apply"):
        claim("n > 0", [use], theory=THEORY)


@pytest.mark.parametrize(
    "loop", ["min(t for t in range(1, n))", "min(t for t in count() if t < n - 1)"]
)
def test_a_least_value_must_be_shown_to_exist(loop):
    with pytest.raises(NotProved, match="says sat"):
        claim(f"{loop} == {loop}", [("each", loop, "1")])


@pytest.mark.parametrize(
    ("takes", "given", "accepted"),
    [("range(1, n + 1)", "n >= 0", True), ("range(n + 1)", "n >= 0", False),
     ("range(1, n + 2)", "n >= 0", False), ("range(1, n + 1)", "n >= -1", False)],
)  # fmt: skip
@pytest.mark.parametrize("is_game", [False, True])
def test_a_recursion_has_a_value_only_where_every_call_descends(takes, given, accepted, is_game):
    theory = theory_of(f"f_wins(n) = all(f_wins(n - t) for t in {takes})")
    if is_game:
        theory = unnamed_game(GameEntry("f", position=("n",), moves=(f"n - t for t in {takes}",)))[
            1
        ]
    total = Call(has_value(theory.functions["f_wins"]), (Name("n"),))
    step = Lemma(Fact("total", ("n",), parse(given), total), Proof((), of_descent=True))
    with nullcontext() if accepted else pytest.raises(NotProved, match="total"):
        claim("n > 0", steps=(step,))
