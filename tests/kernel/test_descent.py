"""Where a recursion or a game stops having values, and how much work it may take."""

import pytest
from induction_proofs import claim, theory_of

from fibnim.errors import LimitExceeded, Undefined
from fibnim.kernel.induction.proof import Fact, Lemma, Proof
from fibnim.kernel.theorem import NotProved
from fibnim.language.definedness import has_value
from fibnim.language.games import read_game
from fibnim.language.interpreter import evaluator
from fibnim.language.parser import parse
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Call, Name

THEORY = theory_of("f(n) = 7 if n == 0 else f(n - 1)", "h(n) = 7 if n <= 0 else h(n - 2)")


def game_of(move):
    return read_game({"name": "g", "position": ["n"], "moves": [move]}, PRELUDE)


def value(text, theory=THEORY, **limit):
    return evaluator(parse(text, theory=theory), None, **limit)({})


def test_descent_is_asked_of_just_the_natural_numbers():
    def with_total(name):
        holds = Call(has_value(THEORY.functions[name]), (Name("n"),))
        total = Lemma(Fact("total", ("n",), parse("n >= 0"), holds), Proof((), of_descent=True))
        return claim("n + 1 > n", steps=(total,))

    assert with_total("f").certificate.steps
    with pytest.raises(NotProved, match="total"):
        with_total("h")


def test_a_recursive_call_at_minus_one_has_no_value():
    assert value("h(2)") == 7
    with pytest.raises(Undefined, match="has a negative number"):
        value("h(1)")


def test_each_recursive_call_takes_a_step():
    assert value("f(50)", steps=1_000) == 7
    with pytest.raises(LimitExceeded):
        value("f(5000)", steps=1_000)


def test_a_position_off_the_board_is_not_blamed_on_a_move():
    theory = PRELUDE.with_game(game_of("n - 1 if n > 0"))
    assert value("g_wins(0)", theory) is False
    with pytest.raises(Undefined, match="is no position of the game g"):
        value("g_wins(-1)", theory)


def test_listing_options_has_a_limit():
    options = game_of("m for m in range(n)").options()
    assert len(options.of((10,), steps=10)) == 10
    with pytest.raises(LimitExceeded, match="more than 10 moves"):
        options.of((11,), steps=10)


def test_a_move_with_a_choice_inside_it_reads_back_the_same():
    (move,) = game_of("(n - 1 if n < 5 else n - 2) if n > 0").moves
    assert game_of(str(move)).moves == (move,)


def test_a_call_that_stays_where_it_is_is_told_from_a_negative_one():
    with pytest.raises(Undefined, match=r"needs s\(0\), which does not descend"):
        value("s(0)", theory_of("s(n) = s(n - 1) if n > 0 else s(2 * n)"))


@pytest.mark.parametrize(
    ("more", "last", "fault"),
    [({}, 0, "has a negative number"), ({"given": "k >= 1"}, 1, "fails to have k >= 1")],
)
def test_each_number_of_an_option_is_judged(more, last, fault):
    entry = {"name": "g", "position": ["n", "k"], "moves": "(n - 1, k - 1) if n > 0"}
    options = read_game({**entry, "measure": ["n", "k"], **more}, PRELUDE).options()
    assert options.of((3, last + 1)) == [((2, last),)]
    with pytest.raises(Undefined, match=fault):
        options.of((3, last))
