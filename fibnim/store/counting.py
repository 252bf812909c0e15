"""A proof about counts, as JSON values and in words.

Ceilings are stored as text: `;` between nodes, a space between a node's ceilings, and `,` between
the bounds in one, where `*` is no bound.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import msgspec

from fibnim import limits
from fibnim.errors import InvalidInput
from fibnim.integers import counted, decimal
from fibnim.kernel.automata.numeration import Numeration
from fibnim.kernel.counting.certificate import (
    ByPaths,
    Ceilings,
    Certificate,
    Constant,
    Impossible,
    Reason,
)
from fibnim.kernel.counting.checker import Checked
from fibnim.kernel.counting.paths import Path
from fibnim.kernel.counting.values import Way
from fibnim.kernel.counting.weights import Ceiling
from fibnim.kernel.theorem import Theorem
from fibnim.language.printing import text_of
from fibnim.language.theory import Theory
from fibnim.language.tree import all_of
from fibnim.reading import read_integer
from fibnim.store.automata import Reader, Writer
from fibnim.store.automata_prose import setting_words

STORED_CEILINGS = 1_500_000

_BOUND = re.compile(r"\*|-?[0-9]{1,18}")
_LINES_SHOWN, _LINE_LENGTH, _NODES_SHOWN = 60, 400, 40
_Small = Annotated[int, msgspec.Meta(ge=0, le=10**6)]


class _Record(msgspec.Struct, forbid_unknown_fields=True):
    pass


class _Impossible(_Record, tag="impossible"):
    pass


class _Constant(_Record, tag="constant"):
    place: _Small
    value: str


class _Ceilings(_Record, tag="ceilings"):
    blends: Annotated[list[tuple[_Small, ...]], msgspec.Meta(max_length=limits.COUNTED_PARTS)]
    ceilings: str


class _Paths(_Record):
    strides: dict[str, _Small]
    eager: bool
    opened: Annotated[str, msgspec.Meta(pattern="^[01]*$")]
    reasons: list[_Impossible | _Constant | _Ceilings]
    example: dict[str, str]


class _Certificate(_Record):
    setting: Any
    decisions: dict[str, Any]
    ways: list[Way]
    paths: _Paths | None
    automata: Any


def to_document(certificate: Certificate) -> object:
    writer, paths = Writer(), certificate.paths
    stored = _Certificate(
        writer.setting(certificate.setting),
        {label: writer.decision(decision) for label, decision in certificate.decisions.items()},
        list(certificate.ways),
        None if paths is None else _stored_paths(paths),
        writer.automata(),
    )
    return msgspec.json.decode(msgspec.json.encode(stored))


def _stored_paths(paths: ByPaths) -> _Paths:
    opened = "".join(str(int(answer)) for answer in paths.opened)
    example = {name: decimal(value) for name, value in paths.example.items()}
    reasons = list(map(_stored_reason, paths.reasons))
    return _Paths(dict(paths.strides), paths.eager, opened, reasons, example)


def _stored_reason(reason: Reason) -> _Impossible | _Constant | _Ceilings:
    if isinstance(reason, Constant):
        return _Constant(reason.place, decimal(reason.value))
    if isinstance(reason, Ceilings):
        return _Ceilings(list(reason.blends), ";".join(map(_node_text, reason.ceilings)))
    return _Impossible()


def _node_text(ceilings: Sequence[Ceiling]) -> str:
    return " ".join(",".join("*" if b is None else str(b) for b in each) for each in ceilings)


def from_document(document: object, theory: Theory) -> Certificate:
    try:
        stored = msgspec.convert(document, _Certificate)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"a proof about counts is damaged: {str(error)[:200]}") from None
    reader = Reader(stored.automata, theory)
    decisions = {label: reader.decision(each) for label, each in stored.decisions.items()}
    paths = None if stored.paths is None else _read_paths(stored.paths)
    return Certificate(reader.setting(stored.setting), decisions, tuple(stored.ways), paths)


def _read_paths(stored: _Paths) -> ByPaths:
    texts = [reason.ceilings for reason in stored.reasons if isinstance(reason, _Ceilings)]
    if sum(text.count(mark) for text in texts for mark in "; ,") > STORED_CEILINGS:
        raise InvalidInput(f"a stored proof has at most {STORED_CEILINGS:,} bounds")
    example = {name: read_integer(text, "an example") for name, text in stored.example.items()}
    opened = tuple(answer == "1" for answer in stored.opened)
    reasons = tuple(map(_read_reason, stored.reasons))
    return ByPaths(stored.strides, stored.eager, opened, reasons, example)


def _read_reason(stored: _Impossible | _Constant | _Ceilings) -> Reason:
    if isinstance(stored, _Constant):
        return Constant(stored.place, read_integer(stored.value, "a constant"))
    if isinstance(stored, _Impossible):
        return Impossible()
    nodes = (
        tuple(tuple(map(_read_bound, each.split(","))) for each in node.split())
        for node in stored.ceilings.split(";")
    )
    return Ceilings(tuple(stored.blends), tuple(nodes))


def _read_bound(text: str) -> int | None:
    if not _BOUND.fullmatch(text):
        raise InvalidInput("a stored ceiling is damaged")
    return None if text == "*" else int(text)


def explain(theorem: Theorem) -> str:
    certificate, checked = theorem.certificate, theorem.details
    assert isinstance(certificate, Certificate)
    assert isinstance(checked, Checked)
    setting, paths = certificate.setting, certificate.paths
    paragraphs = list(setting_words(setting, Numeration(setting.base or theorem.goal.rule)))
    if paths is None:
        paragraphs.append(
            "Each case is evaluated. A long sum is multiplied out into products, and each product "
            "is a weighted count of the words that one automaton accepts between the numerals of "
            "the range's ends. The same count shows that every summand has a value."
        )
    else:
        paragraphs += _path_words(paths, checked.paths)
    sizes = [f"{counted(size, 'state')}: {text_of(tree)}" for tree, size in checked.predicates]
    if sizes:
        paragraphs += [
            "The kernel verifies an automaton for each of these predicates, step by step. Names "
            "that start with `_v` hold values, and those with `_n` are summed over:",
            _code(sizes),
        ]
    return "\n\n".join(paragraphs)


def _path_words(argument: ByPaths, paths: Sequence[Path]) -> Iterator[str]:
    held = "".join(
        f" From here on `{name}` is the digit whose index is {f'{s} * ' * (s > 1)}{name}."
        for name, s in argument.strides.items()
    )
    example = ", ".join(f"{name} = {decimal(value)}" for name, value in argument.example.items())
    yield (
        f"The premise is met at `{example}`. A case that is false, or has no value, would meet "
        f"all the conditions in one of {counted(len(paths), 'list')}.{held}"
    )
    for number, (path, reason) in enumerate(zip(paths, argument.reasons, strict=True), 1):
        conditions = text_of(all_of(*path.context.conditions))
        yield f"List {number}:"
        yield _code([conditions, *(f"{text_of(tree)} > 0" for tree in path.positive)])
        yield from _reason_words(path, reason)


def _reason_words(path: Path, reason: Reason) -> Iterator[str]:
    if isinstance(reason, Impossible):
        yield "The automaton of its first line accepts nothing."
    elif isinstance(reason, Constant):
        yield (
            f"The left side of line {reason.place + 2} is always {decimal(reason.value)}. It is a "
            "linear function of a vector of path counts, on which each column of digits acts "
            "linearly, and the kernel finds that value on a basis of all the vectors that occur."
        )
    else:
        yield "So these would all be positive:"
        yield _code([text_of(path.blended(blend)) for blend in reason.blends])
        yield (
            "Each is a sum of weights along the automaton's run. At each of "
            f"{counted(len(reason.ceilings), 'node')} the weights so far stay within one of that "
            "node's ceilings (`*` is no bound), since every step keeps that true. No ceiling at an "
            "accepting node lets them all be positive."
        )
        if len(reason.ceilings) <= _NODES_SHOWN:
            yield _code([f"{n}: {_node_text(each)}" for n, each in enumerate(reason.ceilings)])


def _code(lines: Sequence[str]) -> str:
    shown = [line[:_LINE_LENGTH] + "..." * (len(line) > _LINE_LENGTH) for line in lines]
    shown[_LINES_SHOWN:] = ["... (the rest is in certificate.json)"] * (len(lines) > _LINES_SHOWN)
    return "\n".join(f"    {line}" for line in shown)
