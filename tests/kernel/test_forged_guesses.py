"""A guess may not rest on itself, nor on a lemma that says less than its argument needs."""

from dataclasses import replace

import pytest
from induction_proofs import TWO, theory_of

from fibnim.api.inputs import read_rule
from fibnim.engines.automata.settings import BINARY, ZECKENDORF
from fibnim.engines.learning.guessing import Learner
from fibnim.kernel.automata import games
from fibnim.kernel.automata.automaton import empty, everything
from fibnim.kernel.automata.certificate import AutomataCertificate, Decision, Guess, Setting
from fibnim.kernel.automata.recursion import DESCENT, EQUATION, OPTIONS_DESCEND
from fibnim.kernel.automata.unknowns import Unknown
from fibnim.kernel.check import check
from fibnim.kernel.theorem import Goal, NotProved, Scope
from fibnim.language.definedness import has_value
from fibnim.language.games import played_function, read_game
from fibnim.language.interpreter import evaluate
from fibnim.language.mex import every_option, has_levels, has_room
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import TRUE

UNAIDED = Decision((), ())


def proved(statement, *guesses, numeration=BINARY, lemmas=(), rule=TWO):
    setting = Setting(numeration, tuple(Guess(*each, UNAIDED) for each in guesses))
    certificate = AutomataCertificate(setting, True, UNAIDED, UNAIDED, UNAIDED)
    return check(Goal("it", statement, rule), certificate, lemmas)


def same_options(game):
    return next(games.likenesses(game))[1]


def test_a_guess_for_one_cap_is_not_carried_up_from_itself():
    game = read_game({"name": "g", "octal": "0.1"}, PRELUDE)
    theory, at_five = PRELUDE.with_game(game), Unknown(game.wins, (("heap", 5),))
    valued = Unknown(has_value(game.wins)), everything(2, 1), OPTIONS_DESCEND
    true, false = (read_statement(text, theory=theory) for text in ("not g_wins(5)", "g_wins(5)"))
    assert proved(true, valued, (at_five, empty(2, 0), EQUATION)).figures["guesses"] == 2
    with pytest.raises(NotProved, match="no such argument"):
        proved(false, valued, (at_five, everything(2, 0), games.raising("heap")))


def test_the_rules_own_game_is_not_solved_by_having_its_own_options():
    wins = played_function("wins")
    lemma = proved(same_options(wins.game), numeration=ZECKENDORF)
    valued = Unknown(has_value(wins)), everything(2, 2), OPTIONS_DESCEND
    forged = Unknown(wins), everything(2, 2), games.SAME_OPTIONS
    with pytest.raises(NotProved, match="no such argument"):
        proved(read_statement("wins(n, c)"), valued, forged, numeration=ZECKENDORF, lemmas=[lemma])


def test_a_game_has_the_same_options_only_if_it_has_them_everywhere():
    def with_factor(factor):
        moves = f"(n - t, {factor}*t) for t in range(1, min(n, q) + 1)"
        return same_options(
            read_game({"name": "g", "position": ["n", "q"], "moves": moves}, PRELUDE)
        )

    whole = with_factor(2)
    assert games.proves([proved(whole)], whole)
    with pytest.raises(NotProved, match="some case fails"):
        proved(with_factor(3))
    heap, *others = whole.variables
    small = proved(replace(whole, variables=(replace(heap, high=9), *others)))
    assert not games.proves([small], whole)


def test_descent_needs_no_guess_of_the_values():
    theory = theory_of("f(n) = n == 0 or any(f(m) for m in range(n))")
    valued = Unknown(has_value(theory.functions["f"]))
    statement = read_statement("n >= 0")
    assert proved(statement, (valued, everything(2, 1), DESCENT)).figures["guesses"] == 1
    with pytest.raises(NotProved, match="accepts too little"):
        proved(statement, (valued, empty(2, 1), DESCENT))


