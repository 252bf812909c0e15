"""A file of finished units, so that a killed run resumes. One JSON document to a line.

The first line says which run it belongs to. Proofs are never stored: they are checked again.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from fibnim.digests import digest
from fibnim.engines.engine import Effort
from fibnim.engines.task import Finding
from fibnim.errors import InvalidInput
from fibnim.integers import decimal, from_decimal
from fibnim.language.game import GameFunction, functions_within
from fibnim.language.games import is_built_in
from fibnim.language.numeral_functions import Matches, NumeralFunction
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    TRUE,
    Apply,
    Call,
    ConstantTable,
    Function,
    Name,
    Number,
    Recur,
    Tree,
    Truth,
    children,
)
from fibnim.running.rows import Row
from fibnim.writing import CHECKPOINT, append_to_file, require_writable_file, write_file

Before = TypeVar("Before")
After = TypeVar("After")

FORMAT = 1
_KIND = "fibnim checkpoint"
_LONGEST_LINE = 1_000_000


class _Header(msgspec.Struct):
    format: int
    kind: Literal["fibnim checkpoint"]
    run: dict[str, str] = {}


class _FinishedUnit(msgspec.Struct, forbid_unknown_fields=True):
    """Integers that may be huge are text. `sum` is a digest of the rest."""

    unit: str
    cases: int
    met: int
    example: dict[str, str] | None
    stopped_at: dict[str, str] | None
    details: dict[str, str]
    sum: str = ""

    def fresh_sum(self) -> str:
        fields = {key: value for key, value in msgspec.to_builtins(self).items() if key != "sum"}
        return digest(json.dumps(fields, sort_keys=True))


class Checkpoint:
    def __init__(self, path: Path, run: Mapping[str, str]) -> None:
        """`run` describes the claims, rules and bounds, and must match an existing file's."""
        self._path = path
        self.finished: dict[str, Finding] = {}
        require_writable_file(path, CHECKPOINT)
        if path.is_file() and path.stat().st_size:
            self._load(run)
        if not self.finished:
            header = json.dumps({"format": FORMAT, "kind": _KIND, "run": run})
            write_file(path, header + "\n", CHECKPOINT)

    @classmethod
    def of_run(cls, path: Path, rows: Sequence[Row], effort: Effort) -> "Checkpoint":
        statements = dict.fromkeys(row.claim.statement for row in rows)
        run = {
            "claims": digest(" ".join(map(fingerprint, statements))),
            "factors": digest(", ".join(dict.fromkeys(row.where for row in rows))),
            "bounds": f"heaps to {effort.max_heap}, {effort.samples} samples, seed {effort.seed}",
            "games": ", ".join(entry.name for each in statements for entry in each.entries),
        }
        return cls(path, run)

    def record(self, unit: str, finding: Finding) -> None:
        example, stop = (_converted(c, decimal) for c in (finding.example, finding.stopped_at))
        entry = _FinishedUnit(unit, finding.cases, finding.met, example, stop, finding.details)
        entry.sum = entry.fresh_sum()
        append_to_file(self._path, json.dumps(msgspec.to_builtins(entry)) + "\n")

    def _load(self, run: Mapping[str, str]) -> None:
        try:
            with self._path.open("rb") as file:
                self._require_same_run(file.readline(_LONGEST_LINE), run)
                whole = file.tell()
                for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 2):
                    if not line.endswith(b"\n") and len(line) < _LONGEST_LINE:
                        # The run was killed in the middle of this line.
                        break
                    if line.strip():
                        self._read_entry(line, number)
                    whole = file.tell()
            append_to_file(self._path, "", keeping=whole)
        except OSError as error:
            raise InvalidInput(f"cannot use {self._path}: {error.strerror}") from None

    def _require_same_run(self, line: bytes, run: Mapping[str, str]) -> None:
        try:
            header = msgspec.json.decode(line.decode("utf-8-sig"), type=_Header)
        except (ValueError, msgspec.DecodeError, RecursionError):
            raise InvalidInput(
                f"{self._path} is not a fibnim checkpoint, and is left as it is; name a new file"
            ) from None
        if header.format != FORMAT:
            raise InvalidInput(f"{self._path} is from a later fibnim; upgrade, or name a new file")
        compared = [key for key in run if key != "games"]
        if run.get("games") and "games" not in header.run:
            # Such a file knows a game by a recursion that is no longer built. Each unit names its
            # own claim, so those about games are only swept again.
            compared = ["bounds"]
        if differing := [key for key in compared if header.run.get(key) != run[key]]:
            raise InvalidInput(
                f"{self._path} is from a run with other {' and '.join(differing)}; "
                "repeat that run's command, or name a new file"
            )

    def _read_entry(self, line: bytes, number: int) -> None:
        try:
            entry = msgspec.json.decode(line, type=_FinishedUnit)
            if entry.sum != entry.fresh_sum():
                raise ValueError
            example, stop = (_converted(c, from_decimal) for c in (entry.example, entry.stopped_at))
            found = Finding(entry.cases, entry.met, example, stop, entry.details)
            self.finished[entry.unit] = found
        except (ValueError, msgspec.DecodeError, ArithmeticError):
            raise InvalidInput(
                f"line {number} of {self._path} is damaged; delete that line, or name a new file"
            ) from None


def unit_key(row: Row, label: str) -> str:
    return f"{fingerprint(row.claim.statement)}, {row.where}, {label}"


def fingerprint(statement: Statement) -> str:
    """Stored files hold this, so it must not follow changes to how statements are printed."""

    def outline(tree: Tree) -> str:
        match tree:
            case Number(value) | Truth(value):
                return hex(value)
            case Name(name):
                return name
            case Apply(head):
                pass
            case Call(function):
                head = _called(function)
            case Recur():
                head = "recur"
            case _:
                head = f"{tree.op} {tree.name}"
        return f"({head} {' '.join(map(outline, children(tree)))})"

    ranges = [
        f"{v.name} {v.low:x} {'' if v.high is None else hex(v.high)}" for v in statement.variables
    ]
    definitions = [
        f"{each.name} {' '.join(each.parameters)} {outline(each.body or TRUE)}"
        for each in functions_within(statement.given, statement.holds)
        if not isinstance(each, GameFunction)
    ]
    definitions += [msgspec.json.encode(entry).decode() for entry in statement.entries]
    trees = outline(statement.given), outline(statement.holds)
    return digest(";".join([*trees, *ranges, *definitions]))


def _called(function: Function) -> str:
    """A name alone does not tell all functions apart."""
    match function:
        case GameFunction(game=game) if is_built_in(game):
            return function.name
        case NumeralFunction(numeration=numeration):
            return f"{function.name} in {numeration.spec}"
        case Matches(pattern=pattern, numeration=numeration):
            return f"matches {pattern.text} in {numeration and numeration.spec}"
        case ConstantTable(entries=entries):
            return f"table {' '.join(map(hex, entries))}"
    return f"call {function.name}"


def _converted(
    case: Mapping[str, Before] | None, convert: Callable[[Before], After]
) -> dict[str, After] | None:
    return None if case is None else {name: convert(value) for name, value in case.items()}
