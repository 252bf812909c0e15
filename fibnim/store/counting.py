"""A proof about counts, as JSON values.

Ceilings are stored as text: `;` between nodes, a space between a node's ceilings, and `,` between
the bounds in one, where `*` is no bound.
"""

import re
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from fibnim import limits
from fibnim.errors import InvalidInput
from fibnim.integers import decimal
from fibnim.kernel.automata.certificate import Decision
from fibnim.kernel.counting.certificate import (
    ByPaths,
    Ceilings,
    Constant,
    CountingProof,
    Impossible,
    Reason,
)
from fibnim.kernel.counting.values import Way
from fibnim.kernel.counting.weights import Ceiling
from fibnim.language.theory import Theory
from fibnim.reading import read_integer
from fibnim.store.automata import AutomataReader, AutomataWriter
from fibnim.store.schema import Record

STORED_CEILINGS = 1_500_000

_BOUND = re.compile(r"\*|-?[0-9]{1,18}")
_Small = Annotated[int, msgspec.Meta(ge=0, le=10**6)]


class _Impossible(Record, tag="impossible"):
    pass


class _Constant(Record, tag="constant"):
    place: _Small
    value: str


class _Ceilings(Record, tag="ceilings"):
    multipliers: Annotated[list[tuple[_Small, ...]], msgspec.Meta(max_length=limits.COUNTED_PARTS)]
    ceilings: str


class _Paths(Record):
    scales: dict[str, _Small]
    eager: bool
    opened: Annotated[str, msgspec.Meta(pattern="^[01]*$")]
    reasons: list[_Impossible | _Constant | _Ceilings]
    example: dict[str, str]


class _StoredCounting(Record):
    setting: Any
    steps: Any
    ways: list[Way]
    paths: _Paths | None
    automata: Any


def to_document(certificate: CountingProof) -> Record:
    writer, paths = AutomataWriter(), certificate.paths
    return _StoredCounting(
        writer.setting(certificate.setting),
        writer.decision(Decision((), certificate.steps)),
        list(certificate.ways),
        None if paths is None else _stored_paths(paths),
        writer.automata(),
    )


def _stored_paths(paths: ByPaths) -> _Paths:
    opened = "".join(str(int(answer)) for answer in paths.opened)
    example = {name: decimal(value) for name, value in paths.example.items()}
    reasons = list(map(_stored_reason, paths.reasons))
    return _Paths(dict(paths.scales), paths.eager, opened, reasons, example)


def _stored_reason(reason: Reason) -> _Impossible | _Constant | _Ceilings:
    if isinstance(reason, Constant):
        return _Constant(reason.place, decimal(reason.value))
    if isinstance(reason, Ceilings):
        return _Ceilings(list(reason.multipliers), ";".join(map(_node_text, reason.ceilings)))
    return _Impossible()


def _node_text(ceilings: Sequence[Ceiling]) -> str:
    return " ".join(",".join("*" if b is None else str(b) for b in each) for each in ceilings)


def from_document(document: object, theory: Theory) -> CountingProof:
    stored = msgspec.convert(document, _StoredCounting)
    reader = AutomataReader(stored.automata, theory)
    steps = reader.decision(stored.steps).steps
    paths = None if stored.paths is None else _read_paths(stored.paths)
    return CountingProof(reader.setting(stored.setting), steps, tuple(stored.ways), paths)


def _read_paths(stored: _Paths) -> ByPaths:
    texts = [reason.ceilings for reason in stored.reasons if isinstance(reason, _Ceilings)]
    if sum(text.count(mark) for text in texts for mark in "; ,") > STORED_CEILINGS:
        raise InvalidInput(f"a stored proof has at most {STORED_CEILINGS:,} bounds")
    example = {name: read_integer(text, "an example") for name, text in stored.example.items()}
    opened = tuple(answer == "1" for answer in stored.opened)
    reasons = tuple(map(_read_reason, stored.reasons))
    return ByPaths(stored.scales, stored.eager, opened, reasons, example)


def _read_reason(stored: _Impossible | _Constant | _Ceilings) -> Reason:
    if isinstance(stored, _Constant):
        return Constant(stored.place, read_integer(stored.value, "a constant"))
    if isinstance(stored, _Impossible):
        return Impossible()
    nodes = (
        tuple(tuple(map(_read_bound, each.split(","))) for each in node.split())
        for node in stored.ceilings.split(";")
    )
    return Ceilings(tuple(stored.multipliers), tuple(nodes))


def _read_bound(text: str) -> int | None:
    if not _BOUND.fullmatch(text):
        raise InvalidInput("a stored ceiling is damaged")
    return None if text == "*" else int(text)
