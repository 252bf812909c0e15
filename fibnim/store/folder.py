"""The folder of `--out`. A run replaces its own claims' proofs there, and never any others."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from fibnim.claims.verdicts import Result, Verdict
from fibnim.digests import digest
from fibnim.engines.engine import EveryFactor, NoRule
from fibnim.errors import InvalidInput, Undecided
from fibnim.integers import counted
from fibnim.language.statement import Statement
from fibnim.progress import silent
from fibnim.reading import printable, quoted
from fibnim.running.rows import Row
from fibnim.store import schema
from fibnim.store.contents import Contents
from fibnim.store.opening import LaterFormat, OpenedFolder, open_folder
from fibnim.store.prose import proof_text
from fibnim.store.replaying import replayed
from fibnim.store.statements import read_stored_statement
from fibnim.writing import CERTIFICATE, PROOF_FOLDER, require_replaceable_folder, write_folder

_SETTLED = (Verdict.PROVED, Verdict.REFUTED)


@dataclass(frozen=True)
class _Earlier:
    """A result that is in the folder already. `statement` is None if it cannot be read."""

    claim: str
    source: str | None
    statement: Statement | None
    subject: schema.StoredSubject
    rule: str | None

    def is_under(self, row: Row) -> bool:
        if isinstance(row.subject, NoRule) or self.subject == "no rule":
            return True
        if isinstance(row.subject, EveryFactor) or self.subject == "every factor":
            return isinstance(row.subject, EveryFactor) and self.subject == "every factor"
        return self.rule == str(row.subject.rule)

    def is_said_by(self, row: Row) -> bool:
        return self.statement == row.claim.statement and self.is_under(row)


class ProofFolder:
    """Make one before the work starts: it refuses a folder where proofs or edits would be lost.

    `rows` are the run's. A run that cannot know its claims beforehand gives a `source` instead,
    which is any text that is the same just when the run is. `inputs` are its other files.
    """

    def __init__(
        self,
        path: Path,
        rows: Sequence[Row] = (),
        *,
        source: str | None = None,
        inputs: Iterable[Path | None] = (),
    ) -> None:
        self._path, self._rows, self._inputs = path, rows, list(inputs)
        self._source = source and digest(source)
        self._sources = {row.claim.name: self._source_of(row) for row in rows}
        self._require_room()

    def write(
        self, results: Sequence[Result], claim_file: str | None = None, drawing: str | None = None
    ) -> list[str]:
        """Store what is settled, with any claim file and SVG. It gives notes for the user."""
        earlier, name = self._require_room(), printable(self._path)
        contents, notes, unsettled = Contents(), [], []
        kept = self._kept(earlier, results)
        for result in results:
            result = kept.get((result.claim, result.where), result)
            try:
                if result.verdict in _SETTLED:
                    contents.add(result, self._sources.get(result.claim, self._source))
                    continue
            except InvalidInput as error:
                place = f" at {result.where}" * (result.where != NoRule.title)
                notes.append(f"{result.claim}{place} is not stored: {error}.")
            unsettled.append(result.claim)
        if not (contents.results or earlier or claim_file):
            return [*notes, f"Nothing was written to {name}: it holds only what is settled."]
        files = {"proof.md": proof_text(contents.results), **contents.files_beside()}
        extras = {"automaton.svg": drawing, schema.CLAIM_FILE: claim_file}
        files |= (beside := {file: text for file, text in extras.items() if text is not None})
        files = contents.with_certificate(files, unsettled=list(dict.fromkeys(unsettled)))
        write_folder(self._path, files, PROOF_FOLDER, inputs=self._inputs)
        if kept:
            names = ", ".join(dict.fromkeys(claim for claim, _ in kept))
            notes.append(f"Not settled this time, so its earlier proof is kept: {names}.")
        if beside:
            notes.append(f"Wrote {' and '.join(beside)} in {name}.")
        if not contents.results:
            return notes if drawing else [*notes, f"Nothing was settled, so {name} holds no proof."]
        stored = counted(len(contents.results), "settled result")
        return [*notes, f"Stored {stored} in {name}; `fibnim recheck` replays it."]

    def _require_room(self) -> OpenedFolder | None:
        require_replaceable_folder(self._path, PROOF_FOLDER, inputs=self._inputs)
        if (opened := _opened(self._path)) is None:
            return None
        if opened.recurrence is not None:
            raise _occupied(self._path, f"the certificate of factor {opened.recurrence.factor}")
        for each in _earlier_results(opened.stored):
            if not self._replaces(each, is_sourced=opened.stored.format > 1):
                raise _occupied(self._path, _described(each))
        return opened

    def _replaces(self, earlier: _Earlier, *, is_sourced: bool) -> bool:
        asked = [row for row in self._rows if row.shown]
        if any(map(earlier.is_said_by, asked)) or (self._source or "") == earlier.source:
            return True
        namesakes = [row for row in self._rows if row.claim.name == earlier.claim]
        if earlier.source is None:
            # Format 1 did not say which file a claim came from, so its name must do.
            is_same_file = not is_sourced and self._sources.get(earlier.claim) is not None
        else:
            is_same_file = earlier.source in self._sources.values()
        # A claim that has left its file goes from the folder too.
        return is_same_file and any(
            row.shown and earlier.is_under(row) for row in namesakes or self._rows
        )

    def _source_of(self, row: Row) -> str | None:
        """A file is known by the way to it from the folder, so the two may move together."""
        if row.claim.origin is None or not os.path.isfile(row.claim.origin):
            return digest("the catalogue") if row.claim.built_in else self._source
        way = os.path.realpath(row.claim.origin)
        with suppress(ValueError):
            way = os.path.relpath(way, os.path.realpath(self._path))
        return digest(printable(Path(way).as_posix()))

    def _kept(
        self, opened: OpenedFolder | None, results: Sequence[Result]
    ) -> Mapping[tuple[str, str], Result]:
        """Earlier results for the very statements that this run left open, checked again."""
        unsettled = {(r.claim, r.where) for r in results if r.verdict not in _SETTLED}
        rows = [row for row in self._rows if (row.claim.name, row.where) in unsettled]
        if opened is None or not rows:
            return {}
        wanted = {
            place: row
            for place, each in enumerate(_earlier_results(opened.stored))
            for row in filter(each.is_said_by, rows)
        }
        with suppress(InvalidInput, Undecided):
            again = replayed(opened.stored, silent) if wanted else []
            return {
                (row.claim.name, row.where): replace(again[place], claim=row.claim.name)
                for place, row in wanted.items()
            }
        return {}


def require_room_for_factor(path: Path, factor: Fraction) -> None:
    """A factor's certificate takes the place only of an earlier one for that factor."""
    require_replaceable_folder(path, PROOF_FOLDER)
    if (opened := _opened(path)) is None:
        return
    if opened.recurrence is None:
        for each in _earlier_results(opened.stored):
            raise _occupied(path, _described(each))
    elif opened.recurrence.factor != factor:
        raise _occupied(path, f"the certificate of factor {opened.recurrence.factor}")


def _opened(folder: Path) -> OpenedFolder | None:
    """A certificate that is damaged holds nothing that could be lost."""
    try:
        return open_folder(folder / CERTIFICATE)
    except LaterFormat:
        raise
    except InvalidInput:
        return None


def _earlier_results(stored: schema.StoredProofs) -> Iterable[_Earlier]:
    theorems: dict[int | None, schema.StoredTheorem] = dict(enumerate(stored.theorems))
    for entry in stored.results:
        statement, rule = None, None
        if (said := entry.refutation or theorems.get(entry.theorem)) is not None:
            rule = said.under.factor or said.under.rule
            with suppress(InvalidInput):
                statement = read_stored_statement(said.statement)[0]
        yield _Earlier(entry.claim, entry.source, statement, entry.subject, rule)


def _described(earlier: _Earlier) -> str:
    said = earlier.claim if earlier.source or not earlier.statement else str(earlier.statement)
    return f"a result for {quoted(said)} from another run"


def _occupied(path: Path, what: str) -> InvalidInput:
    return InvalidInput(
        f"{printable(path)} holds {what}, which would be lost; name another folder, or remove "
        "this one"
    )
