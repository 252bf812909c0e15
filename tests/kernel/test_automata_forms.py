"""The first-order form of each row of forms.txt has the interpreter's meaning."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
from induction_proofs import theory_of

from fibnim.api.inputs import read_rule
from fibnim.engines.learning.guessing import Learner
from fibnim.errors import Undefined
from fibnim.kernel.automata import arithmetic, forms, lowering
from fibnim.kernel.automata.automaton import empty, from_rows
from fibnim.kernel.automata.forms import Irregular, OtherNumerals
from fibnim.kernel.automata.formula import (
    FALSE,
    TRUE,
    Block,
    Fixed,
    Linear,
    NotFirstOrder,
    bounds,
    exists,
    negation,
)
from fibnim.kernel.automata.lowering import MISERE_SHIFT, PAIR_RULE, Lowering
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.kernel.automata.unknowns import Missing
from fibnim.kernel.theorem import Goal
from fibnim.language.expressions import read_expression
from fibnim.language.functions import declared
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.tree import Call, Kind, Name, free_names
from fibnim.language.written_rule import WrittenRule
from fibnim.numerals.numeration import read_numeration

THEORY = theory_of(
    "half(n) = n // 2",
    "near(a, b) = any(a + i == b for i in range(3))",
    "big(n) = sum(n + i for i in range(2))",
    "inside(a, b) = a // 2 < b and b // 3 < 2",
    "once(n) = 1 if any(t > n for t in count()) else 0",
    "odd(n) = n > 0 and not odd(n - 1)",
    "same(a, b) = a == b if min(a, b) == 0 else same(a - 1, b - 1)",
    "par(n) = 0 if n == 0 else 1 - par(n - 1)",
    "fifth(n) = 0 if n == 0 else (fifth(n - 1) + 1) % 5",
    "G(n) = 0 if n == 0 else n - G(G(n - 1))",
    "mex(n) = min(v for v in count() if all(mex(n - t) != v for t in range(1, 3) if t <= n))",
)


def rule_of(text):
    return WrittenRule(parse(text), proved_regular=True) if "t" in text else read_rule(text, None)


def lemma(text, **ranges):
    return SimpleNamespace(goal=Goal("lemma", read_statement(text, None, ranges), None))


LEMMAS = {"pair-rule": lemma(PAIR_RULE), "misere-shift": lemma(MISERE_SHIFT)}
prover_for, model_for = cache(Learner), cache(Model)


@dataclass(frozen=True)
class Row:
    setting: str
    text: str

    @property
    def rule(self):
        return rule_of(self.setting.split()[0].partition("@")[0])

    @property
    def named_numeration(self):
        other = self.setting.split()[0].partition("@")[2]
        return read_numeration(other) if other not in ("", "1", "2") else None

    @property
    def numeration(self):
        factor = self.setting.split()[0].split("@")[-1]
        return self.named_numeration or rule_numeration(rule_of(factor))

    @property
    def tree(self):
        return read_expression(self.text, Kind.TRUTH, THEORY.in_numeration(self.named_numeration))

    @property
    def strides(self):
        pairs = (word.split("=") for word in self.setting.split() if "=" in word)
        return {name: int(stride) for name, stride in pairs}

    def lowering(self, known):
        lemmas = [LEMMAS[word] for word in self.setting.split() if word in LEMMAS]
        return Lowering(self.rule, self.numeration, known, self.strides, lemmas)

    def formula(self):
        prover = prover_for(self.rule, self.numeration)
        while True:
            try:
                return self.lowering(prover.known).formula(self.tree)
            except Missing as missing:
                prover.learn(missing.unknown)


LINES = Path(__file__).with_name("forms.txt").read_text().splitlines()


@pytest.mark.parametrize("line", [line for line in LINES if line and line[0] != "#"])
def test_a_form_has_the_interpreters_meaning(line):
    row = Row(*map(str.strip, line.split(";")))
    prover, tree, strides = prover_for(row.rule, row.numeration), row.tree, row.strides
    names, place = free_names(tree), row.numeration.place
    automata = [prover.decide(bound, names)[0] for bound in bounds(row.formula())]
    run, met = evaluator(tree, model_for(row.rule)), 0
    for values in product(range([1, 70, 14, 6][len(names)]), repeat=len(names)):
        case = dict(zip(names, values, strict=True))
        held = [place(strides[n] * v) if strides.get(n) else v for n, v in case.items()]
        surely, possibly = (automata[end].accepts(prover.system.word(held)) for end in (0, -1))
        with suppress(Undefined):
            assert surely <= run(case) <= possibly, case
            met += 1
    assert met


_UNROLLED = [{"a": -1}, {"b": -1}]


def lowered(setting, text):
    return Row(setting, text).formula()


@pytest.mark.parametrize(
    ("setting", "text", "reason", "choices"),
    [
        ("1", "a * b == 6", r"^a \* b is not linear", _UNROLLED),
        ("1 a=0 b=0", "a * b == 6", "not linear", []),
        ("1", "any(a * i == 6 for i in range(9))", "not linear", [{"a": -1}, {"i": -1}]),
        ("1 b=0", "(a // 2) * b == 6", "not linear", [{"a": -1}]),
        ("1 b=0", "(a % 257) * b == 6", "not linear", [{"a": -1}]),
        ("1 b=0", "abs(a - 3) * b == 6", "not linear", [{"a": -1}]),
        ("1 b=0", "max(a, 3) * b == 6", "not linear", [{"a": -1}]),
        *(
            ("1 a=0 b=0", f"a {op} b == 6", "not linear", [])
            for op in ("//", "%", "**", ">>", "<<")
        ),
        *(
            ("1 a=0", f"a {op} == 6", "not linear", [])
            for op in ("<< 65", ">> 65", ">> -65", "** 2")
        ),
        *(("1 k=1", f"({base})**k == 4", "not linear", []) for base in (-2, 0, 1, 17, 18)),
        ("1", "17**k == 4", "not linear", [{"k": -1}]),
        ("1 a=0 b=0", "gcd(a, b) == 2", "not linear", []),
        ("1", "gcd(a, 100001) == 1", "constant past 100,000", []),
        ("2 a=0 b=0", "isqrt(b*a*a) == 2", "not linear", []),
        ("2 a=0", "isqrt(-5*a*a) == 0", "not linear", []),
        ("2 a=0", "isqrt(a) // 2 == 2", "not linear", []),
        ("1 a=0 b=0", "5*a*b >= 0", "not linear", []),
        ("1 a=0", "5*a*a >= 1", "not linear", []),
        ("2", "digit(2*k) == 5", "heap as an index", [{"k": 2}, {"k": -1}]),
        ("2 k=0", "digit(k) == 5", "heap as an index", []),
        ("2", "is_digit(terms(a))", "as a heap", []),
        ("2", "terms(a) == b", "not a regular", [{"b": 1}, {"b": -1}]),
        ("2 b=0", "terms(a) <= b", "not a regular", []),
        ("2 k=1 a=0", "k == a", "not a regular", []),
        ("2 k=1 j=1 a=0", "k + j <= a", "not a regular", []),
        ("2 k=1", "k <= a", "not a regular", [{"a": 1}, {"a": -1}, {"a": 0}]),
        (
            "2 k=1",
            "k <= 2*a + b",
            "not a regular",
            [{"a": 2, "b": 1}, *_UNROLLED, {"a": 0, "b": 0}],
        ),
        ("2 k=1", "k + terms(a) <= b", "not a regular", [{"b": 1}, {"b": -1}]),
        ("2", "gap(a) <= b", "not a regular", [{"b": -1}]),
        ("2", "(terms(a) + b) % 2 == 0", "remainder", [{"a": 1, "b": 1}, {"a": -1}, {"b": -1}]),
        ("2", "terms(a) % 65 == 0", "more than 64", []),
        ("1", "grundy(a, b) == 65", "past 64", []),
        ("1", "a <= 2**4000", "over 4,000 bits", []),
        ("1", "any(a < 2**i for i in range(99999, 100000))", "as an index", [{"i": 1}, {"i": -1}]),
        ("1 i=-1", "any(a < 2**i for i in range(99999, 100000))", "too large a constant", []),
        ("1", "sum(a for i in range(65)) == 8", "may pass 7", []),
        ("1", "sum(i - 1 for i in range(a)) == 0", "may be negative", []),
        ("1 i=-1", "any(i == a for i in count())", "at most 64 steps", []),
    ],
)
def test_what_is_not_regular_is_refused_with_other_ways_to_hold_it(setting, text, reason, choices):
    with pytest.raises(Irregular, match=reason) as refusal:
        lowered(setting, text)
    assert refusal.value.choices == choices


@pytest.mark.parametrize(
    "text",
    [
        "terms(a) % 64 == 0",
        "gcd(a, 100000) == 1",
        "gap(a) == 65",
        "a < 2**4000",
        "sum(a for i in range(64)) == 0",
        "a << 64 == a >> 64",
        "a >> -64 == 0",
    ],
)
def test_what_is_just_within_a_limit_is_lowered(text):
    assert lowered("1", text).tracks


@pytest.mark.parametrize(
    ("setting", "text", "wanted"),
    [
        ("2", "a & b == 1", "binary"),
        ("2 k=1", "2**k == a", "binary"),
        ("1 k=2", "9**k == a", "base:3"),
        ("1 k=1", "fib(k) == a", "zeckendorf"),
        ("3", "floor_phi(a) == 3", "zeckendorf"),
        ("t+1", "a | 3 == 1", "binary"),
        ("2*t+1 k=1", "fib(k) == a", "zeckendorf"),
        ("2@1", "floor(half(terms(a))) == 1", "zeckendorf"),
        ("2@1", 'matches(a, "1")', "zeckendorf"),
        ("2", "isqrt(18*a*a) == b", "pell"),
        ("2@1,3:3,-1", "isqrt(5*a*a) == b", "zeckendorf"),
    ],
)
def test_what_is_regular_only_in_other_numerals_names_them(setting, text, wanted):
    row = Row(setting, text)
    with pytest.raises(OtherNumerals) as refusal:
        prover_for(row.rule, row.numeration).automaton(row.tree, free_names(row.tree))
    assert refusal.value.wanted[0].spec == wanted


@pytest.mark.parametrize(
    ("module", "limit", "enough", "text"),
    [
        (forms, "AUTOMATON_CASES", 6, "a % 2 + a % 3 == 1"),
        (arithmetic, "AUTOMATON_NAMES", 2, "a // 2 == a // 3"),
        (lowering, "AUTOMATON_PARTS", 5, "a + 1 == b"),
    ],
)
def test_a_form_that_would_fill_the_memory_is_refused(monkeypatch, module, limit, enough, text):
    monkeypatch.setattr(module, limit, enough)
    lowered("1", text)
    monkeypatch.setattr(module, limit, enough - 1)
    with pytest.raises(NotFirstOrder):
        lowered("1", text)


def test_a_rule_that_may_have_no_reply_has_no_form():
    def form(text, regular):
        rule = WrittenRule(parse(text), regular)
        return Lowering(rule, rule_numeration(rule_of("1")), {}).formula(parse("reply(a) == b"))

    partial = "t + (1 // 0 if t == 0 else 0)"
    assert form("t - 3", False).tracks == form(partial, True).tracks == ("a", "b")
    with pytest.raises(Irregular, match="may have no value"):
        form(partial, False)


@pytest.mark.parametrize(
    ("rules", "lemmas", "text"),
    [
        ("3", [], "wins(a, b)"),
        ("3", [LEMMAS["misere-shift"]], "wins(a, b)"),
        ("3", [LEMMAS["pair-rule"]], "misere_wins(a, b)"),
        ("3", [lemma(PAIR_RULE, heap=(1, 99))], "wins(a, b)"),
        ("3", [lemma(PAIR_RULE, cap=(2, None))], "wins(a, b)"),
        ("3@2", [LEMMAS["pair-rule"]], "wins(a, b)"),
    ],
)
def test_winners_need_a_guess_or_their_whole_lemma_in_their_own_numerals(rules, lemmas, text):
    row = Row(rules, text)
    with pytest.raises(Missing, match=r"^no automaton has been proved for"):
        Lowering(row.rule, row.numeration, {}, None, lemmas).formula(row.tree)


def test_a_track_holds_its_name_less_its_low():
    shifted = Row("1", "").lowering({}).formula(parse("a == b"), lows={"a": -3})
    assert shifted == Linear((("value", "a", 1), ("value", "b", -1)), "==", 3)


@pytest.mark.parametrize(
    ("automaton", "arguments"),
    [
        (from_rows(2, 1, ({0: 1}, {1: 1}), {1}), ("a",)),
        (from_rows(2, 1, ({1: 0},), {0}), ("a",)),
        (from_rows(2, 1, ({0: 0},), {0}), ("a", "b")),
    ],
)
def test_an_automaton_that_counts_leading_zeros_or_has_other_tracks_is_no_relation(
    automaton, arguments
):
    assert Fixed(empty(2, 2), ("a", "a")).tracks == ("a",)
    with pytest.raises(NotFirstOrder):
        Fixed(automaton, arguments)


def test_a_function_with_no_body_and_a_stray_recursive_call_have_no_form():
    written = declared("written(n)", lambda _, n: n > 0, kind=Kind.TRUTH)
    lowering = Row("2", "").lowering({})
    with pytest.raises(Irregular, match="no formula that automata can read"):
        lowering.formula(Call(written, (Name("n"),)))
    with pytest.raises(Irregular, match="outside its definition"):
        lowering.formula(THEORY.functions["odd"].body)


def test_the_engine_learns_what_was_approximated_and_where_each_part_is_from():
    row = Row("2 k=1 a=0", "k <= a // 2")
    lowering = row.lowering({})
    lowering.formula(row.tree)
    origins = lowering.arithmetic.origins
    assert lowering.arithmetic.approximations == 1
    assert origins[".1"] == parse("a // 2")
    assert origins[Linear((("index", "k", 1),), "==", 0)] == row.tree


def at_most(track, most=5):
    return Linear((("value", track, 1),), "<=", most)


def test_atoms_have_one_shape_only_if_they_differ_just_in_their_tracks():
    assert at_most("a").shape == at_most("b").shape != at_most("a", 6).shape


def test_blocks_are_merged_only_if_no_name_is_captured():
    a, b = at_most("a"), at_most("b")
    some_a, other_a = Block(("a",), (a,)), Block(("a",), (negation(a),))
    assert exists("b", [some_a, b]).bound == ("b", "a")
    assert exists("", [some_a, a]).parts == (some_a, a)
    assert exists("a", [some_a, b]).parts == (some_a, b)
    assert exists("", [some_a, other_a]).parts == (a, other_a)


def test_there_is_one_true_and_one_false():
    assert negation(TRUE) is FALSE
    assert negation(FALSE) is TRUE
