"""The first-order form of each row of forms.txt: it has the interpreter's meaning, and is frozen.

A stored proof is a list of steps through a form, so even a change that keeps the meaning breaks it.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
from induction_proofs import theory_of

from fibnim.api.inputs import read_rule
from fibnim.engines.automata.prover import Prover
from fibnim.errors import Undefined
from fibnim.kernel.automata import arithmetic, forms, lowering, recursion
from fibnim.kernel.automata.automaton import Automaton, empty
from fibnim.kernel.automata.forms import Irregular, OtherNumerals
from fibnim.kernel.automata.formula import (
    FALSE,
    TRUE,
    Between,
    Block,
    Fixed,
    Linear,
    Missing,
    Not,
    NotFirstOrder,
    Unknown,
    bounded,
    exists,
    negation,
)
from fibnim.kernel.automata.lowering import MISERE_SHIFT, PAIR_RULE, Lowering
from fibnim.kernel.automata.numeration import Numeration
from fibnim.kernel.theorem import Goal
from fibnim.language.definedness import has_value
from fibnim.language.functions import declared
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.tree import Call, Kind, Name, free_names
from fibnim.language.written_rule import WrittenRule

THEORY = theory_of(
    "half(n) = n // 2",
    "near(a, b) = any(a + i == b for i in range(3))",
    "big(n) = sum(n + i for i in range(2))",
    "inside(a, b) = a // 2 < b and b // 3 < 2",
    "once(n) = 1 if any(t > n for t in count()) else 0",
    "odd(n) = n > 0 and not odd(n - 1)",
    "same(a, b) = a == b if min(a, b) == 0 else same(a - 1, b - 1)",
    "par(n) = 0 if n == 0 else 1 - par(n - 1)",
    "G(n) = 0 if n == 0 else n - G(G(n - 1))",
    "twice(n) = 0 if n == 0 else twice(twice(n - 1)) + half(n)",
    "mex(n) = min(v for v in count() if all(mex(n - t) != v for t in range(1, 3) if t <= n))",
    "both(n) = par(n + 1) if n < 2 else both(n - 2)",
    "calls(n) = odd(n + 1) if n < 2 else calls(n - 2)",
    "seeks(n) = 1 if any(smallest(1 - t) > 0 for t in count()) else seeks(n - 1)",
    "steps(n) = 0 if all(smallest(n - t) > 1 for t in range(3)) else steps(steps(n - 1))",
)


def rule_of(text):
    return WrittenRule(parse(text), proved_regular=True) if "t" in text else read_rule(text, None)


def lemma(text, **ranges):
    return SimpleNamespace(goal=Goal("lemma", read_statement(text, None, ranges), None))


LEMMAS = {"pair-rule": lemma(PAIR_RULE), "misere-shift": lemma(MISERE_SHIFT)}
numeration_of = cache(Numeration)


class EveryGuess(dict):
    """It has a stand-in for the automaton of every unknown."""

    def __contains__(self, unknown):
        return True

    def __missing__(self, unknown):
        function = unknown.function
        valued = not isinstance(function, str) and function.kind is not Kind.TRUTH
        width = unknown.arity + (valued and unknown.value is None)
        self[unknown] = Automaton(width, ({0: 0},), frozenset())
        return self[unknown]


@dataclass(frozen=True)
class Row:
    digest: str
    setting: str
    text: str

    @property
    def tree(self):
        return parse(self.text, Kind.TRUTH, theory=THEORY)

    @property
    def rules(self):
        """The claim's, and the one whose numerals are used."""
        rule, _, base = self.setting.split()[0].partition("@")
        return rule_of(rule), rule_of(base or rule)

    @property
    def strides(self):
        pairs = (word.split("=") for word in self.setting.split() if "=" in word)
        return {name: int(stride) for name, stride in pairs}

    @property
    def lemmas(self):
        return [LEMMAS[word] for word in self.setting.split() if word in LEMMAS]

    def lowering(self, known):
        rule, base = self.rules
        return Lowering(rule, numeration_of(base), known, self.strides, self.lemmas)


def rows_of(name):
    lines = Path(__file__).with_name(name).read_text().splitlines()
    return [Row(*map(str.strip, line.split(";"))) for line in lines if line and line[0] != "#"]


