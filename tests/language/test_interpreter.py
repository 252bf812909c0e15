from fractions import Fraction
from random import Random

import pytest
from expressions import FACTORS, RULES, THEORY, Writer
from oracle import UNDEFINED, OutOfReach, oracle_for

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded, Undefined
from fibnim.games.caps import Factor
from fibnim.games.least_win import NO_TAKE, LeastWins
from fibnim.games.reference import take_away_solver
from fibnim.language.definedness import defined
from fibnim.language.functions import FUNCTIONS, Kind
from fibnim.language.interpreter import OutsideDomain, Unsettled, evaluate, evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model, ReferenceModel
from fibnim.language.parser import parse
from fibnim.language.tree import has_loop, operations
from fibnim.language.written_rule import read_written_rule

TWO = Factor(Fraction(2))


def value_of(tree, model, case):
    try:
        return evaluator(tree, model, steps=20_000)(case)
    except Undefined:
        return UNDEFINED


def drawn_case(random):
    return {"n": random.randint(-3, 30), "q": random.randint(-3, 12)}


def test_values_are_pythons_and_every_function_is_compared():
    random, used, undefined = Random(1), set(), 0
    for _ in range(1200):
        factor, rule = random.choice(FACTORS), None
        if random.random() < 0.3:
            factor, rule = None, random.choice(RULES)
        model = Model(read_written_rule(rule) if rule else Factor(Fraction(factor)))
        writer = Writer(random, factor=rule is None, newer=random.random() < 0.5)
        text = random.choice((writer.truth, writer.number))(3)
        tree = parse(text, theory=THEORY)
        for case in (drawn_case(random) for _ in range(4)):
            try:
                expected = oracle_for(factor, rule)(text, case)
                found = value_of(tree, model, case)
            except (OutOfReach, Unsettled):
                continue
            assert found == expected, (text, case, factor, rule)
            if found == UNDEFINED:
                undefined += 1
            else:
                used |= operations(tree)
                assert isinstance(found, bool) == (kind_of(tree) is Kind.TRUTH)
                assert isinstance(found, int) or kind_of(tree) is Kind.RATIO
    assert used >= {name for name, function in FUNCTIONS.items() if not function.helper}
    assert undefined > 200


def test_defined_is_exact():
    random, seen = Random(2), set()
    for _ in range(600):
        model = Model(Factor(Fraction(random.choice(FACTORS))), reach=5000)
        tree = parse(Writer(random, newer=random.random() < 0.5).truth(3), theory=THEORY)
        for case in (drawn_case(random) for _ in range(3)):
            try:
                has_value = value_of(tree, model, case) != UNDEFINED
                promised = value_of(defined(tree), model, case)
            except LimitExceeded:
                continue
            assert promised is has_value, (tree, case)
            seen.add((promised, has_loop(tree)))
    assert len(seen) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gap(n)", "gap(n) is undefined unless terms(n) >= 2"),
        ("gap(-n)", "gap(-n) is undefined unless terms(-n) >= 2"),
        ("index(n + 1)", "index(n + 1) is undefined unless is_digit(n + 1)"),
        ("1 // (n - 5)", "1 // (n - 5) is undefined unless n - 5 != 0"),
        ("2 ** -n", "2**(-n) is undefined unless -n >= 0"),
        ("digit(-1)", "digit(-1) is undefined unless -1 >= 0"),
    ],
)
def test_an_undefined_value_says_what_it_needs(text, message):
    with pytest.raises(OutsideDomain) as caught:
        evaluate(parse(text), Model(TWO), {"n": 5})
    assert str(caught.value) == message


@pytest.mark.parametrize("text", ["n ** n ** n", "fib(n ** 9)", "2 ** 40000 * 2 ** 40000"])
def test_values_past_the_limit_are_refused(text):
    with pytest.raises(LimitExceeded, match="past the limit"):
        evaluate(parse(text), None, {"n": 9})


