"""A proof by automata, as JSON values.

Each automaton is stored once, as text: its states' rows, separated by `;`, each a list of moves
`letter:target`. A row starts with `*` if its state accepts. Steps name automata by their places.
"""

import re
from array import array
from itertools import accumulate, pairwise
from typing import Annotated, Any, Literal

import msgspec

from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.integers import decimal
from fibnim.kernel.automata.automaton import AUTOMATON_TRACKS, Automaton
from fibnim.kernel.automata.certificate import (
    Certificate,
    Decision,
    Guess,
    Meet,
    Operation,
    Project,
    Satisfying,
    Setting,
    Step,
    Steps,
    Within,
)
from fibnim.kernel.automata.formula import Linear, Unknown
from fibnim.kernel.automata.rule_numerals import NUMERATION_WINDOW
from fibnim.language.definedness import HAS_VALUE, has_value
from fibnim.language.theory import Theory
from fibnim.language.tree import Function
from fibnim.limits import FIGURES
from fibnim.numerals.numeration import Numeration
from fibnim.reading import quoted
from fibnim.store.schema import Record

STORED_STATES = 3_000_000

_Place = Annotated[int, msgspec.Meta(ge=0, le=10**7)]
_Track = Annotated[int, msgspec.Meta(ge=0, le=AUTOMATON_TRACKS)]
_Name = Annotated[str, msgspec.Meta(max_length=200)]
_Integer = Annotated[str, msgspec.Meta(pattern=r"\A-?[0-9]{1,1300}\Z")]
_Integers = Annotated[list[_Integer], msgspec.Meta(max_length=NUMERATION_WINDOW)]
_Measure = Literal["value", "shift", "numerator", "index", "terms", "gap"]
_MOVE = "[0-9]{1,7}+:[0-9]{1,8}+"
_ROW = re.compile(rf"\*?(?:{_MOVE}(?: {_MOVE})*+)?")


class _StoredAutomaton(Record):
    radix: Annotated[int, msgspec.Meta(ge=2, le=FIGURES)]
    tracks: _Track
    rows: str


class _StoredAtom(Record):
    terms: Annotated[list[tuple[_Measure, _Track, _Integer]], msgspec.Meta(max_length=64)]
    op: Literal["==", "<=", "%"]
    constant: _Integer
    modulus: _Integer = "0"


class _StoredStep(Record):
    operation: Literal["meet", "within", "satisfying", "project"]
    operands: list[_Place]
    places: list[_Track | None]
    result: _Place
    keep: bool = True
    atom: _StoredAtom | None = None


class _StoredDecision(Record):
    strides: dict[_Name, Annotated[int, msgspec.Meta(ge=-1, le=10**6)]]
    steps: list[_StoredStep]


class _StoredGuess(Record):
    name: _Name
    defined: bool
    arity: _Track
    value: Annotated[int, msgspec.Meta(ge=0, le=1_000)] | None
    automaton: _Place
    decision: _StoredDecision


class _StoredSetting(Record):
    first: _Integers
    recurrence: _Integers
    guesses: list[_StoredGuess]


class _StoredCertificate(Record):
    setting: Any
    eager: bool
    undefined: Any
    failures: Any
    premise: Any
    automata: Any


class Writer:
    """Ask for `automata` last: it has those that the other parts named."""

    def __init__(self) -> None:
        self._places: dict[Automaton, int] = {}

    def place(self, automaton: Automaton) -> int:
        return self._places.setdefault(automaton, len(self._places))

    def _step(self, step: Step) -> _StoredStep:
        operation, operands = step.operation, list(map(self.place, step.operands))
        name: Any = type(operation).__name__.lower()
        stored = _StoredStep(name, operands, list(operation.places), self.place(step.claimed))
        if isinstance(operation, Within | Satisfying):
            stored.keep = operation.keep
        if isinstance(operation, Satisfying):
            atom: Any = operation.atom
            terms = [(kind, int(track), decimal(times)) for kind, track, times in atom.terms]
            stored.atom = _StoredAtom(terms, atom.op, decimal(atom.constant), decimal(atom.modulus))
        return stored

    def decision(self, decision: Decision) -> _StoredDecision:
        return _StoredDecision(dict(decision.strides), list(map(self._step, decision.steps)))

    def setting(self, setting: Setting) -> _StoredSetting:
        guesses = [
            _StoredGuess(
                getattr(guess.unknown.function, "name", str(guess.unknown.function)),
                isinstance(guess.unknown.function, Function),
                guess.unknown.arity,
                guess.unknown.value,
                self.place(guess.automaton),
                self.decision(guess.decision),
            )
            for guess in setting.guesses
        ]
        first, recurrence = setting.numeration.first, setting.numeration.recurrence
        return _StoredSetting(list(map(decimal, first)), list(map(decimal, recurrence)), guesses)

    def automata(self) -> list[_StoredAutomaton]:
        return [_StoredAutomaton(each.radix, each.width, _rows(each)) for each in self._places]