def digest_of(formulas, known):
    """Of all that steps depend on. A block that is used twice is built once, so that counts too."""
    guesses, blocks = {automaton: str(unknown) for unknown, automaton in known.items()}, {}

    def written(formula):
        match formula:
            case Linear(terms, op, constant, modulus):
                return terms, op, constant, modulus
            case Fixed(automaton, arguments):
                moves = [sorted(row.items()) for row in automaton.moves]
                return guesses.get(automaton, (moves, sorted(automaton.accepting))), arguments
            case Not(inner):
                return "not", written(inner)
            case Between(surely, possibly):
                return "between", written(surely), written(possibly), formula.tracks
            case Block() if formula in blocks:
                return blocks[formula]
        blocks[formula] = len(blocks)
        return formula.bound, formula.tracks, [written(part) for part in formula.parts]

    return sha256(repr([written(each) for each in formulas]).encode()).hexdigest()[:8]


def form_digest(row):
    known = EveryGuess()
    formula = row.lowering(known).formula(row.tree)
    return digest_of([formula, bounded(formula, True), bounded(formula, False)], known)


def obligations_digest(row):
    """The text is `NAME ARITY`, and then a level, or `everything` for a guess that accepts it."""
    name, arity, *more = row.text.split()
    function = THEORY.functions.get(name.removesuffix("_has_value"))
    if function is None or function.body is None:
        function = name
    elif name.endswith("_has_value"):
        function = has_value(function)
    level = next((int(word) for word in more if word[-1].isdigit()), None)
    known, unknown = EveryGuess(), Unknown(function, int(arity), level)
    if "everything" in more:
        loops = dict.fromkeys(range(1 << unknown.arity), 0)
        known[unknown] = Automaton(unknown.arity, (loops,), frozenset({0}))
    named = recursion.obligations(unknown, known[unknown], row.lowering(known))
    return digest_of([formula for _, formula in named], known)


def each_row(name):
    return pytest.mark.parametrize("row", rows_of(name), ids=lambda r: f"{r.setting}; {r.text}")


@each_row("forms.txt")
def test_a_form_is_frozen(row):
    assert form_digest(row) == row.digest


@each_row("obligations.txt")
def test_the_obligations_of_a_guess_are_frozen(row):
    assert obligations_digest(row) == row.digest


prover_for, model_for = cache(Prover), cache(Model)


@each_row("forms.txt")
def test_a_form_has_the_interpreters_meaning(row):
    prover, tree, strides = prover_for(*row.rules), row.tree, row.strides
    while True:
        try:
            formula = row.lowering(prover.known).formula(tree)
            break
        except Missing as missing:
            prover.learn(missing.unknown)
    names, numeration = free_names(tree), prover.numeration
    bounds = dict.fromkeys(bounded(formula, above) for above in (False, True))
    automata = [prover.decide(bound, names)[0] for bound in bounds]
    run, met = evaluator(tree, model_for(row.rules[0])), 0
    for values in product(range([1, 70, 14, 6][len(names)]), repeat=len(names)):
        case = dict(zip(names, values, strict=True))
        held = [numeration.digit(strides[n] * v) if strides.get(n) else v for n, v in case.items()]
        surely, possibly = (automata[end].accepts(numeration.word(held)) for end in (0, -1))
        with suppress(Undefined):
            assert surely <= run(case) <= possibly, case
            met += 1
    assert met


_UNROLLED = [{"a": -1}, {"b": -1}]


def lowered(setting, text):
    row = Row("", setting, text)
    return row.lowering(EveryGuess()).formula(row.tree)


