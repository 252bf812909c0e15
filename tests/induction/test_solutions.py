"""A game's formula is proved from its two halves, for every value of its parameters."""

import tomllib
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

import fibnim
from fibnim.claims.files import read_theory
from fibnim.claims.named_games import unnamed_game
from fibnim.engines.engine import NoRule
from fibnim.engines.induction.solutions import prove_by_formula
from fibnim.games.caps import Factor
from fibnim.kernel.check import check
from fibnim.kernel.induction.arithmetic import ByArithmetic
from fibnim.kernel.solution import SolvedGame
from fibnim.kernel.substitution import Substitution
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.game import GameEntry
from fibnim.language.interpreter import evaluator
from fibnim.language.parser import parse
from fibnim.language.printing import text_of
from fibnim.language.statement import read_statement

FAMILIES = Path(__file__).with_name("families.toml")
CORPUS = Path(__file__).parents[1] / "corpus/games.toml"
THEORY = read_theory(FAMILIES)
CLAIMS = [claim["name"] for claim in tomllib.loads(FAMILIES.read_text("utf-8"))["claim"]]
QUICK = ("misere", "two_heaps", "between_values", "between_one_way", "one_or_even", "aliquot")
FAR = 10**20


def goal(holds, given=None, theory=THEORY, rule=NoRule.rule, low=0):
    names = read_statement(holds, given, None, theory).names
    return Goal("it", read_statement(holds, given, dict.fromkeys(names, (low, None)), theory), rule)


def solved(goal, winning=(), **how):
    names = [*goal.statement.names, "value"]
    proof = ByArithmetic(dict.fromkeys(names, 2), **how)
    return check(goal, SolvedGame((proof,) * 3, winning))


def test_the_corpus_families_are_proved_stored_and_checked_again(cli, tmp_path):
    claims = [f"--claim={name}" for name in ("bachet", "between", "one_or_k")]
    ran = cli("check", CORPUS, *claims, "--jobs=1", "--max-heap=20", "--out", tmp_path, "--json")
    assert [result["verdict"] for result in ran.json["results"]] == ["proved"] * 3
    assert cli("recheck", tmp_path).code == 0


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n not in QUICK)) for n in CLAIMS]
)
def test_a_family_is_proved_from_its_claim_alone(name):
    (result,) = fibnim.check_file(FAMILIES, claims=[name], jobs=1, max_heap=12).results
    assert result.verdict == "proved"


def test_a_consequence_cites_the_solution_that_an_earlier_claim_gave():
    solution = prove_by_formula(goal("bachet_grundy(n, k) == n % (k + 1)", "k >= 1"))
    later = goal("bachet_grundy(n + m*(k + 1), k) == bachet_grundy(n, k)", "k >= 1")
    assert prove_by_formula(later, [solution]).lemmas == (solution,)
    with pytest.raises(NotProved):
        prove_by_formula(goal(f"bachet_grundy(n, k) < {FAR}", "k >= 1"), [solution])


@pytest.mark.parametrize("false", [f"{FAR} - 1", f"min(n % (k + 1), {FAR})"])
def test_a_claim_that_fails_far_out_is_refuted_by_the_solution(cli, tmp_path, false):
    holds = f"bachet_grundy(n, k) <= {false}"
    words = "--from", FAMILIES, "--engine=induction", "--jobs=1", "--json", "--out", tmp_path
    (result,) = cli("check", holds, *words).json["results"]
    assert result["verdict"] == "refuted"
    assert cli("recheck", tmp_path).code == 0


def test_a_consequence_alone_has_its_solution_guessed():
    theorem = prove_by_formula(goal("bachet_grundy(n + k + 1, k) == bachet_grundy(n, k)", "k >= 1"))
    assert "n % (k + 1)" in str(theorem.lemmas[0].goal.statement)


def test_the_winning_move_is_named_and_a_wrong_one_is_refused():
    between = goal("between_wins(n, a, b) == (n % (a + b) >= a)", "1 <= a <= b")
    (move,) = prove_by_formula(between).certificate.winning
    assert text_of(move[0]) == "n - min(b, n % (a + b))"
    with pytest.raises(NotProved, match="has a move to a P-position"):
        solved(between, ((parse("n - n % (a + b)"), *move[1:]),))


@pytest.mark.parametrize(
    ("function", "formula", "given", "step"),
    [
        ("bachet_wins", f"n % (k + 1) != 0 and n != {FAR}", "k >= 1", "no move leads"),
        ("bachet_wins", "n >= 1", "k >= 1", "has a move to"),
        ("bachet_wins", "n % (k + 1) != 0", "k >= 0", "play ends"),
        ("bachet_wins", "n % (k + 1) != 0", "k >= 1 and n >= 1", "play ends"),
        ("bachet_wins", "n % (k + 1) + 0 * (1 // (n - 9)) != 0", "k >= 1", "no move leads"),
        ("misere_wins", "n % (k + 1) != 0", "k >= 1", "no move leads"),
        ("misere_wins", "n >= 0", "k >= 1", "has a move to"),
        ("bachet_grundy", "n", "k >= 1", "each lesser value"),
        ("bachet_grundy", f"min(n % (k + 1), {FAR})", "k >= 1", "keeps the value"),
        ("bachet_grundy", "-(n % (k + 1))", "k >= 1", "keeps the value"),
        ("misere_grundy", "n % (k + 1)", "k >= 1", "keeps the value"),
    ],
)
def test_a_false_solution_is_refused_at_the_part_that_fails(function, formula, given, step):
    solved(goal("bachet_wins(n, k) == (n % (k + 1) != 0)", "k >= 1"))
    with pytest.raises(NotProved, match=step):
        solved(goal(f"{function}(n, k) == ({formula})", given))


