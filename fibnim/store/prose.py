"""`proof.md`: what a folder holds, for a referee."""

from collections.abc import Iterator, Sequence
from importlib import import_module

from fibnim.claims.evidence import Proved, Refuted
from fibnim.claims.verdicts import Result
from fibnim.integers import decimal
from fibnim.kernel.theorem import Theorem
from fibnim.language.game import functions_within
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement
from fibnim.language.tree import TRUE, Function, Source
from fibnim.store import game_prose
from fibnim.store.contents import theorems_of
from fibnim.store.formulas import solving_formula
from fibnim.store.markup import listed, listing, page, plain, table

_OPENING = (
    "Statements are in Python's notation, over the integers, and each includes that every value in "
    "it is defined. `fibnim recheck` on this folder checks them all again."
)
_TAKE_AWAY = (
    "A position is a heap and a cap. A move takes from 1 counter up to the cap, the next cap is "
    "`reply(take)`, and the last counter wins. At factor c, `reply(t)` is c t rounded down; factor "
    "2 is Fibonacci Nim. A rule is *regular* if `reply` never falls and `reply(t) >= t`. Its place "
    "values `digit(k)` are the heaps that the opener loses, and a heap's numeral is its greedy sum "
    "of them."
)

# The words of each method are loaded with it, since some checkers need numpy.
_EXPLAINERS = {
    "solution": ("game_prose", "two_halves"),
    "periods": ("period_prose", "explain"),
    "automata": ("automata_prose", "explain"),
    "counting": ("automata_prose", "explain_counting"),
    "induction": ("induction_prose", "explain"),
}


def proof_text(results: Sequence[Result]) -> str:
    return page(_Referee(results).blocks())


