"""A proof by periodicity: a table to check by hand, and the theorem that carries it on for ever."""

from collections.abc import Iterator
from functools import reduce
from operator import xor

from fibnim.integers import counted
from fibnim.kernel.periods.cases import narrowed
from fibnim.kernel.periods.certificate import Periodicity, PeriodicTable
from fibnim.kernel.theorem import Theorem
from fibnim.language.options import Option
from fibnim.store.game_prose import FIRST_HALF, SECOND_HALF, option_text
from fibnim.store.markup import listed, plain, table

_WORKED_HEAPS, _LISTED_HEAPS, _COLUMNS, _MOST_COLUMNS = 30, 360, 12, 20


def explain(theorem: Theorem) -> Iterator[str]:
    certificate = theorem.certificate
    assert isinstance(certificate, Periodicity)
    for each in certificate.tables:
        yield from _table(each)
    yield _conclusion(theorem, certificate)


def _table(found: PeriodicTable) -> Iterator[str]:
    heaps, rules = found.heaps_checked, found.rules
    intro = f"Write G(n) for the Grundy value of a heap of n in {plain(found.game.name)}."
    if heaps <= _WORKED_HEAPS and rules.most_parts == 1 and rules.any_take_from is None:
        yield f"{intro} Each row follows from those above it."
        yield table(("n", "moves to", "their values", "G(n)", "winning move"), _worked(found))
    else:
        shown = min(heaps, _LISTED_HEAPS)
        more = f", of which the first {shown} are shown" * (shown < heaps)
        yield (
            f"{intro} The values for n < {heaps:,} follow from the rules, one after another{more}. "
            "Add the numbers of a row and a column to get n."
        )
        yield _grid(found, shown)
        moves = (f"`{n} → {move}`" for n in range(_COLUMNS + 1) if (move := _winning(found, n)))
        if examples := ", ".join(moves):
            yield f"Some winning moves: {examples}."
    if found.period:
        yield from _for_ever(found)
    yield (
        f"{FIRST_HALF} The P-positions are those with G(n) = 0, and no option has its position's "
        f"own value. {SECOND_HALF} Its options have every lesser value, and so 0."
    )


def _options(found: PeriodicTable, heap: int) -> list[Option]:
    options = found.game.options()
    return list(dict.fromkeys(options.of((heap,)))) if options.is_position((heap,)) else []


def _value(found: PeriodicTable, option: Option) -> int:
    return reduce(
        xor, (found.value(heap) for (heap,) in option), int(found.game.misere and not option)
    )


def _winning(found: PeriodicTable, heap: int) -> str:
    return next((option_text(o) for o in _options(found, heap) if _value(found, o) == 0), "")


def _worked(found: PeriodicTable) -> Iterator[list[object]]:
    is_position = found.game.options().is_position
    for heap in (heap for heap in range(found.heaps_checked) if is_position((heap,))):
        options, value = _options(found, heap), found.value(heap)
        values = ", ".join(str(_value(found, option)) for option in options)
        move = (_winning(found, heap) and f"to {_winning(found, heap)}") if value else "**P**"
        yield [heap, ", ".join(map(option_text, options)), values, value, move]


def _grid(found: PeriodicTable, heaps: int) -> str:
    """Where it can, a row holds whole periods or an even share of one, so that they line up."""
    period = found.period or _COLUMNS
    widths = (n for n in range(_MOST_COLUMNS, 6, -1) if n % period == 0 or period % n == 0)
    width = next(widths, _COLUMNS)
    rows = (
        [
            f"**{start}**",
            *(found.value(n) if n < heaps else "" for n in range(start, start + width)),
        ]
        for start in range(0, heaps, width)
    )
    return table(["n", *(f"+{n}" for n in range(width))], rows)


def _for_ever(found: PeriodicTable) -> Iterator[str]:
    period, start, rules = found.period, found.preperiod, found.rules
    take, parts, last = rules.largest_take, rules.most_parts, found.heaps_checked - found.period
    law = f"G(n + {period:,}) = G(n)" + f" + {found.rise:,}" * bool(found.rise)
    yield f"**The period.** In the table {law} for {start:,} <= n < {last:,}."
    if rules.any_take_from is not None:
        later = found.heaps_checked - take
        yield (
            f"Every take above {take} is allowed. The values of the heaps below {later:,} are just "
            f"those below {found.rise:,}, and those of the heaps below {later - period:,} raised "
            f"by {found.rise:,}. So for each later n, the options of n + {period:,} have every "
            f"value below {found.rise:,}, and the raised values of the options of n. By induction "
            f"{law} for all n >= {start:,}."
        )
    elif parts == 1:
        yield (
            f"A move takes at most {take}, so each value depends only on the {take} before it. "
            f"That many in a row have come round again, so by induction {law} for all "
            f"n >= {start:,}."
        )
    else:
        least = max(start, 1)
        yield (
            f"A move takes at most {take} and leaves at most {parts} heaps. So for n >= {last:,}, "
            f"each option of n has a heap of at least {least:,}, and each option of n + {period:,} "
            f"has one of at least {least + period:,}. Changing that heap by {period:,} matches the "
            f"options of the two, and by induction keeps their values. So {law} for all "
            f"n >= {start:,}. This is the periodicity theorem of Guy and Smith (1956)."
        )


def _conclusion(theorem: Theorem, certificate: Periodicity) -> str:
    spans = {v: certificate.spans[v.name] for v in narrowed(theorem.goal.statement).variables}
    tried = [f"{v.name} from {v.low:,} to {v.low + n - 1:,}" for v, (n, _) in spans.items()]
    steps = [
        f"{step:,} is added to {v.name} >= {v.low + n - step:,}"
        for v, (n, step) in spans.items()
        if step
    ]
    words = "**The statement** " + (
        f"holds for {listed(tried)}" if tried else "can now be evaluated"
    )
    if steps:
        words += ". Those cases stand for all, since its truth does not change when "
        words += listed(steps, "or")
    heaps = counted(sum(each.heaps_checked for each in certificate.tables), "value")
    return f"{words}. The machine checked that, and each of the {heaps} against the rules."
