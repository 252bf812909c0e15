"""A printed statement says what its claim says: Lean's reading agrees with the interpreter's."""

import inspect
import random
import re
from contextlib import suppress
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from fibnim.engines.lean.batch import REFUSED, audited_together
from fibnim.engines.lean.hints import Hints
from fibnim.engines.lean.script import written
from fibnim.errors import InvalidInput, Undefined
from fibnim.games.caps import Factor
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.kernel.lean.checker import LeanProof
from fibnim.kernel.lean.printing import Unprintable, printed
from fibnim.kernel.lean.terms import show
from fibnim.kernel.lean.toolchain import Lake
from fibnim.kernel.lean.workspace import bundled_project, workspace
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE

# The names are ones that Lean, its vocabulary or the printer would take for their own.
THEORY = PRELUDE.define("neg(end, e)", "end - 2*e").define("e(times)", "is_digit(times - 1)")
NAMES = ("n", "at", "e")
TRUTHS = ("is_digit({})", "is_tail({}, {})", "has_term({}, {})", "e({})", "opener_wins(min({}, 9))")
TRUTHS += ("wins(min({}, 9), {})", "misere_wins(min({}, 9), {})")
NUMBERS = ("({} + {})", "({} - {})", "({} - {})", "(-{})", "(2 * {})", "({} // 2)", "({} % 3)")
NUMBERS += ("min({}, {})", "max({}, {})", "abs({})", "neg({}, {})", "smallest({})", "largest({})")
NUMBERS += ("shift({})", "reply({})", "floor_phi({})")
LEAN_RUNS = ("({} * {})", "({} ** 2)", "isqrt({})", "xor({}, {})", "terms({})", "gap({})")
LEAN_RUNS += ("index({})", "digit(min({}, 9))", "fib(min({}, 9))", "gcd({}, {})")
LEAN_RUNS += ("({} // {})", "({} % {})", "({} & {})", "({} | {})", "(0, 4, 1)[{}]")
LEAN_RUNS += ("({} << min({}, 9))", "({} >> {})", "({} ** min({}, 3))")
AUTOMATA_DECIDE = ("least_win({})", "(index(smallest({})) % 2)")


class Writer:
    def __init__(self, seed, *, extremes):
        self.random, self.extremes = random.Random(seed), extremes
        self.numbers = NUMBERS + (AUTOMATA_DECIDE if extremes else LEAN_RUNS)

    def filled(self, forms, depth):
        form = self.random.choice(forms)
        return form.format(*(self.number(depth - 1) for _ in range(form.count("{}"))))

    def loop(self):
        return f"for {self.random.choice(NAMES)} in range({self.number(0)}, {self.number(1)})"

    def number(self, depth):
        roll = self.random.random()
        if depth <= 0 or roll < 0.2:
            return self.random.choice([*NAMES, "0", "1", "2", "5"])
        if roll < 0.3:
            return f"({self.number(depth - 1)} if {self.truth(0)} else {self.number(depth - 1)})"
        if roll < 0.42 and self.extremes:
            op = self.random.choice(["min", "max"])
            return f"{op}({self.number(1)} {self.loop()} if {self.truth(0)})"
        return self.filled(self.numbers, depth)

    def truth(self, depth):
        roll, choose = self.random.random(), self.random.choice
        if depth <= 0 or roll < 0.35:
            return self.filled(
                [f"({{}} {choose(['==', '!=', '<', '<=', '>', '>='])} {{}})"], depth + 1
            )
        if roll < 0.55:
            return self.filled(TRUTHS, depth)
        if roll < 0.75:
            return f"{choose(['all', 'any'])}({self.truth(depth - 1)} {self.loop()})"
        form = choose(
            [
                "({} and {})",
                "({} or {})",
                "({} == {})",
                "({} != {})",
                "(not {})",
                "({} if {} else {})",
            ]
        )
        return form.format(*(self.truth(depth - 1) for _ in range(form.count("{}"))))

    def statement(self):
        holds, given = self.truth(2), self.truth(0) if self.random.random() < 0.3 else None
        statement = read_statement(holds, given, theory=THEORY)
        lows = {name: self.random.randint(-2, 6) for name in statement.names}
        return statement.with_ranges(
            {n: (low, low + self.random.randint(0, 1)) for n, low in lows.items()}
        )


def meaning(statement, factor):
    """Each part of the printed statement, where the interpreter has an opinion."""
    model, met, holds = Model(Factor(factor)), False, True
    for values in product(*(range(each.low, each.high + 1) for each in statement.variables)):
        case = dict(zip(statement.names, values, strict=True))
        try:
            if evaluate(statement.given, model, case):
                met = True
                holds &= evaluate(statement.holds, model, case)
        except Undefined:
            return {"defined": False}
    return {"defined": True, "holds": holds, "has_case": met}


