"""The text of a claim's Lean proof. It has no word of a user's but the statement's own names."""
# ruff: noqa: RUF001

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import count, starmap

from fibnim.digests import digest
from fibnim.engines.lean.formulas import Combinators, Scope, replaced, subterms
from fibnim.engines.lean.hints import (
    Hints,
    NoLeanProof,
    OctalPeriod,
    PackedAutomaton,
    ResidueFormula,
    numeral_states,
)
from fibnim.engines.lean.obligations import (
    NO,
    ZERO,
    GameObligations,
    before,
    is_function,
    natural,
)
from fibnim.games.caps import Factor
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.kernel.lean.checker import LeanProof
from fibnim.kernel.lean.declarations import Abbreviation, GameRules, Recursion, wrapped
from fibnim.kernel.lean.printing import Translation, for_naturals, places_term, rule_term
from fibnim.kernel.lean.terms import Term, name, show, term
from fibnim.language.tree import Kind, Name, Tree, substitute
from fibnim.numerals.numeration import Numeration
from fibnim.numerals.recurrence import find_recurrence

BUDGET = 300_000
"""The moves of automata that one lemma may cost Lean's kernel."""

# The kernel frees its memory between blocks, and shifts a whole leaf to read one row of it.
_BLOCK_EFFORT, _LEAF_BITS = 20_000, 8192
_CLASSICAL = "attribute [local instance high] Classical.propDecidable in"


def written(proof: LeanProof, hints: Hints) -> LeanProof:
    """With its script. It raises `NoLeanProof` or `Unprintable`."""
    proof = replace(proof, script=(), hints=hints)
    return replace(proof, script=_Script(proof, hints).pieces())


