"""The interpreter is what a claim means. Everything else that reads a tree must agree with it."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

import pytest
import z3
from expressions import FACTORS, RULES, Writer
from faults import planted

from fibnim.engines import demand
from fibnim.engines.exhaustive import tables
from fibnim.engines.exhaustive.cases import case_at, cases_from
from fibnim.engines.exhaustive.lookups import Lookups
from fibnim.engines.exhaustive.sweep import Sweep, plan_sweep
from fibnim.engines.specialise import specialise
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Factor
from fibnim.kernel.smt.encoding import script
from fibnim.language.functions import FUNCTIONS, Kind, Source
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement, statement_of
from fibnim.language.tree import Apply, Name, Number, Truth, apply, free_names, operations, walk
from fibnim.language.written_rule import read_written_rule

RULE = Factor(Fraction(2))
BOX = {"n": (-2, 14), "q": (-2, 4)}
CASES = list(cases_from(BOX, 0))


def drawn_rule(random):
    if random.random() < 0.25:
        return read_written_rule(random.choice(RULES))
    return Factor(Fraction(random.choice(FACTORS)))


def value_of(tree, model, case):
    try:
        return evaluate(tree, model, case)
    except Undefined:
        return None


def boxed(statement, ranges=BOX):
    return statement.with_ranges(ranges)


def both_ways(sweep, stride=1):
    """The compiled sweep's stops and the plain one's, resuming `stride` cases after each."""
    first = 0
    while first < sweep.plan.cases:
        plain = sweep._run_plain(first, sweep.plan.cases - first)
        yield sweep._run_compiled(first, sweep.plan.cases - first), plain
        first += plain.cases + stride


def test_specialising_keeps_values_and_clears_fractions():
    random, with_fractions = Random(1), 0
    for _ in range(400):
        model = Model(Factor(Fraction(random.choice(FACTORS))), reach=5000)
        tree = parse(Writer(random).truth(3))
        special = specialise(tree, model)
        assert not operations(special) & {"factor", "lag", "start", "floor"}
        with_fractions += "factor" in operations(tree)
        for case in random.sample(CASES, 4):
            try:
                expected = value_of(tree, model, case)
            except LimitExceeded:
                continue
            assert value_of(special, model, case) == expected, (tree, case)
    assert with_fractions > 100


def test_intervals_contain_every_value():
    random, compared = Random(2), 0
    for _ in range(500):
        model = Model(drawn_rule(random), reach=5000)
        writer = Writer(random, factor=model.rule.factor is not None)
        tree = specialise(parse(writer.integer(3), Kind.INTEGER), model)
        estimate = demand._Estimate(model.numerals, 2000)
        try:
            low, high = estimate.interval(tree, BOX, 1)
            values = [value_of(tree, model, case) for case in random.sample(CASES, 12)]
        except LimitExceeded:
            continue
        for value in values:
            if value is not None:
                compared += 1
                assert low <= value <= high, tree
                assert abs(value) < demand.MACHINE_RANGE or not estimate.demand.compiles
    assert compared > 3000


@pytest.mark.parametrize("op", ["+", "-", "*", "//", "%", "**", "min", "max", "xor"])
def test_intervals_of_each_operator_at_every_sign(op):
    tree, spans = apply(op, Name("x"), Name("y")), [(-5, -2), (-4, 3), (0, 0), (0, 4), (2, 5)]
    for left, right in product(spans, spans):
        low, high = demand._arithmetic(op, [left, right])
        values = [value_of(tree, None, case) for case in cases_from({"x": left, "y": right}, 0)]
        assert all(low <= value <= high for value in values if value is not None)


def test_the_compiled_sweep_stops_where_the_interpreter_does(monkeypatch):
    # The box is small, and it is slow to see how far each written rule goes without falling.
    monkeypatch.setattr("fibnim.engines.exhaustive.sweep.rules_reach", lambda rule, wanted: 2000)
    random, used = Random(3), set()
    for _ in range(110):
        rule = drawn_rule(random)
        writer = Writer(random, factor=rule.factor is not None)
        given = writer.truth(1) if random.random() < 0.3 else None
        # Remainders make each case's whole value count, and not only its sign.
        holds = f"({writer.integer(2)} % 3 == {writer.integer(2)} % 2) != {writer.truth(2)}"
        try:
            sweep = plan_sweep(boxed(read_statement(holds, given)), rule, 100)
        except LimitExceeded:
            continue
        if sweep.plan.demand.compiles:
            used |= operations(sweep.plan.holds)
            for compiled, plain in both_ways(sweep, stride=6):
                assert compiled == plain, (holds, given, rule)
    assert used >= {name for name in vars(Lookups) if name in FUNCTIONS} | {"reply", "sum", "**"}


@pytest.mark.parametrize(
    "holds",
    [
        "n * n * n * n // n // n == n * n",
        "n ** 4 % 1000003 % 2 == 0",
        "(n * n * n * -n) // 7 % 5 < 3",
        "sum(n * n * n * i for i in range(40000, 40003)) > 0",
    ],
)
def test_products_past_63_bits_are_exact_even_if_the_range_proof_is_wrong(holds):
    sweep = plan_sweep(boxed(read_statement(holds), {"n": (55_100, 55_120)}), RULE, 1)
    assert not sweep.plan.demand.compiles
    assert all(compiled == plain for compiled, plain in both_ways(sweep))


def test_every_function_has_a_compiled_form_or_is_deliberately_plain():
    public = {name: function for name, function in FUNCTIONS.items() if not function.helper}
    for name, function in public.items():
        call = name + (
            f"({', '.join('n' for _ in function.parameters)})" * bool(function.parameters)
        )
        sweep = plan_sweep(boxed(read_statement(f"({call} + n) % 3 < 1")), RULE, 1)
        assert sweep.plan.demand.compiles == (function.source is not Source.OTHER_GAME)
        if sweep.plan.demand.compiles:
            assert all(compiled == plain for compiled, plain in both_ways(sweep)), name


LOOKUPS = (
    "smallest(n)", "largest(n)", "terms(n)", "shift(n)", "is_digit(n)", "index(largest(n))",
    "(gap(n) if terms(n) > 1 else 0)", "is_tail(n - largest(n), n)", "is_tail(3, n)", "isqrt(n)",
)  # fmt: skip


@pytest.mark.parametrize("name", ["1", "2", "43/11", "40", "t + 1"])
def test_compiled_lookups_agree_with_the_numerals(name):
    rule = read_written_rule(name) if "t" in name else Factor(Fraction(name))
    model = Model(rule)
    digit = model.numerals.largest(2**61 - 50)
    starts = (1, digit - 20, digit + model.numerals.largest(2**30) - 20, 2**61 - 41)
    with planted(lambda patch: patch.setattr(tables, "SMALL_HEAPS", 4)):
        for call, start in product(LOOKUPS, starts):
            statement = read_statement(f"{call} + 0 == v")
            heaps = range(start, start + 40)
            values = [int(evaluate(parse(call), model, {"n": heap})) for heap in heaps]
            ranges = {"n": (heaps[0], heaps[-1]), "v": (0, 0)}
            sweep = plan_sweep(boxed(statement, ranges), rule, 1)
            assert sweep.plan.demand.compiles
            for heap, value in zip(heaps, values, strict=True):
                plan = replace(sweep.plan, ranges={"n": (heap, heap), "v": (value, value + 1)})
                found = NeverPlain(statement, rule, plan, sweep.means)._run_compiled(0, 2)
                assert found.stopped_at == {"n": heap, "v": value + 1}, call


class NeverPlain(Sweep):
    def _run_plain(self, first, count):
        raise AssertionError(f"compiled code gave up at {case_at(self.plan.ranges, first)}")


def solver_says(facts):
    solver = z3.Solver()
    solver.from_string(script("a test", [("", fact) for fact in facts]))
    return str(solver.check())


def facts_of(tree, model, case):
    """The case, and the true value of everything that the encoding leaves uninterpreted."""
    facts = [apply("==", Name(name), value) for name, value in case.items()]
    for node in walk(tree):
        if node == Apply("factor"):
            factor = model.rule.factor
            facts.append(apply("==", apply("*", node, factor.denominator), factor.numerator))
        elif is_uninterpreted(node) and (value := value_of(node, model, case)) is not None:
            facts.append(apply("==", node, Truth(value) if isinstance(value, bool) else value))
    return facts


def is_uninterpreted(node):
    if isinstance(node, Apply) and node.op == "**":
        return not isinstance(node.args[1], Number)
    return isinstance(node, Apply) and node.op in set(FUNCTIONS) - {"floor", "min", "max", "abs"}


def test_the_smt_encoding_forces_the_interpreters_value():
    random, compared = Random(4), 0
    for turn in range(350):
        model = Model(Factor(Fraction(random.choice(FACTORS))), reach=5000)
        writer = Writer(random, calls=turn % 3 == 0, loops=False)
        tree, case = parse(random.choice((writer.truth, writer.number))(3)), random.choice(CASES)
        try:
            value, facts = value_of(tree, model, case), facts_of(tree, model, case)
        except LimitExceeded:
            continue
        if value is None:
            continue
        if kind_of(tree) is Kind.TRUTH:
            same = apply("==", tree, Truth(value))
        else:
            same = apply("==", apply("*", tree, value.denominator), value.numerator)
        assert solver_says([*facts, apply("not", same)]) == "unsat", (tree, case)
        assert solver_says(facts) == "sat"
        compared += 1
    assert compared > 250


@pytest.mark.parametrize("op", ["//", "%"])
@pytest.mark.parametrize(("top", "bottom"), list(product((7, -7, 6, -6, 0), (2, -2, -3))))
def test_smt_division_is_pythons_at_every_sign(op, top, bottom):
    expected = top // bottom if op == "//" else top % bottom
    for text in (f"n {op} q", f"n {op} {bottom}"):
        facts = [parse(f"n == {top} and q == {bottom}"), parse(f"{text} != {expected}")]
        assert solver_says(facts) == "unsat"


def test_smt_names_cannot_be_mistaken_for_built_ins():
    statement = statement_of(parse("min(x, y) % mod < div + ite"))
    assert free_names(statement.holds) == ["x", "y", "mod", "div", "ite"]
    assert solver_says([statement.holds]) == solver_says([apply("not", statement.holds)]) == "sat"
