"""A proof by automata, as JSON values and in words.

Each automaton is stored once, as text: its states' rows, separated by `;`, each a list of moves
`letter:target`. A row starts with `*` if its state accepts.
"""

import re
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Factor
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Certificate, Decision, Guess, Setting, Step, Steps
from fibnim.kernel.automata.formula import Unknown
from fibnim.kernel.automata.steps import AUTOMATON_TRACKS
from fibnim.language.definedness import HAS_VALUE, has_value
from fibnim.language.theory import Theory
from fibnim.language.tree import Function
from fibnim.reading import quoted, read_factor
from fibnim.store.automata_prose import explain as explain

STORED_STATES = 1_500_000

T = TypeVar("T")
_Place = Annotated[int, msgspec.Meta(ge=-1, le=10**7)]
_Name = Annotated[str, msgspec.Meta(max_length=200)]
_StoredSteps = list[
    tuple[
        Literal["valid", "any", "meet", "filter", "project", "open", "close"],
        _Place,
        _Place,
        Annotated[tuple[_Name, ...], msgspec.Meta(max_length=AUTOMATON_TRACKS)],
        _Place,
    ]
]
_ROW = re.compile(r"\*?(?: ?[0-9]{1,4}:[0-9]{1,8}(?![0-9])){0,4096}+")


class _Record(msgspec.Struct, forbid_unknown_fields=True):
    pass


class _StoredAutomaton(_Record):
    tracks: Annotated[int, msgspec.Meta(ge=0, le=AUTOMATON_TRACKS)]
    rows: str


class _StoredDecision(_Record):
    strides: dict[_Name, Annotated[int, msgspec.Meta(ge=-1, le=10**6)]]
    steps: _StoredSteps


class _StoredGuess(_Record):
    name: _Name
    defined: bool
    arity: Annotated[int, msgspec.Meta(ge=0, le=AUTOMATON_TRACKS)]
    value: Annotated[int, msgspec.Meta(ge=0, le=1_000)] | None
    automaton: _Place
    proofs: list[_StoredSteps]


class _StoredSetting(_Record):
    numerals: _Name | None
    guesses: list[_StoredGuess]


class _StoredCertificate(_Record):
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

    def place(self, automaton: Automaton | None) -> int:
        return -1 if automaton is None else self._places.setdefault(automaton, len(self._places))

    def steps(self, steps: Steps) -> list[object]:
        return [[s.op, s.first, s.second, list(s.tracks), self.place(s.result)] for s in steps]

    def decision(self, decision: Decision) -> dict[str, object]:
        return {"strides": dict(decision.strides), "steps": self.steps(decision.steps)}

    def setting(self, setting: Setting) -> dict[str, object]:
        guesses = [
            {
                "name": getattr(guess.unknown.function, "name", guess.unknown.function),
                "defined": isinstance(guess.unknown.function, Function),
                "arity": guess.unknown.arity,
                "value": guess.unknown.value,
                "automaton": self.place(guess.automaton),
                "proofs": list(map(self.steps, guess.proofs)),
            }
            for guess in setting.guesses
        ]
        factor = setting.base and setting.base.factor
        return {"numerals": factor and str(factor), "guesses": guesses}

    def automata(self) -> list[dict[str, object]]:
        return [{"tracks": each.width, "rows": _rows(each)} for each in self._places]


def _rows(automaton: Automaton) -> str:
    return ";".join(
        "*" * (state in automaton.accepting) + " ".join(f"{a}:{to}" for a, to in row.items())
        for state, row in enumerate(automaton.moves)
    )


class Reader:
    """Its input may be anything. The kernel checks that the automata are well formed."""

    def __init__(self, automata: object, theory: Theory) -> None:
        stored = _converted(automata, list[_StoredAutomaton])
        if sum(each.rows.count(";") + 1 for each in stored) > STORED_STATES:
            raise LimitExceeded(f"a stored proof has at most {STORED_STATES:,} states in all")
        self._automata, self._theory = list(map(_automaton, stored)), theory

    def automaton(self, place: int) -> Automaton:
        if not 0 <= place < len(self._automata):
            raise InvalidInput("a step names an automaton that is not stored")
        return self._automata[place]

    def steps(self, document: object) -> Steps:
        return tuple(
            Step(op, first, second, tracks, None if result < 0 else self.automaton(result))
            for op, first, second, tracks, result in _converted(document, _StoredSteps)
        )

    def decision(self, document: object) -> Decision:
        stored = _converted(document, _StoredDecision)
        return Decision(tuple(stored.strides.items()), self.steps(stored.steps))

    def setting(self, document: object) -> Setting:
        stored = _converted(document, _StoredSetting)
        guesses = tuple(
            Guess(
                Unknown(self._function(g.name) if g.defined else g.name, g.arity, g.value),
                self.automaton(g.automaton),
                tuple(map(self.steps, g.proofs)),
            )
            for g in stored.guesses
        )
        base = None if stored.numerals is None else Factor(read_factor(stored.numerals))
        return Setting(base, guesses)

    def _function(self, name: str) -> Function:
        function = self._theory.functions.get(name)
        if function is not None and function.recursive:
            return function
        function = self._theory.functions.get(name.removesuffix(HAS_VALUE))
        if function is not None and function.recursive:
            return has_value(function)
        raise InvalidInput(f"a guess is for {quoted(name)}, which is no recursive definition")


def _automaton(stored: _StoredAutomaton) -> Automaton:
    moves, accepting = [], set()
    for state, row in enumerate(stored.rows.split(";")):
        if not _ROW.fullmatch(row):
            raise InvalidInput("a row of a stored automaton is damaged")
        if row.startswith("*"):
            accepting.add(state)
        numbers = list(map(int, row.lstrip("*").replace(":", " ").split()))
        moves.append(dict(zip(numbers[::2], numbers[1::2], strict=True)))
    return Automaton(stored.tracks, tuple(moves), frozenset(accepting))


def _converted(document: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(document, kind)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"a proof by automata is damaged: {str(error)[:200]}") from None


def to_document(certificate: Certificate) -> dict[str, object]:
    writer = Writer()
    return {
        "setting": writer.setting(certificate.setting),
        "eager": certificate.eager,
        "undefined": writer.decision(certificate.undefined),
        "failures": writer.decision(certificate.failures),
        "premise": writer.decision(certificate.premise),
        "automata": writer.automata(),
    }


def from_document(document: object, theory: Theory) -> Certificate:
    stored = _converted(document, _StoredCertificate)
    reader = Reader(stored.automata, theory)
    decisions = map(reader.decision, (stored.undefined, stored.failures, stored.premise))
    return Certificate(reader.setting(stored.setting), stored.eager, *decisions)