class _Script:
    def __init__(self, proof: LeanProof, hints: Hints) -> None:
        self._name, self._printed, self._hints = proof.name, proof.printed, hints
        self._lines: list[str] = []
        self._numbers = count(1)
        self._equations: list[str] = []
        rules, numeration = proof.rules, hints.numeration
        factor = rules if isinstance(rules, Fraction) and not proof.statement.numeration else None
        is_ruled = factor is not None and rule_numeration(Factor(factor)) == numeration
        self._numeration, self._numeration_text = _numeration(
            numeration, factor if is_ruled else None
        )
        self._formulas = Combinators(
            places_term(rules, None if is_ruled else numeration),
            f"{self._numeration}.ruled" if is_ruled else None,
        )

    def pieces(self) -> tuple[str, ...]:
        ends = []
        for own, each in self._printed.declarations.items():
            if isinstance(each, GameRules):
                ends.append(self._game(own, each))
            elif isinstance(each, Recursion):
                self._recursion(own, each)
            else:
                self._abbreviation(own, each)
        parts = [*starmap(self._part, self._printed.parts.items())]
        proofs = ", ".join([*ends, *parts])
        own = self._name
        last = f"theorem _root_.Fibnim.{own} : Statement.{own} := "
        self._lines.append(last + (f"⟨{proofs}⟩" if "," in proofs else proofs))
        lines = [f"namespace Fibnim.Proof.{own}\nopen Automata Claim", *map(wrapped, self._lines)]
        return self._numeration_text, "\n\n".join([*lines, f"end Fibnim.Proof.{own}\n"])

    def _part(self, part: str, body: Term) -> str:
        if not self._equations:
            return self._decide(self._ours(part), body)
        plain = [
            own
            for own, each in self._printed.declarations.items()
            if isinstance(each, Abbreviation)
        ]
        facts = ", ".join([*map(self._ours, [part, *plain]), *self._equations])
        with suppress(NoLeanProof):
            if not any(each.head == "Int.fmod" for each in subterms(body)):
                return self._decide(self._ours(part), body)
        return self._add("theorem", self._ours(part), f"by by_rewriting [{facts}]")

    def _ours(self, own: str) -> str:
        return f"Claim.{self._name}.{own}"

    def _add(self, word: str, kind: str, body: str) -> str:
        own = f"{'fact' if word == 'theorem' else 'part'}{next(self._numbers)}"
        self._lines.append(f"{word} {own} : {kind} := {body}")
        return own

    def _define(self, truth: bool, body: str, head: str = "") -> str:
        """A combinator, and the head by which terms call it."""
        own = self._add("def", f"{'Pred' if truth else 'Value'} {self._numeration}", body)
        head = head or f"#{own}"
        self._formulas.defined[head] = own
        return head

    def _function(self, truth: bool, body: Term, scope: Scope, head: str = "") -> str:
        return self._define(truth, self._formulas.of(body, scope), head)

    def _decide(self, statement: str, formula: Term) -> str:
        pred = f"({self._formulas.of(formula)} : Pred {self._numeration})"
        return self._add("theorem", statement, f"by automata {pred} within {BUDGET}")

    def _restate(
        self, head: str, truth: bool, meaning: Term, scope: Scope, equal: str, modulus: int = 0
    ) -> None:
        """`equal` proves, of any position, that the statement's `head` is the same as `meaning`."""
        at, known = f"(arguments {len(scope)} e)", self._formulas.of(meaning, scope)
        same = f"by by_unfolding (fun e : Env => ({equal} {at}).symm)"
        residue = f" % {modulus}" if modulus else ""
        ours = f"fun e => {self._ours(head)} {at}{residue}"
        rest = f"({ours}) ({same})" if truth else f"(exactly {ours}) ⟨_, rfl, {same}⟩"
        self._define(truth, f".as {known} {rest}", head + residue)

    def _abbreviation(self, own: str, definition: Abbreviation) -> None:
        self._function(definition.kind is Kind.TRUTH, definition.body, definition.parameters, own)
        inside = subterms(definition.body)
        if any(each.head in ("∀", "∃", *self._formulas.costly) for each in inside):
            self._formulas.costly.add(own)

    def _guess(self, own: str, truth: bool, scope: Scope) -> tuple[str, str]:
        """Its head, and the same as a function of a position."""
        if not isinstance(guess := self._hints.guesses.get(own), PackedAutomaton):
            raise NoLeanProof(f"no automaton is given for `{own}`")
        table = self._add("def", "Table", f"⟨{guess.width}, 2, {_rows(guess.rows)}⟩")
        relation = self._define(True, f"{table}.pred {len(scope) + (not truth)}")
        if truth:
            return relation, f"({table}.relation {self._numeration})"
        statement = f"{table}.IsFunction {self._numeration} {len(scope)}"
        value = self._define(
            False, f"{self._decide(statement, is_function(relation, scope))}.value"
        )
        return value, f"(fun p => {table}.function {self._numeration} p)"

    def _recursion(self, own: str, recursion: Recursion) -> None:
        truth, scope = recursion.function.kind is Kind.TRUTH, recursion.parameters
        guess, function = self._guess(own, truth, scope)
        here, called = [*map(name, scope)], tuple(f"#{each}" for each in scope)
        there, nothing = [*map(name, called)], NO if truth else ZERO
        earlier = term("∧", natural(there), before(there, here))
        guarded = term("if", earlier, term(guess, *there), nothing)
        step = self._function(truth, guarded, (*called, *scope))

        def stepped(whole: Term) -> Term:
            args = tuple(map(stepped, whole.args))
            return (
                term(step, *args[0].args, *there)
                if whole.head == own
                else replace(whole, args=args)
            )

        hint, step_of = self._hints.guesses[own], stepped(recursion.body)
        modulus = hint.modulus if isinstance(hint, PackedAutomaton) and not truth else 0
        right = term("%", step_of, modulus) if modulus else step_of
        equation = term("↔" if truth else "=", term(guess, *here), right)
        # The caller's numbers get second names, which no loop of the body hides.
        for alias, each in zip(called, here, strict=True):
            equation = Term("let", (each, equation), alias)
        kind, same, theorem = ("Prop", "Iff", "iff") if truth else ("Int", "Eq", "eq id")
        body, size = f"(body_of% {self._ours(own)})", len(scope)
        if modulus:
            respects = self._add("theorem", f"Respects {size} {body} {modulus}", "by body_respects")
            same, theorem = f"(fun x y => x = y % {modulus})", f"mod {respects}"
        solves = f"Solves (α := {kind}) {size} {show(nothing)} {body} {same} {function}"
        fact = self._decide(solves, for_naturals(scope, equation))
        meaning = term("if", natural(here), term(guess, *here), nothing)
        self._restate(own, truth, meaning, scope, f"{fact}.recursion_{theorem}", modulus)

    def _game(self, own: str, rules: GameRules) -> str:
        """It returns the proof that play ends."""
        scope, game = rules.parameters, self._ours(own)
        measure = [self._function(False, part, scope) for part in rules.measure]
        ask = GameObligations(rules, self._function(True, rules.given, scope), measure)
        ends = f"{self._decide(f'{game}.Descends', ask.descends())}.ends"
        legal, wins, grundy = ask.legal(ask.here), f"{own}.wins", f"{own}.grundy"
        for head in (wins, grundy):
            if isinstance(guess := self._hints.guesses.get(head), ResidueFormula):
                self._family(head, ask, ends, guess.formula)
                return ends
        if wins in self._hints.guesses:
            won, relation = self._guess(wins, True, scope)
            halves = ask.won_at(term(won, *ask.here), partial(term, won))
            whole = self._decide(f"{game}.NeverSplits", ask.never_splits())
            fact = self._decide(f"{game}.IsWonAt {relation}", ask.always(halves))
            meaning = term("∧", legal, term(won, *ask.here))
            self._restate(wins, True, meaning, scope, f"{fact}.wins_iff {ends} {whole}")
        if grundy not in self._hints.guesses:
            return ends
        if isinstance(period := self._hints.guesses[grundy], OctalPeriod):
            value, fact = self._period(game, ask, period)
        else:
            value, function = self._guess(grundy, False, scope)
            least = ask.value_at(term(value, *ask.here), partial(term, value))
            fact = f"{self._decide(f'{game}.HasValues {function}', ask.always(least))}.isGrundy"
        at = term(value, *ask.here)
        self._restate(grundy, False, term("if", legal, at, 0), scope, f"{fact}.grundy_eq {ends}")
        if wins not in self._hints.guesses:
            meaning = term("∧", legal, term("≠", at, 0))
            self._restate(wins, True, meaning, scope, f"{fact}.wins_iff {ends} rfl")
        return ends

    def _family(self, head: str, ask: GameObligations, ends: str, solution: Tree) -> None:
        """What is said of it is no longer linear, so it is left to `grind`."""
        game, truth = self._ours(head).rpartition(".")[0], head.endswith(".wins")
        scope = ask.rules.parameters
        own = {text: Name(f"x{place}") for place, text in enumerate(ask.rules.game.position)}
        names = tuple(each.name for each in own.values())
        formula, given = (
            _plain(substitute(tree, own)) for tree in (solution, ask.rules.game.descent.within)
        )
        residues = {each for each in subterms(formula) if each.head == "Int.fmod"}
        if len(residues) != 1:
            raise NoLeanProof("Lean's checker takes one residue by a modulus that varies")
        (residue,) = residues
        body, binders = replaced(formula, {residue: name("r")}), f"({' '.join(names)} : Int)"
        number, divisor = (self._function(False, each, names) for each in residue.args)
        given_residue = self._function(truth, body, ("r", *names))
        halves = ask.by_residue(number, divisor, given_residue, truth=truth)
        top, modulus, function = (
            f"Curried.at (size := {len(scope)}) fun {binders} => {show(each)}"
            for each in (*residue.args, body)
        )
        self._lines.append(_CLASSICAL)
        solved = "IsWonByResidue" if truth else "HasValuesByResidue"
        fact = self._decide(f"{game}.{solved} ⟨{top}, {modulus}⟩ fun r => {function}", halves)
        theorem = f"{fact}.grundy_eq {ends}"
        if truth:
            whole = self._decide(f"{game}.NeverSplits", ask.never_splits())
            theorem = f"{fact}.isWonAt.wins_iff {ends} {whole}"
        at = f"[{', '.join(names)}]"
        legal = self._add(
            "theorem",
            f"∀ {binders}, {game}.Legal {at} ↔ {show(given, 21)}",
            f"by legal_in {game}",
        )
        known = f"↔ {game}.Legal {at} ∧ ({show(formula)})"
        if not truth:
            known = f"= if {game}.Legal {at} then {show(formula)} else 0"
        proof = f"by by_unfolding (fun {binders} => {theorem} {at})"
        self._lines.append(_CLASSICAL)
        equation = self._add("theorem", f"∀ {binders}, {self._ours(head)} {at} {known}", proof)
        self._equations += [equation, legal]

    def _period(self, game: str, ask: GameObligations, period: OctalPeriod) -> tuple[str, str]:
        """The head of the values, and the proof that they are the game's."""
        if not 0 < period.period <= len(period.values):
            raise NoLeanProof("its period is longer than its table")
        width, start = max(period.values).bit_length(), len(period.values) - period.period
        fields = f"⟨{start}, {period.period}, {width}, {_packed(width, period.values):#x}⟩"
        table, rules = self._add("def", "Periodic", fields), str(list(period.rules))
        octal = self._decide(f"{game}.IsOctal {rules}", ask.is_octal(period.rules))
        blocks = "".join(f" |>.block {end}" for end in _block_ends([*period.efforts()]))
        proof = f"Octal.begin {rules} {table}{blocks} |>.isGrundy {octal}"
        fact = self._add("theorem", f"{game}.IsGrundy {table}.at", proof)
        return self._define(False, f"{table}.term"), fact