def _rows(automaton: Automaton) -> str:
    moves = list(map("{}:{}".format, automaton.letters, automaton.targets))
    rows = zip(automaton.finals, pairwise(automaton.offsets), strict=True)
    return ";".join("*" * final + " ".join(moves[begin:end]) for final, (begin, end) in rows)


class Reader:
    """Its input may be anything. The kernel checks that the automata are well formed."""

    def __init__(self, automata: object, theory: Theory) -> None:
        stored = msgspec.convert(automata, list[_StoredAutomaton])
        if sum(each.rows.count(";") + 1 for each in stored) > STORED_STATES:
            raise LimitExceeded(f"a stored proof has at most {STORED_STATES:,} states in all")
        self._automata, self._theory = list(map(_automaton, stored)), theory

    def automaton(self, place: int) -> Automaton:
        if place >= len(self._automata):
            raise InvalidInput("a step names an automaton that is not stored")
        return self._automata[place]

    def _steps(self, stored: list[_StoredStep]) -> Steps:
        named = self.automaton
        return tuple(
            Step(_operation(s), (*map(named, s.operands),), named(s.result)) for s in stored
        )

    def decision(self, document: object) -> Decision:
        return self._decision(msgspec.convert(document, _StoredDecision))

    def _decision(self, stored: _StoredDecision) -> Decision:
        return Decision(tuple(stored.strides.items()), self._steps(stored.steps))

    def setting(self, document: object) -> Setting:
        stored = msgspec.convert(document, _StoredSetting)
        guesses = tuple(
            Guess(
                Unknown(self._function(g.name) if g.defined else g.name, g.arity, g.value),
                self.automaton(g.automaton),
                self._decision(g.decision),
            )
            for g in stored.guesses
        )
        first, recurrence = (tuple(map(int, each)) for each in (stored.first, stored.recurrence))
        return Setting(Numeration(first, recurrence), guesses)

    def _function(self, name: str) -> Function:
        function = self._theory.functions.get(name)
        if function is not None and function.recursive:
            return function
        function = self._theory.functions.get(name.removesuffix(HAS_VALUE))
        if function is not None and function.recursive:
            return has_value(function)
        raise InvalidInput(f"a guess is for {quoted(name)}, which is no recursive definition")


def _operation(step: _StoredStep) -> Operation:
    places: Any = tuple(step.places)
    match step.operation, step.atom:
        case "meet", None if step.keep:
            return Meet(places)
        case "project", None if step.keep:
            return Project(places)
        case "within", None:
            return Within(places, step.keep)
        case "satisfying", _StoredAtom(terms, op, constant, modulus):
            named = tuple((kind, str(track), int(times)) for kind, track, times in terms)
            return Satisfying(Linear(named, op, int(constant), int(modulus)), places, step.keep)
    raise InvalidInput(f"a stored step `{step.operation}` is damaged")


def _automaton(stored: _StoredAutomaton) -> Automaton:
    rows = stored.rows.split(";")
    if not all(map(_ROW.fullmatch, rows)):
        raise InvalidInput("a row of a stored automaton is damaged")
    numbers = array("i", map(int, stored.rows.translate(str.maketrans("*:;", "   ")).split()))
    offsets = array("i", accumulate((row.count(":") for row in rows), initial=0))
    finals = bytes(row.startswith("*") for row in rows)
    return Automaton(stored.radix, stored.tracks, offsets, numbers[::2], numbers[1::2], finals)


def to_document(certificate: Certificate) -> _StoredCertificate:
    writer = Writer()
    setting = writer.setting(certificate.setting)
    undefined, failures, premise = map(
        writer.decision, (certificate.undefined, certificate.failures, certificate.premise)
    )
    return _StoredCertificate(
        setting, certificate.eager, undefined, failures, premise, writer.automata()
    )


def from_document(document: object, theory: Theory) -> Certificate:
    stored = msgspec.convert(document, _StoredCertificate)
    reader = Reader(stored.automata, theory)
    decisions = map(reader.decision, (stored.undefined, stored.failures, stored.premise))
    return Certificate(reader.setting(stored.setting), stored.eager, *decisions)
