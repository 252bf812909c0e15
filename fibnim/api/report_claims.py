"""Which claims a report covers: the catalogue's, and those of the caller's files."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from fibnim.api.checking import suite_rows
from fibnim.api.inputs import DEFAULT_FACTOR, SUITE_FACTORS
from fibnim.claims.claim import Claim
from fibnim.claims.files import catalogue, read_claims, theory_in
from fibnim.engines.engine import NoRule, OneRule
from fibnim.errors import InvalidInput, located
from fibnim.games.caps import Factor, Rule
from fibnim.language.statement import Span, read_statement, require_names
from fibnim.language.theory import PRELUDE, Theory
from fibnim.reading import did_you_mean, quoted, read_text
from fibnim.report.written.document import Json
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

    def theory(self) -> Theory:
        with located(self.label):
            return theory_in(self.text)

    def claims(self, ranges: Mapping[str, Span] | None = None) -> tuple[Claim, ...]:
        """A file with a game needs none."""
        if self.theory().games and not re.search(r"\[\[\s*claim\s*\]\]|claim\s*=", self.text):
            return ()
        with located(self.label):
            return read_claims(self.text, ranges=ranges, origin=self.label)

    def meaning(self) -> object:
        """What it says, whatever its comments and layout."""
        claims = [(c.name, c.about, c.statement, c.expect, c.factors) for c in self.claims()]
        return claims, [game.entry for game in self.theory().games.values()]


def open_claim_file(given: str | PathLike[str]) -> ClaimFile:
    text, path = read_text(given), Path(given)
    if path.is_absolute() and path.resolve().is_relative_to(Path.cwd()):
        path = path.resolve().relative_to(Path.cwd())
    name = "".join(letter if letter.isprintable() else "?" for letter in path.name)
    portable = not path.is_absolute() and path.as_posix().isprintable()
    return ClaimFile(name, path.as_posix() if portable else None, text)


def distinct(files: Iterable[ClaimFile]) -> list[ClaimFile]:
    return list({file.text: file for file in files}.values())


def rule_of(file: ClaimFile, rows: Sequence[Row]) -> Rule:
    """The one under which its games and definitions are shown, if they follow one."""
    subjects = (row.subject for row in rows if row.claim.origin == file.label)
    rules = [subject.rule for subject in subjects if isinstance(subject, OneRule)]
    usual = Factor(DEFAULT_FACTOR)
    return rules[0] if rules and usual not in rules else usual


def report_rows(
    files: Sequence[ClaimFile],
    names: Sequence[str] | None,
    rules: list[Rule] | None,
    spans: Mapping[str, Span],
    engines: Collection[str] = ENGINES,
    with_catalogue: bool = True,
) -> tuple[list[Row], list[str]]:
    """The rows, and notes on what was left out."""
    if not (files or with_catalogue):
        raise InvalidInput("--no-catalogue leaves nothing to report on; name a claim file")
    built_in = [claim.name for claim in catalogue()] * with_catalogue
    by_file = [(file, file.claims(spans)) for file in distinct(files)]
    _require_known(names, [*built_in, *(claim.name for _, own in by_file for claim in own)])
    wanted = None if names is None and built_in else [n for n in names or () if n in built_in]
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
        more = more if with_catalogue else _without_idle_factors(more)
        rows += [replace(row, shown=row.claim.name in asked) for row in more]
    if spans and ranged == len(rows):
        raise InvalidInput("--range applies to claim files and to claims named with --claim")
    variables = (name for row in rows[ranged:] if row.shown for name in row.claim.statement.names)
    require_names(spans, list(dict.fromkeys(variables)))
    rows[ranged:] = (_with_ranges(row, spans) for row in rows[ranged:])
    return rows, notes


def same_statement(
    files: Sequence[ClaimFile], rows: Mapping[str, Row], stored: Json, fresh: Json
) -> bool:
    """Whether a stored result's statement, however it was printed, means what its row's does."""
    if stored["statement"] == fresh["statement"]:
        return True
    claim = rows[fresh["claim"]].claim
    theory = next((file.theory() for file in files if file.label == claim.origin), PRELUDE)
    premise, _, holds = stored["statement"].rpartition(": ")
    ranges = {each.name: (each.low, each.high) for each in claim.statement.variables}
    theory = theory.in_numeration(claim.statement.numeration)
    try:
        said = read_statement(holds, premise.removeprefix("given ") or None, ranges, theory)
    except InvalidInput:
        return False
    return said.key == claim.statement.key


def _without_idle_factors(rows: Sequence[Row]) -> list[Row]:
    """A claim of plain arithmetic is the same at every factor, so it is run once, at none."""
    kept: dict[tuple[str, object], Row] = {}
    for row in rows:
        is_plain = not (row.claim.statement.sources or row.claim.needs_factor)
        row = replace(row, subject=NoRule()) if is_plain else row
        kept[row.claim.name, row.subject] = row
    return list(kept.values())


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