def test_a_grundy_value_is_no_fraction():
    theory = unnamed_game(GameEntry("game", position=("n",), moves=("n - 1 if n > 0",)))[1]
    rule = Factor(Fraction(3, 2))
    solved(goal("game_grundy(n) == n % 2", None, theory, rule))
    with pytest.raises(NotProved, match="does not give a formula"):
        solved(goal("game_grundy(n) == (factor - 1 if n % 2 == 1 else 0)", None, theory, rule))


def test_a_move_that_does_not_descend_is_refused():
    entry = GameEntry(
        "game", position=("n",), moves=("n - 1 if 0 < n else None", f"n + 1 if n == {FAR}")
    )
    with pytest.raises(NotProved, match="play ends"):
        solved(goal("game_wins(n) == (n % 2 == 1)", None, unnamed_game(entry)[1]))


def test_a_formula_stands_in_only_where_it_was_proved():
    narrow = solved(goal("bachet_wins(n, k) == (n % (k + 1) != 0)", "k >= 2"))
    proof = Substitution(ByArithmetic({"k": 2}))
    check(goal("bachet_wins(1, k)", "k >= 2"), proof, [narrow])
    for false in (goal("bachet_wins(1, k)", "k >= 1"), goal("bachet_wins(-1, k)", "k >= 2")):
        with pytest.raises(NotProved):
            check(false, proof, [narrow])
    no_equation = check(goal("k >= 0"), ByArithmetic({"k": 0}))
    with pytest.raises(NotProved, match="no equation"):
        check(goal("bachet_wins(1, k)", "k >= 2"), proof, [narrow, no_equation])


@pytest.mark.parametrize("together", [1, 2, 3])
@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("n % k < k", "n % k < k - 1"),
        ("n // k <= 2 or n >= 3*k", "n // k <= 3"),
        ("n < 3*k or n // k >= 3", "n < 4*k or n // k == 4"),
        ("(-n) // k < 0", "(-n) // k >= -3"),
        ("n % k >= 0", "n % (-k) >= 0"),
        ("any(t % k == 0 for t in range(k))", "any(t % k == 0 for t in range(1, k))"),
        (
            "not all(t % k > 0 for t in range(k))",
            "not any(t % k == 1 and t > 9*k for t in range(n))",
        ),
        ("any(t*k == 0 for t in range(n // k + 1))", "any(t*k == n for t in range(n // k + 1))"),
    ],
)
def test_residues_made_linear_prove_only_what_is_true(true, false, together):
    proof = ByArithmetic({"n": 1, "k": 1}, together)
    check(goal(true, low=1), proof)
    with pytest.raises(NotProved):
        check(goal(false, low=1), proof)


def test_arithmetic_needs_a_case_that_meets_the_premise():
    empty = goal("n < 0", "n * 2 == 1")
    check(replace(empty, statement=goal("n > 0", "n * 2 == 2").statement), ByArithmetic({"n": 1}))
    with pytest.raises(NotProved, match="example"):
        check(empty, ByArithmetic({"n": 1}))


def test_a_claim_may_bring_its_own_proof(tmp_path):
    def verdict(*uses):
        file = tmp_path / "claims.toml"
        claim = f'name = "it"\nholds = "digit(k) + 1 > k"\nproof.use = {list(uses)}\n'
        file.write_text(f"format = 1\n[[claim]]\n{claim}")
        return fibnim.check_file(file, engines=["induction"], jobs=1).results[0].verdict

    assert verdict("digit_exceeds_index(k)") == "proved"
    assert verdict("digit_exceeds_index(k + 1)") == verdict("nothing(k)") == "unknown"
    with pytest.raises(fibnim.InvalidInput, match="the proof of"):
        verdict("k + 1")


def random_condition(random, names, depth):
    def term():
        dividend = f"({random.choice(names)} {random.choice('+-')} {random.choice([*names, '1'])})"
        modulus = random.choice(("k", "(k + 1)", "(1 + k)", "(k - 2)"))
        forms = (f"{dividend} % {modulus}", f"{dividend} // {modulus}", f"{dividend} * {modulus}")
        return random.choice((*forms, *forms[:2], *names, "0", "1", "3"))

    if not depth:
        return f"{term()} {random.choice(('<', '<=', '==', '!='))} {term()}"
    if "t" not in names and random.random() < 0.5:
        loop = f"for t in range({random.choice(('k', 'n', '-2, k + 1'))})"
        inside = random_condition(random, [*names, "t"], depth - 1)
        return f"{random.choice(('any', 'all', 'not any', 'not all'))}({inside} {loop})"
    one, other = (random_condition(random, names, depth - 1) for _ in range(2))
    return f"({one}) {random.choice(('or', 'or', 'and', '=='))} ({other})"


@pytest.mark.slow
def test_no_random_claim_that_is_false_is_proved_by_linear_residues():
    proved = 0
    for random in map(Random, range(200)):
        claim = goal(f"k == 2 or {random_condition(random, ['n', 'k'], 2)} or n < 0", low=1)
        proof = ByArithmetic({"n": 1, "k": 1}, random.randrange(1, 4), ("n",) * random.randrange(2))
        with suppress(NotProved):
            check(claim, proof)
            holds, proved = evaluator(claim.statement.holds, None), proved + 1
            assert all(holds({"n": n, "k": k}) for n in range(1, 30) for k in range(1, 9))
    assert proved >= 15
