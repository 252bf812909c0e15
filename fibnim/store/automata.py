"""A proof by automata, as JSON values.

Each automaton is stored once, as text: its states' rows, separated by `;`, each a list of moves
`letter:target`. A row starts with `*` if its state accepts. A very long text is packed with zlib.
Steps name automata by their places.
"""

import re
import zlib
from array import array
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import Annotated, Any, Literal

import msgspec

from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.integers import decimal
from fibnim.kernel.automata.automaton import AUTOMATON_TRACKS, Automaton
from fibnim.kernel.automata.certificate import (
    AutomataCertificate,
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
from fibnim.kernel.automata.formula import Linear
from fibnim.kernel.automata.rule_numerals import NUMERATION_WINDOW
from fibnim.kernel.automata.unknowns import Unknown, View
from fibnim.language.definedness import has_value
from fibnim.language.games import BUILT_IN_FUNCTIONS, is_built_in
from fibnim.language.numeral_functions import in_numeration
from fibnim.language.theory import Theory
from fibnim.language.tree import Call, Function
from fibnim.limits import FIGURES
from fibnim.numerals.numeration import Numeration
from fibnim.reading import quoted
from fibnim.store.schema import Record

STORED_STATES, STORED_TEXT = 3_000_000, 300_000_000
_LONGEST_PLAIN = 500_000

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
    rows: str = ""
    packed: bytes = b""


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
    backwards: bool = False
    enough: _Place | None = None
    atom: _StoredAtom | None = None


class _StoredDecision(Record):
    strides: dict[_Name, Annotated[int, msgspec.Meta(ge=-1, le=10**6)]]
    steps: list[_StoredStep]


class _StoredGuess(Record):
    name: _Name
    arity: _Track
    automaton: _Place
    argument: _Name
    decision: _StoredDecision
    built_in: bool = False
    has_value: bool = False
    fixed: dict[_Name, _Integer] = msgspec.field(default_factory=dict)
    view: View = View.WHOLE
    number: _Integer = "0"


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


class AutomataWriter:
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
        if isinstance(operation, Project):
            stored.backwards = operation.backwards
            stored.enough = None if operation.enough is None else self.place(operation.enough)
        if isinstance(operation, Satisfying):
            atom: Any = operation.atom
            terms = [(kind, int(track), decimal(times)) for kind, track, times in atom.terms]
            stored.atom = _StoredAtom(terms, atom.op, decimal(atom.constant), decimal(atom.modulus))
        return stored

    def decision(self, decision: Decision) -> _StoredDecision:
        return _StoredDecision(dict(decision.strides), list(map(self._step, decision.steps)))

    def _guess(self, guess: Guess) -> _StoredGuess:
        unknown, subject = guess.unknown, guess.unknown.subject
        return _StoredGuess(
            subject.name,
            len(subject.parameters),
            self.place(guess.automaton),
            guess.argument,
            self.decision(guess.decision),
            unknown.game is not None and is_built_in(unknown.game),
            subject is not unknown.function,
            {name: decimal(value) for name, value in unknown.fixed},
            unknown.view,
            decimal(unknown.number),
        )

    def setting(self, setting: Setting) -> _StoredSetting:
        guesses = list(map(self._guess, setting.guesses))
        first, recurrence = setting.numeration.first, setting.numeration.recurrence
        return _StoredSetting(list(map(decimal, first)), list(map(decimal, recurrence)), guesses)

    def automata(self) -> list[_StoredAutomaton]:
        return list(map(_stored, self._places))


def _stored(automaton: Automaton) -> _StoredAutomaton:
    moves = list(map("{}:{}".format, automaton.letters, automaton.targets))
    rows = zip(automaton.finals, pairwise(automaton.offsets), strict=True)
    text = ";".join("*" * final + " ".join(moves[begin:end]) for final, (begin, end) in rows)
    if len(text) <= _LONGEST_PLAIN:
        return _StoredAutomaton(automaton.radix, automaton.width, text)
    return _StoredAutomaton(
        automaton.radix, automaton.width, packed=zlib.compress(text.encode(), 2)
    )


def _unpack(stored: list[_StoredAutomaton]) -> None:
    room = STORED_TEXT
    for each in (each for each in stored if each.packed):
        unpacker = zlib.decompressobj()
        with suppress(zlib.error):
            each.rows += unpacker.decompress(each.packed, room + 1).decode("latin-1")
        if (room := room - len(each.rows)) < 0:
            raise LimitExceeded(
                f"a stored proof's automata have at most {STORED_TEXT:,} characters"
            )
        if not unpacker.eof:
            raise InvalidInput("a packed automaton is damaged")


class AutomataReader:
    """Its input may be anything. The kernel checks that the automata are well formed."""

    def __init__(self, automata: object, theory: Theory) -> None:
        stored = msgspec.convert(automata, list[_StoredAutomaton])
        _unpack(stored)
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
            Step(_operation(s, named), (*map(named, s.operands),), named(s.result)) for s in stored
        )

    def decision(self, document: object) -> Decision:
        return self._decision(msgspec.convert(document, _StoredDecision))

    def _decision(self, stored: _StoredDecision) -> Decision:
        return Decision(tuple(stored.strides.items()), self._steps(stored.steps))

    def setting(self, document: object) -> Setting:
        stored = msgspec.convert(document, _StoredSetting)
        guesses = tuple(map(self._guess, stored.guesses))
        first, recurrence = (tuple(map(int, each)) for each in (stored.first, stored.recurrence))
        return Setting(Numeration(first, recurrence), guesses)

    def _guess(self, stored: _StoredGuess) -> Guess:
        function, fixed = self._function(stored), stored.fixed.items()
        unknown = Unknown(
            has_value(function) if stored.has_value else function,
            tuple((name, int(value)) for name, value in fixed),
            stored.view,
            int(stored.number),
        )
        decision = Decision(
            tuple(stored.decision.strides.items()), self._steps(stored.decision.steps)
        )
        return Guess(unknown, self.automaton(stored.automaton), stored.argument, decision)

    def _function(self, stored: _StoredGuess) -> Function:
        named = (BUILT_IN_FUNCTIONS if stored.built_in else self._theory.functions).get(stored.name)
        if named is not None and stored.arity >= len(named.parameters):
            call = in_numeration(Call(named.called_with(stored.arity)), self._theory.numeration)
            if isinstance(call, Call) and call.function.defined_like.recursive:
                return call.function.defined_like
        raise InvalidInput(
            f"a guess is for {quoted(stored.name)}, which is no recursive definition"
        )


