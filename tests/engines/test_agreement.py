"""The interpreter is what a claim means. Everything else that reads a tree must agree with it."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

import pytest
import z3
from expressions import DEFINITIONS, FACTORS, RULES, Writer
from faults import planted

from fibnim.api.inputs import read_theory
from fibnim.engines import estimate
from fibnim.engines.compiler import arrays
from fibnim.engines.compiler.boxes import cases_from, size_of
from fibnim.engines.compiler.tabulate import Tabulator
from fibnim.engines.exhaustive import scanner
from fibnim.engines.exhaustive.planning import plan_sweep
from fibnim.engines.exhaustive.scanner import Scanner
from fibnim.engines.intervals import bounds
from fibnim.engines.plan import Reach
from fibnim.engines.specialise import specialise
from fibnim.engines.steps import Budget
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Factor
from fibnim.kernel.smt.encoding import script
from fibnim.language.definedness import defined
from fibnim.language.functions import FUNCTIONS, Kind, Source, declared
from fibnim.language.interpreter import evaluate, evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement, statement_of
from fibnim.language.tree import Apply, Name, Number, Truth, apply, free_names, operations, walk
from fibnim.language.written_rule import read_written_rule

RULE = Factor(Fraction(2))
BOX = {"n": (-2, 14), "q": (-2, 4)}
CASES = list(cases_from(BOX, 0))
THEORY = read_theory(DEFINITIONS, None)
# Their digits end, or they fall, or they are no factor.
ODD_RULES = ("3", "min(2*t, 5)", "max(6 - t, 1)", "t % 4", "t - 1", "2*t + 1")


@pytest.fixture(autouse=True)
def compiled_from_the_first_case(monkeypatch):
    monkeypatch.setattr(scanner, "HEAD_START", 0)


def drawn_rule(random):
    if random.random() < 0.25:
        return read_written_rule(random.choice(RULES))
    return Factor(Fraction(random.choice(FACTORS)))


def value_of(tree, model, case):
    try:
        return evaluator(tree, model, steps=3000)(case)
    except Undefined:
        return None


def both_ways(statement, rule=RULE, box=BOX, stride=1):
    """The compiled sweep's stops and the plain one's, resuming `stride` cases after each."""
    statement, reach = statement.with_ranges(box), Reach(2000, 2000)
    box = {name: box[name] for name in statement.names}
    scanners = [
        Scanner(statement, reach.model(rule), reach, Budget(10**10), compiling=compiling)
        for compiling in (True, False)
    ]
    first = 0
    while first < size_of(box):
        compiled, plain = (each.scan(box, first, size_of(box) - first) for each in scanners)
        if plain.limit or scanners[1].unsettled:
            # Compiled code may finish what the interpreter cannot.
            return
        yield compiled, plain
        first += plain.cases + stride


def test_specialising_keeps_values_and_clears_fractions():
    random, with_fractions = Random(1), 0
    for _ in range(400):
        model = Model(Factor(Fraction(random.choice(FACTORS))), reach=5000)
        tree = parse(Writer(random, newer=random.random() < 0.3).truth(3), theory=THEORY)
        special = specialise(tree, model)
        assert not operations(special) & {"factor", "lag", "start", "floor"}
        with_fractions += "factor" in operations(tree)
        for case in random.sample(CASES, 4):
            try:
                expected, found = value_of(tree, model, case), value_of(special, model, case)
            except LimitExceeded:
                continue
            assert found == expected, (tree, case)
    assert with_fractions > 100


def test_intervals_contain_every_value():
    random, compared = Random(2), 0
    for _ in range(500):
        model = Model(drawn_rule(random), reach=5000)
        writer = Writer(random, factor=model.rule.factor is not None, newer=random.random() < 0.5)
        tree = specialise(parse(writer.integer(3), Kind.INTEGER, theory=THEORY), model)
        if not estimate.can_estimate(tree):
            continue
        estimator = estimate._Estimator(model.numerals, 2000)
        try:
            low, high = estimator.interval(tree, BOX, 1)
            values = [value_of(tree, model, case) for case in random.sample(CASES, 12)]
        except LimitExceeded:
            continue
        for value in values:
            if value is not None:
                compared += 1
                assert low <= value <= high, tree
                assert abs(value) < estimate.MACHINE_RANGE or not estimator.work.compiles
    assert compared > 2300


@pytest.mark.parametrize(
    "text",
    [
        *(f"x {op} y" for op in "+ - * // % ** ^ & | << >> == != < <= > >=".split()),  # noqa: SIM905
        *(f"{op}(x, y)" for op in ("min", "max", "gcd")),
        *(f"{op}(x + y)" for op in ("abs", "isqrt", "fib", "floor_phi")),
        "x % 7 if x < y else -y", "x > 0 and not y > 2 or y == 0",
    ],
)  # fmt: skip
def test_intervals_of_each_operator_at_every_sign(text):
    tree, spans = (
        parse(text.replace("x ^ y", "xor(x, y)")),
        [(-5, -2), (-4, 3), (0, 0), (0, 4), (2, 5)],
    )
    for left, right in product(spans, spans):
        low, high = bounds(tree, box := {"x": left, "y": right})
        values = [value_of(tree, None, case) for case in cases_from(box, 0)]
        assert all(low <= value <= high for value in values if value is not None), box


@pytest.mark.parametrize("newer", [False, True])
def test_the_compiled_sweep_stops_where_the_interpreter_does(newer):
    random, stops = Random(3), 0
    for _ in range(25):
        rule = drawn_rule(random)
        writer = Writer(random, factor=rule.factor is not None, newer=newer)
        given = writer.truth(1) if random.random() < 0.3 else None
        # Remainders make each case's whole value count, and not only its sign.
        holds = f"({writer.integer(2)} % 3 == {writer.integer(1)} % 2) != {writer.truth(2)}"
        for compiled, plain in both_ways(
            read_statement(holds, given, theory=THEORY), rule, stride=6
        ):
            assert compiled == plain, (holds, given, rule)
            stops += 1
    assert stops > 200


@pytest.mark.parametrize(
    "holds",
    [
        "(smallest(n) + q + s) % 7 > 0",
        "q < 0 or (gap(n + s) + q) % 5 > 0",
        "is_digit(n) == wins(s, q + 1) or (terms(n) + q) % 3 > 0",
        "terms(s) + q != 4 and all(terms(s) + q < 5 + terms(n) for s in range(n))",
    ],
)
def test_a_lookup_that_the_last_variable_leaves_alone_is_remembered_no_further(holds):
    box = {"n": (-1, 14), "s": (0, 5), "q": (-2, 4)}
    statement = read_statement(holds)
    by_box = sorted(statement.variables, key=lambda variable: list(box).index(variable.name))
    scans = list(both_ways(replace(statement, variables=tuple(by_box)), box=box, stride=2))
    assert len(scans) > 10
    assert [compiled for compiled, _ in scans] == [plain for _, plain in scans]


@pytest.mark.parametrize(
    "factor", ["1", "2", "43/11", "1000003/1000", "2147483647/2147483646", "2147483649/7"]
)
def test_a_compiled_reply_is_exact_where_it_changes_to_division(factor):
    rule = Factor(factor := Fraction(factor))
    tabulator = Tabulator(parse("reply(n)"), ["n"], rule)
    for middle in (0, 2**32 // factor.denominator, 2**31 // factor, 2**61 // factor.numerator):
        takes = range(max(middle - 1500, 1), middle + 1500)
        values, known = tabulator.values({"n": (takes[0], takes[-1])})
        assert known.all()
        assert values.tolist() == list(map(rule.reply, takes))


def test_a_premise_that_narrows_the_loops_passes_over_nothing():
    random, box, met = Random(5), {"n": (-1, 7), "q": (-2, 6), "s": (0, 5)}, 0
    terms = ("n", "q", "s", "2*q", "n - s", "n - q", "q + s - 3", "3*s - n", "4", "0")
    forms = ("{} < {}", "{} <= {}", "not {} > {}", "{} == {}", "wins({}, {})", "{} // {} < 2")
    forms += ("smallest({}) > {}", "all(terms({} - i) > 0 for i in range({}))")
    for _ in range(25):
        parts = [
            random.choice(forms).format(*(f"({t})" for t in random.sample(terms, 2))) for _ in "abc"
        ]
        statement = read_statement("(n + 2*q + 3*s) % 11 != 7", " and ".join(parts))
        for compiled, plain in both_ways(statement, drawn_rule(random), box, stride=5):
            assert compiled == plain, parts
            met += plain.met
    assert met > 200


def test_the_interpreter_defined_and_compiled_code_agree_on_what_is_undefined():
    random, undefined = Random(6), 0
    for _ in range(40):
        rule = random.choice((RULE, read_written_rule(random.choice(ODD_RULES))))
        writer = Writer(random, factor=False, large=False, newer=random.random() < 0.5)
        tree = parse(random.choice((writer.truth, writer.integer))(2), theory=THEORY)
        model = Model(rule, reach=2000)
        values, known = Tabulator(tree, list(BOX), rule, reach=2000).values(BOX)
        for place, case in random.sample(list(enumerate(CASES)), 40):
            try:
                value, has_value = value_of(tree, model, case), value_of(defined(tree), model, case)
            except LimitExceeded:
                continue
            undefined += value is None
            assert not known[place] or values[place] == value, (tree, rule, case)
            if rule.regular or value is not None:
                assert has_value == (value is not None), (tree, rule, case)
    assert undefined > 150


@pytest.mark.parametrize("text", ["3", "min(2*t, 5)"])
def test_no_compiled_function_has_a_value_where_the_digits_have_ended(text):
    rule, box = read_written_rule(text), {"n": (-1, 20), "q": (-1, 20)}
    for name, function in FUNCTIONS.items():
        if function.source is Source.NUMERALS and not function.helper:
            tree = apply(name, *map(Name, list(box)[: len(function.parameters)]))
            values, known = Tabulator(tree, list(box), rule).values(box)
            found = [value if ok else None for value, ok in zip(values, known, strict=True)]
            assert found == [value_of(tree, Model(rule), case) for case in cases_from(box, 0)], name


@pytest.mark.parametrize(
    "holds",
    [
        "n * n * n * n // n // n == n * n",
        "n ** 4 % 1000003 % 2 == 0",
        "(n * n * n * -n) // 7 % 5 < 3",
        "sum(n * n * n * i for i in range(40000, 40003)) > 0",
    ],
)
def test_products_past_63_bits_are_exact(holds):
    found = list(both_ways(read_statement(holds), box={"n": (55_100, 55_120)}))
    assert found
    assert all(compiled == plain for compiled, plain in found)


@pytest.mark.parametrize(
    "text",
    [
        "fib(n) > 2**62 + q", "2**62 + q >= 3**n", "n == 2**n", "isqrt((n * 2**24 + 7)**2 + q)",
        "floor_phi(q * n * 10**6)", "gcd(n * q, 6)", "(-n << 55) >> (n + q + 2)", "abs(q) & n | q",
    ],
)  # fmt: skip
def test_arithmetic_is_compiled_exactly_at_the_ends_of_a_word(text):
    tree, box = parse(text), {"n": (0, 120), "q": (-1, 1)}
    values, known = Tabulator(tree, list(box), RULE).values(box)
    assert known.all()
    assert values.tolist() == [evaluate(tree, None, case) for case in cases_from(box, 0)]


def test_a_function_with_no_compiled_form_is_interpreted():
    toy = declared("popcount(x)", lambda _, x: x.bit_count(), "x >= 0")
    statement = read_statement("popcount(n) < 17", theory=THEORY.including(toy))
    sweep = plan_sweep(statement, RULE, 200_000)
    found = sweep.evidence([sweep.run(unit) for unit in range(sweep.units)])
    assert found.counterexample.witness == {"n": 2**17 - 1}


LOOKUPS = (
    "smallest(n)", "largest(n)", "terms(n)", "shift(n)", "is_digit(n)", "index(largest(n))",
    "(gap(n) if terms(n) > 1 else 0)", "is_tail(n - largest(n), n)", "is_tail(3, n)", "isqrt(n)",
    "term(n, terms(n) // 2)", "has_term(n, smallest(n))", "has_term(n, 2)", "has_term(n, 4)",
)  # fmt: skip


@pytest.mark.parametrize("name", ["1", "2", "43/11", "40", "t + 1"])
def test_compiled_lookups_agree_with_the_numerals(name):
    rule = read_written_rule(name) if "t" in name else Factor(Fraction(name))
    model = Model(rule)
    digit = model.numerals.largest(2**61 - 50)
    starts = (1, digit - 20, digit + model.numerals.largest(2**30) - 20, 2**61 - 41)
    with planted(lambda patch: patch.setattr(arrays, "SMALL_HEAPS", 4)):
        for tree in map(parse, LOOKUPS):
            tabulator = Tabulator(tree, ["n"], rule)
            for box in ({"n": (start, start + 39)} for start in starts):
                expected = [evaluate(tree, model, case) for case in cases_from(box, 0)]
                assert tabulator.values(box)[0].tolist() == expected, tree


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
        text, case = random.choice((writer.truth, writer.number))(3), random.choice(CASES)
        if "nim_wins" in text or "wythoff_wins" in text:
            continue
        tree = parse(text)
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