@pytest.mark.parametrize(
    ("definition", "text"),
    [
        ("f(n, k) = k < 0 if n == 0 else k < 0 or f(n - 1, k)", "f(a, b - 3)"),
        ("f(n) = f(n - 1) if n > 0 else n < -1", "f(a - 3) == (b > 2)"),
    ],
)
def test_a_truth_below_zero_is_the_interpreters(definition, text):
    tree, prover = parse(text, theory=theory_of(definition)), Learner(TWO, BINARY)
    automaton = prover.automaton(tree, "ab")[0]
    for a, b in (divmod(n, 6) for n in range(36)):
        truth = evaluate(tree, Model(TWO), {"a": a, "b": b})
        assert automaton.accepts(prover.system.word([a, b])) == truth


def test_a_game_has_no_value_below_zero():
    theory = PRELUDE.with_game(read_game({"name": "g", "octal": "0.3"}, PRELUDE))
    valued = Unknown(has_value(theory.games["g"].wins)), everything(2, 1), OPTIONS_DESCEND
    claim = "g_wins(n - {0}) or not g_wins(n - {0})"
    true, false = (read_statement(claim.format(k), None, {"n": (1, None)}, theory) for k in (1, 2))
    parity = Learner(TWO, BINARY).automaton(parse("a % 2 == 1"), "a")[0]
    winners = Unknown(theory.games["g"].wins), parity, EQUATION
    assert proved(true, valued, winners).scope is Scope.ARITHMETIC
    with pytest.raises(NotProved, match="some case has no value"):
        proved(false, valued, winners)


def test_arithmetic_is_proved_under_a_rule_that_is_not_regular():
    rule = read_rule(None, "t % 3")
    assert not rule.regular
    assert proved(read_statement("n + n != 7"), rule=rule).scope is Scope.ARITHMETIC
    with pytest.raises(NotProved, match="some case fails"):
        proved(read_statement("n + n != 8"), rule=rule)


def test_only_a_search_with_an_end_can_run_out_of_values():
    def has_room_at_two(end):
        search = "min(v for v in {} if all(f(m) != v for m in range(n)))".format
        theory = theory_of(f"f(n) = {search('count()')} if n < 2 else {search(f'range({end})')}")
        room = has_room(theory.functions["f"])
        return [evaluate(room, Model(TWO), {"n": n}) for n in (1, 2)]

    assert (has_room_at_two(3), has_room_at_two(2)) == ([True, True], [True, False])


def test_options_that_cannot_be_listed_meet_no_condition():
    theory = theory_of("f(n) = min(v for v in count() if all(f(m) != v for m in range(2 // n)))")
    listed = every_option(theory.functions["f"], lambda _: TRUE)
    assert [evaluate(listed, Model(TWO), {"n": n}) for n in (0, 1)] == [False, True]


def test_only_an_exclusive_or_of_values_stands_in_the_way_of_levels():
    def with_option(option):
        body = f"min(v for v in count() if all({option} != v for m in range(n)))"
        return theory_of(f"f(n) = {body}").functions["f"]

    assert has_levels(with_option("f(xor(m, 0))"))
    assert not has_levels(with_option("xor(f(m), f(0))"))


def test_a_guess_of_the_value_for_one_constant_gives_its_residues():
    theory = theory_of("f(n, k) = 0 if n == 0 else k + f(n - 1, k)")
    f, double = theory.functions["f"], Learner(TWO, BINARY).automaton(parse("b == 2*a"), "ab")[0]
    valued = Unknown(has_value(f)), everything(2, 2), DESCENT
    guesses = valued, (Unknown(f, (("k", 2),)), double, EQUATION)
    true, false = (read_statement(f"f(n, 2) % {m} == 0", theory=theory) for m in (2, 4))
    assert proved(true, *guesses).figures["guesses"] == 2
    with pytest.raises(NotProved, match="some case fails"):
        proved(false, *guesses)


def test_the_options_of_every_kind_of_move_must_descend():
    def with_second_move(move):
        entry = {"name": "g", "position": ["n"], "moves": ["n - 1 if n > 0", move], "measure": "n"}
        valued = Unknown(has_value(read_game(entry, PRELUDE).wins))
        return proved(read_statement("n >= 0"), (valued, everything(2, 1), OPTIONS_DESCEND))

    assert with_second_move("n - 2 if n == 9").figures["guesses"] == 1
    with pytest.raises(NotProved, match="does not descend"):
        with_second_move("n + 2 if n == 9")