def _operation(step: _StoredStep, named: Callable[[int], Automaton]) -> Operation:
    places: Any = tuple(step.places)
    match step.operation, step.atom:
        case "meet", None if step.keep:
            return Meet(places)
        case "project", None if step.keep:
            enough = None if step.enough is None else named(step.enough)
            return Project(places, step.backwards, enough)
        case "within", None:
            return Within(places, step.keep)
        case "satisfying", _StoredAtom(terms, op, constant, modulus):
            parts = tuple((kind, str(track), int(times)) for kind, track, times in terms)
            return Satisfying(Linear(parts, op, int(constant), int(modulus)), places, step.keep)
    raise InvalidInput(f"a stored step `{step.operation}` is damaged")


def _automaton(stored: _StoredAutomaton) -> Automaton:
    rows = stored.rows.split(";")
    if not all(map(_ROW.fullmatch, rows)):
        raise InvalidInput("a row of a stored automaton is damaged")
    numbers = array("i", map(int, stored.rows.translate(str.maketrans("*:;", "   ")).split()))
    offsets = array("i", accumulate((row.count(":") for row in rows), initial=0))
    finals = bytes(row.startswith("*") for row in rows)
    return Automaton(stored.radix, stored.tracks, offsets, numbers[::2], numbers[1::2], finals)


def to_document(certificate: AutomataCertificate) -> _StoredCertificate:
    writer = AutomataWriter()
    setting = writer.setting(certificate.setting)
    undefined, failures, premise = map(
        writer.decision, (certificate.undefined, certificate.failures, certificate.premise)
    )
    return _StoredCertificate(
        setting, certificate.eager, undefined, failures, premise, writer.automata()
    )


def from_document(document: object, theory: Theory) -> AutomataCertificate:
    stored = msgspec.convert(document, _StoredCertificate)
    reader = AutomataReader(stored.automata, theory)
    decisions = map(reader.decision, (stored.undefined, stored.failures, stored.premise))
    return AutomataCertificate(reader.setting(stored.setting), stored.eager, *decisions)