@pytest.mark.parametrize(
    ("setting", "text", "reason", "choices"),
    [
        ("1", "a * b == 6", r"^a \* b is not linear", _UNROLLED),
        ("1 a=0 b=0", "a * b == 6", "not linear", []),
        ("1", "any(a * i == 6 for i in range(9))", "not linear", [{"a": -1}, {"i": -1}]),
        ("1 b=0", "(a // 2) * b == 6", "not linear", [{"a": -1}]),
        ("1 b=0", "(a % 5) * b == 6", "not linear", [{"a": -1}]),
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
        *(("1 k=1", f"({base})**k == 4", "not linear", []) for base in (-2, 0, 1, 3, 6)),
        ("1", "3**k == 4", "not linear", [{"k": -1}]),
        ("1 a=0", "gcd(a, 4) == 2", "not linear", []),
        ("2 a=0", "isqrt(a) // 2 == 2", "not linear", []),
        *(
            ("1 a=0 b=0", f"{t} >= 0", "not linear", [])
            for t in ("-5*(a*a)", "5*a*b", "0*(a//b)**2")
        ),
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
        ("1", "a < 2**2**40", "too large a constant", []),
        ("1", "sum(a for i in range(65)) == 0", "at most 64 steps", []),
        ("1", "sum(i for i in range(a)) == 0", "at most 64 steps", []),
        ("1 i=-1", "any(i == a for i in count())", "at most 64 steps", []),
        ("2@1", "is_digit(a)", "needs the numerals of factor 2", []),
        ("2@1", "a == lag", "needs the numerals", []),
        ("2@1", "a == start", "needs the numerals", []),
        ("2@1", "floor(half(terms(a))) == 1", "^terms.a. needs the numerals", []),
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
        "grundy(a, b) == 64",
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
    ("setting", "text"),
    [
        ("2", "a & 3 == 1"),
        ("2 k=1", "2**k == a"),
        ("1 k=1", "fib(k) == a"),
        ("3", "floor_phi(a) == 3"),
        ("t+1", "a | 3 == 1"),
        ("2*t+1 k=1", "fib(k) == a"),
    ],
)
def test_bits_and_fibonacci_numbers_need_their_own_numerals(setting, text):
    with pytest.raises(OtherNumerals):
        lowered(setting, text)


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
        return Lowering(rule, numeration_of(rule_of("1")), {}).formula(parse("reply(a) == b"))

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
    rule, base = Row("", rules, text).rules
    with pytest.raises(Missing, match=f"^no automaton has been proved for {text[:-6]}$") as missing:
        Lowering(rule, numeration_of(base), {}, None, lemmas).formula(parse(text))
    assert missing.value.unknown == Unknown(text[:-6], 2)


def test_a_track_holds_its_name_less_its_low():
    shifted = Row("", "1", "").lowering({}).formula(parse("a == b"), lows={"a": -3})
    assert shifted == Linear((("value", "a", 1), ("value", "b", -1)), "==", 3)


@pytest.mark.parametrize(
    ("automaton", "arguments"),
    [
        (Automaton(1, ({0: 1}, {1: 1}), frozenset({1})), ("a",)),
        (Automaton(1, ({1: 0},), frozenset({0})), ("a",)),
        (Automaton(1, ({0: 0},), frozenset({0})), ("a", "b")),
    ],
)
def test_an_automaton_that_counts_leading_zeros_or_has_other_tracks_is_no_relation(
    automaton, arguments
):
    assert Fixed(empty(2), ("a", "a")).tracks == ("a",)
    with pytest.raises(NotFirstOrder):
        Fixed(automaton, arguments)


@pytest.mark.parametrize(
    "text",
    [
        *("chess_wins 2", "wins 1", "wins 3", "wins 2 0", "misere_wins 3", "nim_wins 0"),
        *("wythoff_wins 3", "shared_wins 1", "grundy 2", "grundy 3 0", "grundy_option 1 0"),
        *("G 2", "G 1 0", "mex 1 -1", "grundy 2 -1", "grundy_option 2 -1", "misere_nim_wins 0"),
    ],
)
def test_a_guess_of_no_known_kind_has_no_obligations(text):
    with pytest.raises(NotFirstOrder, match=r"no game has|is no recursion"):
        obligations_digest(Row("", "2", text))


def test_a_level_needs_its_options_and_the_levels_below():
    with pytest.raises(Missing, match="grundy_option == 0"):
        recursion.obligations(
            Unknown("grundy", 2, 0),
            empty(2),
            Row("", "2", "").lowering({Unknown("grundy", 2, 0): empty(2)}),
        )


@pytest.mark.parametrize(
    "guess",
    [
        Automaton(1, ({0: 0},), frozenset({0})),
        Automaton(1, ({0: 0, 1: 0},), frozenset()),
    ],
)
def test_only_a_guess_that_accepts_everything_takes_the_short_way(guess):
    unknown, known = Unknown(has_value(THEORY.functions["G"]), 1), EveryGuess()
    known[unknown] = guess
    named = recursion.obligations(unknown, guess, Row("", "2", "").lowering(known))
    assert [name for name, _ in named] == ["it accepts too much", "it accepts too little"]


def test_a_function_with_no_body_and_a_stray_recursive_call_have_no_form():
    written = declared("written(n)", lambda _, n: n > 0, kind=Kind.TRUTH)
    lowering = Row("", "2", "").lowering(EveryGuess())
    with pytest.raises(Irregular, match="only in Python"):
        lowering.formula(Call(written, (Name("n"),)))
    with pytest.raises(NotFirstOrder, match="is no recursion"):
        recursion.obligations(Unknown(written, 1), empty(1), lowering)
    with pytest.raises(Irregular, match="outside its definition"):
        lowering.formula(THEORY.functions["odd"].body)


def test_the_engine_learns_what_was_approximated_and_where_each_part_is_from():
    row = Row("", "2 k=1 a=0", "k <= a // 2")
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