def test_small_bases_take_any_exponent():
    texts = ("0 ** n", "1 ** n", "(-1) ** n", "(-1) ** (n + 1)", "0 ** 0")
    assert [evaluate(parse(text), None, {"n": 10**30}) for text in texts] == [0, 1, 1, -1, 1]


def test_loops_share_one_budget_of_steps(monkeypatch):
    monkeypatch.setattr(limits, "CASE_STEPS", 110)
    tree = parse("sum(1 for i in range(n) for j in range(n))")
    assert evaluate(tree, None, {"n": 10}) == 100
    with pytest.raises(LimitExceeded, match="110 steps"):
        evaluate(tree, None, {"n": 11})


def test_long_numbers_count_against_the_budget(monkeypatch):
    monkeypatch.setattr(limits, "CASE_STEPS", 5000)
    assert evaluate(parse("sum(3**4 for i in range(100))"), None, {}) == 8100
    with pytest.raises(LimitExceeded, match="5,000 steps"):
        evaluate(parse("sum(3**(40000 + i) for i in range(100))"), None, {})


def test_a_constant_is_worked_out_once_and_only_if_it_is_reached(monkeypatch):
    model, asked = Model(TWO), []
    monkeypatch.setattr(model, "least_win", lambda heap: asked.append(heap) or 3)
    run = evaluator(parse("n > 1 and n < least_win(10 * 10)"), model)
    assert (run({"n": 1}), asked) == (False, [])
    assert ([run({"n": n}) for n in (2, 3, 4)], asked) == ([True, False, False], [100])


def test_theorems_are_used_only_when_allowed_and_are_recorded():
    with pytest.raises(LimitExceeded, match="past the rules' reach"):
        Model(TWO, reach=50).wins(51, 1)
    with pytest.raises(LimitExceeded, match="past the rules' reach"):
        Model(read_written_rule("t % 4"), reach=50, theorems=True).wins(51, 1)
    model, played = Model(TWO, reach=50, theorems=True), oracle_for("2")
    assert (model.least_win(50), model.used_theorems) == (3, False)
    for heap in range(51, 70):
        for cap in range(6):
            assert model.wins(heap, cap) == played.wins(heap, cap)
            assert model.misere_wins(heap, cap) == played.misere_wins(heap, cap)
    assert model.used_theorems


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("name", [*FACTORS, *RULES, "0", "1", "2*t if t < 9 else 1"])
def test_least_wins_agree_with_the_reference_solver(name, misere):
    is_factor = name in FACTORS and name != "3"
    rule = Factor(Fraction(name)) if is_factor else read_written_rule(name)
    solver, table = take_away_solver(rule, misere=misere), LeastWins(rule, misere=misere)
    for heap in (7, 3, *range(60)):
        caps = [cap for cap in range(heap + 1) if solver.wins((heap, cap))]
        assert [cap for cap in range(heap + 1) if table.wins(heap, cap)] == caps
        assert table.least(heap) == min(caps, default=NO_TAKE)


def test_the_reference_model_means_the_same():
    fast, slow = Model(TWO), ReferenceModel(TWO)
    for heap in range(1, 40):
        assert slow.least_win(heap) == fast.least_win(heap)
        assert slow.least_misere_win(heap) == fast.least_misere_win(heap)
        assert slow.opener_wins(heap) == fast.opener_wins(heap)


def test_a_written_rule_is_arithmetic_in_t_and_never_negative():
    assert [read_written_rule("5 - t").reply(take) for take in (1, 5, 9)] == [4, 0, 0]
    for text in ("2 * n", "smallest(t)", "floor(factor * t)"):
        with pytest.raises(InvalidInput, match="only arithmetic and the take t"):
            read_written_rule(text)
    with pytest.raises(InvalidInput, match="no value at t = 3"):
        read_written_rule("t // (t - 3)").reply(3)
