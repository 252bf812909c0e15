"""Solutions in which a move leaves nothing, and the arithmetic that proves their parts."""

import pytest
from induction_proofs import TWO

from fibnim.kernel.check import check
from fibnim.kernel.induction.arithmetic import ByArithmetic
from fibnim.kernel.smt.residues import has_residues
from fibnim.kernel.solution import SolvedGame
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.games import read_game
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE


def solved(holds, *winning, misere=False):
    moves = ["n - 1 if n >= 2", "split() if n == 1"]
    game = read_game({"name": "g", "position": ["n"], "moves": moves, "misere": misere}, PRELUDE)
    statement = read_statement(holds, None, {"n": (0, None)}, PRELUDE.with_game(game))
    certificate = SolvedGame((ByArithmetic({"n": 1, "value": 0}),) * 3, winning)
    return check(Goal("it", statement, TWO), certificate)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize(
    "formula", ["g_wins(n) == ((n + {}) % 2 == 1)", "g_grundy(n) == (n + {}) % 2"]
)
def test_leaving_nothing_wins_in_normal_play_and_loses_in_misere(formula, misere):
    assert len(solved(formula.format(int(misere)), misere=misere).details) == 3
    with pytest.raises(NotProved):
        solved(formula.format(1 - misere), misere=misere)


def test_a_winning_move_names_only_the_position():
    holds = "g_wins(n) == (n % 2 == 0)"
    assert solved(holds, (parse("n - 1"),), misere=True).certificate.winning
    with pytest.raises(NotProved, match="in terms of the position"):
        solved(holds, (parse("n - 1"),), (parse("m"),), misere=True)


@pytest.mark.parametrize(
    ("holds", "true", "false"),
    [
        ("not all(m % k >= {} for m in count())", "1", "0"),
        ("any(m % k == {} for m in range(1, k + 1))", "0", "k"),
        ("n // k >= 0 and floor({0} * k) == {0} * k", "n", "factor"),
        ("k // (n // k) == {}", "k // (n // k)", "n // k // k"),
    ],
)
def test_only_what_holds_of_real_multiples_is_assumed(holds, true, false):
    def proved(part):
        statement = read_statement(holds.format(part), "1 <= k <= n")
        return check(Goal("it", statement, TWO), ByArithmetic({"k": 1, "n": 1}))

    assert proved(true).figures == {"obligations": 1}
    with pytest.raises(NotProved):
        proved(false)


def test_a_multiple_of_a_fraction_is_not_named_as_a_whole_number():
    assert (has_residues(parse("n // k")), has_residues(parse("n // factor"))) == (True, False)