class _Referee:
    """Each theorem is numbered and proved once, before anything that cites it."""

    def __init__(self, results: Sequence[Result]) -> None:
        self._results = results
        self._titles: dict[tuple[Statement, object], str] = {}
        self._explained: set[object] = set()
        self._count = 0

    def blocks(self) -> Iterator[str]:
        if not self._results:
            yield from ("# Proofs", "Nothing was proved or refuted.")
            return
        sections: list[str] = []
        index = []
        for result in self._results:
            sections += self._result(result)
            index.append([plain(result.claim), plain(_place(result)), result.verdict, self._count])
        has_refutation = any(result.witness is not None for result in self._results)
        yield "# Proofs" + " and counterexamples" * has_refutation
        yield _OPENING
        if len(index) > 1:
            has_places = any(row[1] for row in index)
            rows = ([n for at, n in enumerate(row) if at != 1 or has_places] for row in index)
            yield table(["Claim", *["Under"] * has_places, "Verdict", "Number"], rows)
        yield from sections

    def _result(self, result: Result) -> Iterator[str]:
        if isinstance(basis := result.decisive.basis, Refuted):
            yield from self._refutation(result, basis)
            return
        theorem, *others = theorems_of(result)
        yield from self._theorem(theorem, "Theorem", result.claim, result.about)
        for lean in (each for each in others if each.certificate.method == "lean"):
            yield _in_lean(lean)

    def _theorem(self, theorem: Theorem, kind: str, name: str, about: str = "") -> Iterator[str]:
        statement, rule = theorem.goal.statement, theorem.goal.rule
        formula, shown = solving_formula(statement), self._shown_proof(theorem)
        yield from self._setting(statement)
        yield from self._lemmas(shown)
        yield self._heading(kind, name)
        self._titles.setdefault((statement, rule), f"{kind} {self._count}")
        if about:
            yield f"In its author's words: {plain(about)}"
        under = f"Under {plain(Proved(theorem).holds_for)}:" if _has_rule(statement) else ""
        if words := f"{game_prose.theorem_in_words(formula) if formula else ''} {under}".strip():
            yield words
        yield from _statement(statement)
        yield "### Proof"
        method = shown.certificate.method
        if method != "substitution":
            yield from map(game_prose.why_play_ends, statement.games)
        yield from self._argument(shown)
        if formula is not None and method not in ("periods", "substitution"):
            yield from game_prose.first_positions(formula, rule)

    def _shown_proof(self, theorem: Theorem) -> Theorem:
        """A game's solution that only respells a lemma is given that lemma's proof."""
        if theorem.certificate.method == "substitution" and len(theorem.lemmas) == 1:
            ours, theirs = (solving_formula(t.goal.statement) for t in (theorem, *theorem.lemmas))
            if ours and theirs and (ours.tree, ours.is_grundy) == (theirs.tree, theirs.is_grundy):
                return theorem.lemmas[0]
        return theorem

    def _lemmas(self, theorem: Theorem) -> Iterator[str]:
        for lemma in theorem.lemmas:
            if (lemma.goal.statement, lemma.goal.rule) not in self._titles:
                yield from self._theorem(lemma, "Lemma", "")

    def _argument(self, theorem: Theorem) -> Iterator[str]:
        method, checkers = theorem.certificate.method, listed(theorem.checkers)
        cited = listed([self._titles[t.goal.statement, t.goal.rule] for t in theorem.lemmas])
        if method == "substitution":
            assert isinstance(theorem.details, Theorem)
            yield f"By {cited}, put the formula in place of the function."
            yield from self._argument(theorem.details)
            return
        if cited:
            yield f"It rests on {cited}."
        if method in _EXPLAINERS:
            module, function = _EXPLAINERS[method]
            yield from getattr(import_module(f"fibnim.store.{module}"), function)(theorem)
        elif method == "evaluation":
            yield "It has no variables. Evaluated from the rules, in exact integers, it is true."
        elif method == "lean":
            yield _in_lean(theorem)
        else:
            yield f"It is then a statement of arithmetic, which {checkers} confirmed with no bound."

    def _refutation(self, result: Result, basis: Refuted) -> Iterator[str]:
        found, refutation = basis.counterexample, basis.refutation
        yield from self._setting(refutation.statement)
        if refutation.proof is not None:
            yield from self._lemmas(refutation.proof)
        yield self._heading("Counterexample", result.claim)
        under = f" under {plain(refutation.rule.title)}" * _has_rule(refutation.statement)
        yield f"This is false{under}:"
        yield from _statement(refutation.statement)
        yield "It fails here:"
        case = [(name, decimal(value)) for name, value in refutation.case.items()]
        values = dict([*case, *found.working, *found.sides])
        yield listing(f"{text} = {value}" for text, value in values.items() if text != value)
        if refutation.by_theorem:
            yield "Winners of large heaps are read from their numerals, by the pair rule."
        if refutation.proof is not None:
            yield "That case cannot be evaluated step by step, so its failure is proved."
            yield from self._argument(refutation.proof)

    def _setting(self, statement: Statement) -> Iterator[str]:
        """The rules of each game, where it first comes in."""
        if _has_rule(statement) and _TAKE_AWAY not in self._explained:
            self._explained.add(_TAKE_AWAY)
            yield from ("## The take-away game", _TAKE_AWAY)
        for game in statement.games:
            if game not in self._explained:
                self._explained.add(game)
                yield from game_prose.rules(game)

    def _heading(self, kind: str, name: str) -> str:
        self._count += 1
        return f"## {kind} {self._count}" + f": {plain(name)}" * bool(name)


def _in_lean(theorem: Theorem) -> str:
    return (
        f"**Lean.** {listed(theorem.checkers)} checked this statement, from definitions of its "
        "own, in the project in this folder. Run `fibnim recheck` to see that the project is as "
        "fibnim wrote it, and then `lake build`, which needs no fibnim."
    )


def _has_rule(statement: Statement) -> bool:
    return bool(statement.sources - {Source.GAME})


def _place(result: Result) -> str:
    basis = result.decisive.basis
    said = basis.refutation if isinstance(basis, Refuted) else theorems_of(result)[0].goal
    return result.where if _has_rule(said.statement) else ""


def _statement(statement: Statement) -> Iterator[str]:
    ranges = ", ".join(
        f"{v.name} >= {decimal(v.low)}"
        if v.high is None
        else f"{decimal(v.low)} <= {v.name} <= {decimal(v.high)}"
        for v in statement.variables
    )
    lines = [f"for all {ranges}"] * bool(ranges)
    lines += [f"given {text_of(statement.given)}"] * (statement.given != TRUE)
    yield listing([*lines, text_of(statement.holds)])
    if statement.definitions:
        used = functions_within(statement.given, statement.holds)
        recurs = any(type(each) is Function and each.recursive for each in used)
        yield "Here" + ", with each recursive call going to earlier numbers" * recurs + ":"
        yield listing(statement.definitions)
    if statement.numeration is not None:
        yield f"Its numerals are in {statement.numeration.title}."
