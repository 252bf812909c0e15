"""A proof by periodicity: each table's values as far as the end of its first period."""

import zlib
from typing import Annotated, Literal

import msgspec
import numpy as np

from fibnim import limits
from fibnim.errors import InvalidInput
from fibnim.kernel.periods.certificate import Periodicity, PeriodicTable, TakeAndBreak
from fibnim.language.theory import Theory
from fibnim.reading import quoted
from fibnim.store.schema import Record

_Count = Annotated[int, msgspec.Meta(ge=0, le=limits.PERIOD_HEAPS)]


class _StoredTable(Record, kw_only=True):
    """`values` is compressed by zlib, and has `width` bytes to a heap, the lowest first."""

    game: str
    takes: list[tuple[_Count, _Count]]
    unequal: bool = False
    any_take_from: _Count | None = None
    period: _Count
    rise: _Count = 0
    mask: _Count = 0
    alternating: bool = False
    width: Literal[1, 2, 4] = 1
    values: bytes


class _StoredPeriodicity(Record):
    tables: list[_StoredTable]
    spans: dict[str, tuple[_Count, _Count]]


def to_document(certificate: Periodicity) -> Record:
    return _StoredPeriodicity(list(map(_stored, certificate.tables)), dict(certificate.spans))


def from_document(document: object, theory: Theory) -> Periodicity:
    stored = msgspec.convert(document, _StoredPeriodicity)
    return Periodicity(tuple(_read(table, theory) for table in stored.tables), stored.spans)


def _stored(table: PeriodicTable) -> _StoredTable:
    rules, width = table.rules, table.values.itemsize
    return _StoredTable(
        game=table.game.name,
        takes=list(rules.takes),
        unequal=rules.unequal,
        any_take_from=rules.any_take_from,
        period=table.period,
        rise=table.rise,
        mask=table.mask,
        alternating=table.alternating,
        width=width,  # type: ignore[arg-type]
        values=zlib.compress(table.values.astype(f"<u{width}").tobytes()),
    )


def _read(stored: _StoredTable, theory: Theory) -> PeriodicTable:
    if (game := theory.games.get(stored.game)) is None:
        raise InvalidInput(f"a table is for the game {quoted(stored.game)}, which is not defined")
    try:
        packed = zlib.decompressobj().decompress(stored.values, stored.width * limits.PERIOD_HEAPS)
        values = np.frombuffer(packed, f"<u{stored.width}")
    except (zlib.error, ValueError):
        raise InvalidInput(f"the table of {game.name} is damaged") from None
    rules = TakeAndBreak(tuple(stored.takes), stored.unequal, stored.any_take_from)
    return PeriodicTable(
        game, rules, values, stored.period, stored.rise, stored.mask, stored.alternating
    )
