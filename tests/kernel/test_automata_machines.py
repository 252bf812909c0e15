"""Each atom's machine, against its meaning worked out from the greedy numerals."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from fibnim.games.caps import Factor
from fibnim.kernel.automata.automaton import explore
from fibnim.kernel.automata.costs import has_adder
from fibnim.kernel.automata.formula import Linear, NotFirstOrder
from fibnim.kernel.automata.growth import Growth, growth_of
from fibnim.kernel.automata.machines import machine_of
from fibnim.kernel.automata.numerals import NumeralSystem, numeral_system
from fibnim.kernel.automata.rule_numerals import first_digits_and_lag, rule_numeration
from fibnim.language.written_rule import read_written_rule
from fibnim.numerals.numeration import Numeration, read_numeration
from fibnim.numerals.system import Numerals

FACTORS = [Factor(Fraction(text)) for text in ("1", "2", "5/2", "3", "7/2", "43/11", "8")]
WRITTEN = ["t + 1", "t + 5", "2*t - 1", "2*t + 1", "3*t - 2", "(t*5 + 3) // 2", "-(1 - 4*t)"]
RULES = FACTORS + [read_written_rule(text) for text in WRITTEN]
OSTROWSKI = [
    "zeckendorf",
    "pell",
    "1,3:2,1",
    "1,2,7:2,1",
    "1,3,4,11:0,4,0,-1",
    "1,4,5,9,41,50:0,0,10,0,0,1",
]
OTHERS = ["base:3", "base:16", "tribonacci", "1,3:3,-1", "1,2,4:2,-1,1", "1,2:0,6", "1,5:1,1"]
NO_ADDER = ["1,2,4:2,0,-1", "1,2:2,-1", "1,3,9:4,-4,2"]
NUMERATIONS = [*map(rule_numeration, RULES), *map(read_numeration, OSTROWSKI + OTHERS + NO_ADDER)]
every_numeration = pytest.mark.parametrize(
    "numeration", dict.fromkeys(NUMERATIONS), ids=lambda each: each.spec
)


def answer(machine, word):
    state = machine.start
    for letter in word:
        if isinstance(state := machine.step(state, letter), bool):
            return state
    return machine.accepts(state)


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_a_rules_place_values_are_its_digits(rule):
    assert list(map(rule_numeration(rule).place, range(150))) == Numerals(rule).first(150)


def test_the_recurrence_of_each_small_affine_rule_is_its_last():
    """Some keep one lag for a long while, and then change it."""
    for p, q, c in product(range(1, 12), (1, 2, 3), (-3, -1, 0, 1, 2, 7, 30)):
        if q <= min(p, p + c):
            rule = read_written_rule(f"({p}*t + {c}) // {q}")
            (first, lag), numerals = first_digits_and_lag(rule), Numerals(rule)
            lags = [k + 1 - numerals.source(k) for k in range(200)]
            changes = [k for k in range(1, 200) if lags[k] != lags[k - 1]]
            assert (lag, len(first)) == (lags[-1], max(changes, default=0) + 1)


@pytest.mark.parametrize(
    "text", ["t*t", "t - 1", "t + t*t", "(t + 9) // 2", "7", "(-3*t) // -1", "t // 0", "1000*t"]
)
def test_a_rule_with_no_known_recurrence_is_refused(text):
    with pytest.raises(NotFirstOrder):
        rule_numeration(read_written_rule(text))


def test_a_shortest_recurrence_with_no_bound_gives_way_to_the_greedy_one():
    numeration = rule_numeration(Factor(Fraction(139, 7)))
    assert min(numeration.recurrence) < 0
    assert growth_of(numeration).coefficients == (1, *[0] * 57, 1)


@every_numeration
def test_a_sequence_that_is_said_to_stay_above_a_bound_does(numeration):
    random, growth, said = Random(0), growth_of(numeration), 0
    for phase, terms in enumerate(growth.phases(numeration.place)):
        for step in range(1, 30):
            terms = growth.advanced(terms)
            assert terms[0] == numeration.place(phase + step * growth.period)
    for _ in range(200):
        terms, bound = sorted(random.choices(range(-1, 9), k=growth.length)), random.randrange(3)
        terms[-1] -= random.choice((0, 0, 1, 6))
        if growth.stays_above(terms, bound):
            said += 1
            for _ in range(30):
                assert terms[0] >= bound
                terms = growth.advanced(terms)
    assert said or growth.length > 20


def test_with_a_negative_coefficient_a_sequence_must_rise():
    bisected = Growth(1, (3, -1), 2)
    assert bisected.stays_above((1, 1), 1)
    assert not bisected.stays_above((8, 3))
    assert Growth(1, (1, 1), 2).stays_above((8, 3), 3)


@every_numeration
def test_the_valid_numerals_are_the_greedy_ones(numeration):
    system, random, seen = numeral_system(numeration), Random(0), set()
    for _ in range(500):
        word = [0] * random.randrange(len(numeration.first) + 14)
        for place in random.sample(range(len(word)), min(len(word), random.choice((1, 2, 3, 5)))):
            word[place] = random.choice((1, random.randrange(system.radix), system.radix - 1))
        figures = numeration.figures(numeration.value(word))
        greedy = word == [0] * (len(word) - len(figures)) + figures
        assert system.valid.accepts(word) == greedy, word
        seen.add(greedy)
    assert len(seen) == 2 or numeration.base
    assert system.word([]) == system.word([0]) == []
    assert system.values(system.word([59, 3]), 2) == [59, 3]


@pytest.mark.parametrize(
    ("spec", "reason"),
    [("1,4:4,-4", "cannot bound a sum"), ("1,2,4,9,15:3,-2", "no automaton was found that reads")],
)
def test_numerals_that_no_automaton_reads_are_refused(spec, reason):
    with pytest.raises(NotFirstOrder, match=reason):
        NumeralSystem(read_numeration(spec))


def test_a_figure_that_the_first_places_do_not_show_is_noticed(monkeypatch):
    monkeypatch.setattr(Numeration, "largest_figure", 1)
    NumeralSystem(read_numeration("zeckendorf"))
    with pytest.raises(NotFirstOrder, match="do not go on as they begin"):
        NumeralSystem(read_numeration("pell"))


def test_only_a_pisot_root_is_taken_to_have_an_adder():
    assert all(has_adder(read_numeration(spec)) for spec in OSTROWSKI + OTHERS)
    assert not any(has_adder(read_numeration(spec)) for spec in NO_ADDER)
    assert [has_adder(rule_numeration(each)) for each in FACTORS] == [True] * 4 + [False] * 3


def measured(system, kind, n):
    numerals = system.numeration.numerals
    indices = numerals.indices(n)
    if kind == "numerator":
        return sum(numerators(system.numeration, 40)[k] for k in indices)
    return {"value": n, "shift": numerals.shift(n), "terms": len(indices), "index": sum(indices)}[
        kind
    ]


def numerators(numeration, count):
    found, places = [1, 0], [0, *numeration.numerals.first(count)]
    for k in range(count - 1):
        found.append((places[k + 2] - places[k]) // places[k + 1] * found[-1] + found[-2])
    return found[1:]


@every_numeration
@pytest.mark.parametrize("kinds", [("value", "shift"), ("index", "terms")])
def test_linear_atoms(numeration, kinds):
    random, system = Random(1), numeral_system(numeration)
    kinds += ("numerator",) * (system.slope is not None and "value" in kinds)
    for _ in range(25):
        pairs = random.sample(list(product(kinds, "ab")), random.choice((1, 2, 2, 3)))
        terms = tuple((kind, track, random.choice((-3, -1, -1, 1, 1, 2))) for kind, track in pairs)

        def drawn(terms=terms):
            case = {}
            for kind, track, _ in sorted(terms, reverse=True):
                place = numeration.place(random.randrange(8))
                near = random.choice((random.randrange(6), random.randrange(70), place - 1))
                case[track] = place if kind == "index" else case.get(track, near)
            return case, sum(times * measured(system, k, case[t]) for k, t, times in terms)

        for _ in range(8):
            (case, total), op = drawn(), random.choice(("==", "<=", "<=", "%"))
            constant = random.choice((total, total, total - 1, total + 1, 0, drawn()[1]))
            atom = Linear(terms, op, constant, 3 * (op == "%"))
            word = [0] * random.randrange(2) + system.word([case[t] for t in atom.tracks])
            meant = {"==": total == constant, "<=": total <= constant}.get(
                op, (total - constant) % 3 == 0
            )
            assert answer(machine_of(atom, system), word) == meant, (atom, case)


@pytest.mark.parametrize(("spec", "kind"), [("1,5:1,1", "shift"), ("pell", "numerator")])
@pytest.mark.parametrize("times", [9, -9])
def test_a_sum_is_not_settled_while_an_excess_can_bring_it_back(spec, kind, times):
    system = numeral_system(read_numeration(spec))
    for n in range(40):
        atom = Linear(((kind, "a", times),), "==", times * measured(system, kind, n))
        assert answer(machine_of(atom, system), [0, *system.word([n])])


@every_numeration
def test_no_numeral_counts_for_more_than_its_ceiling(numeration):
    system = numeral_system(numeration)
    period = system.growth.period
    for kind in ["value", "shift", *["numerator"] * (system.slope is not None)]:
        ceilings, excess, excesses = (
            list(system.weights(kind).ceiling),
            system.weights(kind).excess,
            [],
        )
        for m in range(len(numeration.first) + 4):
            below = range(max(numeration.place(m) - 60, 0), numeration.place(m))
            excesses += [measured(system, kind, n) + 1 - ceilings[m % period][0] for n in below]
            ceilings[m % period] = system.growth.advanced(ceilings[m % period])
        assert max(excesses) <= excess
        # With no adder, only the least bound keeps a shift's automaton finite.
        assert max(excesses) == excess or numeration not in NUMERATIONS[: len(RULES)]


@pytest.mark.parametrize("spec", OSTROWSKI)
def test_an_ostrowski_numeration_gives_its_root_exactly(spec):
    numeration = read_numeration(spec)
    slope = numeral_system(numeration).slope
    rational, times = slope.root_of(9 * slope.square)
    near = rational + times * Fraction(numerators(numeration, 60)[-1], numeration.place(59))
    assert near > 0
    assert abs(near * near - 9 * slope.square) < Fraction(1, 10**15)
    assert slope.root_of(7 * slope.square) is None


@pytest.mark.parametrize("spec", [*OTHERS[:-1], "1,2,3,7:2,1", "1,2,5,13:3,-1", "1,3,4,11:0,4,0,1"])
def test_other_numerations_have_no_slope(spec):
    system = numeral_system(read_numeration(spec))
    assert system.slope is None
    with pytest.raises(NotFirstOrder, match="no slope"):
        system.weights("numerator")


@pytest.mark.parametrize("spec", ["binary", "base:3"])
@pytest.mark.parametrize("least", [0, 1, 2, 3, 5])
def test_gaps(spec, least):
    system = numeral_system(read_numeration(spec))
    machine = machine_of(Linear((("gap", "a", -1),), "<=", -least), system)
    for n in range(250):
        meant = min(system.numeration.numerals.gaps(n), default=least) >= least
        assert answer(machine, system.word([n])) == meant


@pytest.mark.parametrize("kind", ["value", "terms", "index"])
@pytest.mark.parametrize("times", [1, -1])
@pytest.mark.parametrize("op", ["==", "<="])
def test_a_comparison_with_a_constant_has_few_states(kind, times, op):
    atom = Linear(((kind, "a", times),), op, 3 * times)
    machine = machine_of(atom, numeral_system(read_numeration("zeckendorf")))

    def moves(state):
        return [] if isinstance(state, bool) else [(b, machine.step(state, b)) for b in (0, 1)]

    assert explore(2, 1, machine.start, moves, bool, 500).states < 20