def _numeration(numeration: Numeration, factor: Fraction | None) -> tuple[str, str]:
    """Its name and its definition. With a factor, it is that rule's."""
    own = f"Numerals.n{digest(f'{numeration.spec} {factor}')[:8]}"
    found = find_recurrence(factor) if factor else None
    first = [numeration.place(k) for k in range(found.start if found else len(numeration.first))]
    data = "{} {} {}".format(numeration.largest_figure + 1, *numeral_states(numeration, first))
    head = f"def Fibnim.{own} : Automata.Numeration :=\n "
    if found is None:
        return own, f"{head} .ofRecurrence {first} {list(numeration.recurrence)} {data}\n"
    figures = f"({factor}) {found.lag} {found.start} ({found.low}) ({found.high})"
    return own, (
        f"{head} .ofRule (show Certified {figures} from\n"
        f"    certified_of_check (by decide +kernel)).recurs {first} {data}\n\n"
        f"theorem Fibnim.{own}.ruled : Automata.Op.Ruled {own} {rule_term(factor).name} :=\n"
        "  ⟨regular_times (by decide +kernel), rfl⟩\n"
    )


def _plain(tree: Tree) -> Term:
    """A term to be written into the proof, where no name of a user's may stand."""
    translation = Translation(None, tree)
    whole = translation.of(tree)
    named = (
        each for each in subterms(whole) if each.head not in ("number", "constant") and each.name
    )
    if translation.declarations or not all(re.fullmatch(r"x[0-9]+", each.name) for each in named):
        raise NoLeanProof("Lean's checker takes a family only with plain formulas")
    return whole


def _block_ends(efforts: Sequence[int]) -> Iterator[int]:
    spent = 0
    for done, effort in enumerate(efforts, 1):
        spent += effort
        if spent >= _BLOCK_EFFORT or done == len(efforts):
            yield done
            spent = 0


def _packed(width: int, fields: Sequence[int]) -> int:
    return sum(each << width * place for place, each in enumerate(fields))


def _rows(rows: Sequence[int]) -> str:
    width, half = max(rows).bit_length(), len(rows) // 2
    if half and width * len(rows) > _LEAF_BITS:
        return f"(.node {half} {_rows(rows[:half])} {_rows(rows[half:])})"
    return f"(.leaf {width} {_packed(width, rows):#x})"
