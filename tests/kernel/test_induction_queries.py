"""What the solvers are told, what they are spared, and what is made of their failures."""

import pytest
from induction_proofs import claim, theory_of

from fibnim.errors import InternalError
from fibnim.kernel.induction import checker
from fibnim.kernel.induction.checker import Library
from fibnim.kernel.induction.goals import goal_of
from fibnim.kernel.induction.obligations import meaning
from fibnim.kernel.induction.proof import Use
from fibnim.kernel.induction.unfolding import at_each, inlined
from fibnim.kernel.smt.agreement import BrokeDown
from fibnim.kernel.smt.encoding import script
from fibnim.kernel.smt.solvers import Answer
from fibnim.kernel.theorem import NoAnswer, NotProved, Scope
from fibnim.language.functions import declared
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.tree import Call, Name, apply, implies


def answering(monkeypatch, *answers):
    asked = []
    monkeypatch.setattr(checker, "ask", lambda query, _: asked.append(query) or list(answers))
    return asked


def test_arithmetic_is_proved_for_every_factor_at_once():
    assert claim("n > 0", every_factor=True).scope is Scope.ARITHMETIC


def test_a_library_shares_the_answers_of_the_one_beside_it(monkeypatch):
    asked, first = answering(monkeypatch, Answer("z3", "sat")), Library({})
    for library in (first, Library({}, first), Library({})):
        library.ask("(check-sat)", ["z3"])
    assert len(asked) == 2


@pytest.mark.parametrize(
    ("answers", "refusal"),
    [
        ([Answer("z3", "sat"), Answer("cvc5", "unknown")], NotProved),
        ([Answer("z3", "unsat"), Answer("cvc5", "unknown")], NoAnswer),
        ([Answer("z3", "unsat"), Answer("cvc5", "unknown", broke_down=True)], BrokeDown),
    ],
)
def test_a_refusal_says_whether_a_solver_answered_gave_up_or_broke(monkeypatch, answers, refusal):
    answering(monkeypatch, *answers)
    with pytest.raises(NotProved) as raised:
        claim("n > 0", library=Library({}))
    assert raised.type is refusal


@pytest.mark.parametrize(
    "use",
    [
        ("unfold", "all(t > 0 for t in range(n))", "n"),
        ("each", "min(t for t in range(n))", "factor"),
    ],
)
def test_only_each_takes_a_step_and_only_a_whole_one(use):
    with pytest.raises(NotProved, match="does not apply"):
        claim("n > 0", [use])


def test_each_is_asserted_only_when_its_use_says():
    loop = parse("all(t > 0 for t in range(n))")
    use = Use("each", (loop, Name("n")), parse("n > 5"))
    assert meaning(None, use)[1] == implies(use.when, at_each(loop, Name("n")))


@pytest.mark.parametrize(
    ("loop", "says"),
    [
        (
            "min(t for t in count(m) if t > n)",
            "not (m <= s and s > n) or m <= L and L > n and L <= s",
        ),
        (
            "max(2*t for t in range(m) if t > n)",
            "not (0 <= s and s < m and s > n) or "
            "L >= 2*s and any(t > n and 2*t == L for t in range(m))",
        ),
    ],
)
def test_all_that_one_step_says_of_a_least_or_greatest_value(loop, says):
    assert at_each(parse(loop), Name("s")) == parse(says.replace("L", loop))


def test_a_goal_is_eager_unless_it_is_told_otherwise():
    statement = read_statement("any(1 // (1 - t) > 0 for t in range(n))")
    assert goal_of("it", statement) != goal_of("it", statement, eager=False)


def test_a_loop_that_stays_in_a_goal_stays_whole():
    statement = read_statement("sum(sum(t for s in range(2)) for t in range(n)) > 0")
    assert goal_of("it", statement).holds == statement.holds


def test_a_function_with_no_body_stays_a_call():
    call = Call(declared("seven(n)", lambda _, n: 7), (Name("n"),))
    assert inlined(call) == call


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("n**1 < m", "(< (let ((x $n)) (* 1 1 x)) $m)"),
        ("factor // 2 < m", "(< (let ((x factor) (y (to_real 2))) (to_int (/ x y))) $m)"),
        ("n // m < 1", "(let ((x $n) (y $m)) (ite (< y 0) (div (- x) (- y)) (div x y)))"),
        ("n // 0 < 1", "(let ((x $n) (y 0))"),
        ("factor % 2 < m", "(to_real $m)"),
        ("n < m", "(declare-fun $m () Int)\n(declare-fun $n () Int)"),
        ("sum(t for t in range(n)) < max(t for t in range(n))", "(< ($sum.1 0 $n) ($max.2 0 $n"),
    ],
)
def test_terms_have_the_sorts_and_names_of_standard_smt_lib(text, written):
    assert written in script("t", [("o", parse(text))])


def test_a_name_outside_ascii_and_a_stray_recursive_call_are_never_written():
    body = theory_of("f(n) = any(f(t) for t in range(n))").functions["f"].body
    for tree in (apply("<", Name("é"), 1), body):
        with pytest.raises(InternalError):
            script("t", [("o", tree)])
