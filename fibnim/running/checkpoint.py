"""A file of finished units, so that a killed run resumes. One JSON document to a line.

The first line says which run it belongs to. Proofs are never stored: they are checked again.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fibnim.digests import digest
from fibnim.engines.engine import Effort
from fibnim.engines.task import Finding
from fibnim.errors import InvalidInput
from fibnim.integers import decimal, from_decimal
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    TRUE,
    Apply,
    Call,
    Name,
    Number,
    Recur,
    Tree,
    Truth,
    children,
    functions_of,
)
from fibnim.running.rows import Row
from fibnim.writing import CHECKPOINT, append_to_file, require_writable_file, write_file

FORMAT = 1
_KIND = "fibnim checkpoint"
_LONGEST_LINE = 1_000_000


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
        }
        return cls(path, run)

    def record(self, unit: str, finding: Finding) -> None:
        entry = {
            "unit": unit,
            "cases": finding.cases,
            "met": finding.met,
            "example": _converted(finding.example, decimal),
            "stopped_at": _converted(finding.stopped_at, decimal),
            "details": finding.details,
        }
        append_to_file(self._path, json.dumps({**entry, "sum": _checksum(entry)}) + "\n")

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
            header = json.loads(line)
            if header["kind"] != _KIND:
                raise ValueError
            version, stored = header["format"], dict(header["run"])
        except (ValueError, TypeError, KeyError, RecursionError):
            raise InvalidInput(
                f"{self._path} is not a fibnim checkpoint, and is left as it is; name a new file"
            ) from None
        if version != FORMAT:
            raise InvalidInput(f"{self._path} is from a later fibnim; upgrade, or name a new file")
        if differing := [key for key in run if stored.get(key) != run[key]]:
            raise InvalidInput(
                f"{self._path} is from a run with other {' and '.join(differing)}; "
                "repeat that run's command, or name a new file"
            )

    def _read_entry(self, line: bytes, number: int) -> None:
        try:
            entry = json.loads(line)
            if entry.pop("sum") != _checksum(entry):
                raise ValueError
            example, stop = (_converted(entry[k], from_decimal) for k in ("example", "stopped_at"))
            found = Finding(entry["cases"], entry["met"], example, stop, entry["details"])
            self.finished[entry["unit"]] = found
        except (ValueError, TypeError, KeyError, AttributeError, ArithmeticError, RecursionError):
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
                head = f"call {function.name}"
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
        for each in functions_of(statement.given, statement.holds)
    ]
    trees = outline(statement.given), outline(statement.holds)
    return digest(";".join([*trees, *ranges, *definitions]))


def _checksum(entry: Mapping[str, object]) -> str:
    return digest(json.dumps(entry, sort_keys=True))


def _converted(case: Mapping[str, Any] | None, convert: Any) -> dict[str, Any] | None:
    return None if case is None else {name: convert(value) for name, value in case.items()}