def require_variety(meanings):
    for part in ("defined", "holds", "has_case"):
        assert {each[part] for each in meanings if part in each} == {True, False}


@pytest.mark.lean
def test_lean_evaluates_printed_statements_as_the_interpreter_does():
    here = Path(__file__).resolve().parent
    text = "".join((here / name).read_text("utf-8") for name in ("Tie.lean", "Deciding.lean"))
    text = text.replace("open Fibnim\n", "open Fibnim\nset_option linter.unusedVariables false\n")
    text += "set_option synthInstance.maxSize 100000\n"
    meanings, expected = [], []
    for seed in range(120):
        statement, factor = Writer(seed, extremes=False).statement(), Fraction(4 + seed % 3, 2)
        claim = printed(statement, factor, eager=False, with_case=True)
        # An `abbrev` is a `def` that the search for a decision procedure can see through.
        text += claim.text(f"c{seed}").replace("noncomputable ", "").replace("def ", "abbrev ")
        meanings.append(meaning(statement, factor))
        assert "defined" in claim.parts or meanings[-1]["defined"]
        for part in sorted(meanings[-1].keys() & claim.parts.keys()):
            text += f"#eval decide Claim.c{seed}.{part}\n"
            expected.append((str(statement), part, str(meanings[-1][part]).lower()))
    with workspace(bundled_project()) as space:
        lake = Lake(space.folder)
        space.restore(lake.version())
        assert lake.run("build").ok
        space.write("Printed.lean", text.encode())
        ran = lake.run("env", "lean", "Printed.lean")
    assert ran.ok, ran.output
    answers = zip(expected, ran.output.split(), strict=True)
    assert [each for each, answer in answers if answer != each[-1]] == []
    require_variety(meanings)


@pytest.mark.lean
@pytest.mark.slow
def test_lean_proves_just_the_random_statements_that_the_interpreter_finds_true():
    """These cover `min` and `max`, which Lean cannot evaluate."""
    proofs, is_true = [], {}
    for seed in range(60):
        statement, factor = Writer(seed, extremes=True).statement(), Fraction(1 + seed % 2)
        proof = LeanProof(f"claim_{seed}", statement, factor, (), eager=False)
        proofs.append(written(proof, Hints(rule_numeration(Factor(factor)), {})))
        is_true[proof.name] = all(meaning(statement, factor).values())
    outcomes = audited_together(proofs)
    proved = {name for name, each in outcomes.items() if isinstance(each, LeanProof)}
    refused = {name for name in outcomes.keys() - proved if outcomes[name].note == REFUSED}
    assert all(is_true[name] for name in proved)
    assert [outcomes[name] for name in refused if is_true[name]] == []
    assert min(len(proved), len(refused)) >= 8


@pytest.mark.parametrize(
    ("holds", "text"),
    [
        ("1 - 2 < 0", "(1 - 2 : Int) < 0"),
        ("all(n < 3 for n in range(n))", "∀ n_ : Int, 0 ≤ n_ → n_ < n → n_ < 3"),
        ("any(i > n for i in count(n - 5))", "∃ i : Int, n - 5 ≤ i ∧ i > n"),
        ("min(i for i in count(2) if i > n) > n", "(minimum fun i : Int => 2 ≤ i ∧ i > n) > n"),
        ("e(e) or neg(sorry, 1) > 0", "e e'' ∨ neg' sorry' 1 > 0"),  # noqa: RUF001
    ],
)
def test_the_printed_text(holds, text):
    statement = read_statement(holds, theory=THEORY)
    claim = printed(statement, Fraction(2), eager=True, with_case=False)
    assert text in " ".join(claim.text("c").split())


@pytest.mark.parametrize(
    "holds",
    ["grundy(n, q) >= 0", "factor * n > n", "sum(i for i in range(n)) > 0"],
)
def test_a_form_that_lean_would_read_otherwise_is_not_printed(holds):
    with pytest.raises(Unprintable):
        printed(read_statement(holds), Fraction(2), eager=True, with_case=False)


def test_no_word_of_the_printers_makes_a_definition_of_that_name_print_otherwise():
    package = Path(inspect.getfile(printed)).parent
    sources = (path.read_text("utf-8") for path in package.glob("*.py"))
    words = {word for text in sources for word in re.findall(r'"([A-Za-z]\w*)"', text)}
    texts = {}
    for word in words:
        with suppress(InvalidInput):
            theory = PRELUDE.define(f"{word}(x)", "x + 5")
            statement = read_statement(f"{word}(7) - 1 < 0", theory=theory)
            claim = printed(statement, None, eager=True, with_case=False)
            texts[word] = show(claim.parts["holds"]).replace("'", "")
    assert {"constant", "name", "number", "neg", "list", "minimum"} <= texts.keys()
    assert texts == {word: f"{word} 7 - 1 < 0" for word in texts}
