"""Which claims a report covers: the catalogue's, and those of the caller's files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from fibnim.api.checking import suite_rows
from fibnim.api.inputs import SUITE_FACTORS
from fibnim.claims.claim import Claim
from fibnim.claims.files import catalogue, read_claims
from fibnim.errors import InvalidInput
from fibnim.games.caps import Factor, Rule
from fibnim.language.statement import Span, require_names
from fibnim.reading import did_you_mean, quoted, read_text
from fibnim.running.lineup import ENGINES
from fibnim.running.rows import Row, select_rows


@dataclass(frozen=True)
class ClaimFile:
    """A report keeps a copy. `path` is relative, or None where it would be this machine's own."""

    name: str
    path: str | None
    text: str

    @property
    def label(self) -> str:
        return self.path or self.name

    def claims(self) -> tuple[Claim, ...]:
        try:
            return read_claims(self.text, origin=self.label)
        except InvalidInput as error:
            raise type(error)(f"{self.label}: {error}") from None


def open_claim_file(given: str | PathLike[str]) -> ClaimFile:
    text, path = read_text(given), Path(given)
    if path.is_absolute() and path.resolve().is_relative_to(Path.cwd()):
        path = path.resolve().relative_to(Path.cwd())
    name = "".join(letter if letter.isprintable() else "?" for letter in path.name)
    portable = not path.is_absolute() and path.as_posix().isprintable()
    return ClaimFile(name, path.as_posix() if portable else None, text)


def distinct(files: Iterable[ClaimFile]) -> list[ClaimFile]:
    return list({file.text: file for file in files}.values())


def report_rows(
    files: Sequence[ClaimFile],
    names: Sequence[str] | None,
    rules: list[Rule] | None,
    spans: Mapping[str, Span],
    engines: Sequence[str] = ENGINES,
) -> tuple[list[Row], list[str]]:
    """The rows, and notes on what was left out."""
    built_in = [claim.name for claim in catalogue()]
    by_file = [(file, file.claims()) for file in distinct(files)]
    _require_known(names, [*built_in, *(claim.name for _, own in by_file for claim in own)])
    wanted = None if names is None else [name for name in names if name in built_in]
    rows, notes = ([], []) if wanted == [] else suite_rows(rules, wanted, engines)
    own, asked = _told_apart(by_file, names, set(built_in))
    # Narrowing the whole catalogue for the sake of one file's variable would undo its proofs.
    ranged = len(rows) if names is None else 0
    if own:
        # Unlike the catalogue, they get no row over all factors: `check` gives them none.
        factors = rules or [Factor(each) for each in SUITE_FACTORS]
        chosen = rules is not None
        notes += select_rows([c for c in own if c.name in asked], factors, chosen=chosen)[1]
        # Those that were not asked for may still serve as lemmas.
        more = select_rows(own, factors, chosen=chosen)[0]
        rows += [replace(row, shown=row.claim.name in asked) for row in more]
    if spans and ranged == len(rows):
        raise InvalidInput("--range applies to claim files and to claims named with --claim")
    variables = (name for row in rows[ranged:] if row.shown for name in row.claim.statement.names)
    require_names(spans, list(dict.fromkeys(variables)))
    rows[ranged:] = (_with_ranges(row, spans) for row in rows[ranged:])
    return rows, notes


def _require_known(names: Sequence[str] | None, known: Sequence[str]) -> None:
    for name in names or ():
        if name not in known:
            hint = did_you_mean(name, known) or f"; the claims are {', '.join(known[:30])}"
            raise InvalidInput(f"there is no claim {quoted(name)}{hint}")


def _told_apart(
    by_file: Iterable[tuple[ClaimFile, Sequence[Claim]]],
    names: Sequence[str] | None,
    taken: set[str],
) -> tuple[list[Claim], set[str]]:
    """The files' claims, and the names of those asked for. A name that is taken gets its file's."""
    own, asked = [], set()
    for file, claims in by_file:
        # A file with none of the names would otherwise have been given for nothing.
        whole = not any(claim.name in (names or ()) for claim in claims)
        renamed: dict[str, str] = {}
        for claim in claims:
            name, copies = claim.name, 0
            while name in taken:
                copies += 1
                name = f"{claim.name} ({file.name}{f', {copies}' * (copies > 1)})"
            taken.add(name)
            renamed[claim.name] = name
            own.append(replace(claim, name=name, uses=tuple(renamed[n] for n in claim.uses)))
            if whole or claim.name in (names or ()):
                asked.add(name)
    return own, asked


def _with_ranges(row: Row, spans: Mapping[str, Span]) -> Row:
    return replace(row, claim=replace(row.claim, statement=row.claim.statement.with_ranges(spans)))
