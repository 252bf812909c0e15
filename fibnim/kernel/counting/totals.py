"""The value of a product, in time that grows with the length of its numbers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial

from fibnim import limits
from fibnim.kernel.counting.graphs import Automata, refusal
from fibnim.kernel.counting.products import Product
from fibnim.kernel.counting.runs import Runs


def total(product: Product, spans: Mapping[str, tuple[int, int]], automata: Automata) -> Fraction:
    """Each name in `spans` runs from one natural to another, both included."""
    runs = Runs(product, list(spans), automata)
    if not runs.moves:
        return Fraction(0)
    largest = max((high for _, high in spans.values()), default=0)
    if largest.bit_length() > limits.COUNTED_BITS:
        raise refusal(f"it counts up to numbers of {limits.COUNTED_BITS:,} bits")
    system = automata.system
    places = len(system.word([largest])) + runs.overhang()
    size = sum(len(ways) for moves in runs.moves for ways in moves.values())
    automata.spend(places * size * 2 ** len(product.measures))
    words = (system.word([ends[end] for ends in spans.values()]) for end in (0, 1))
    lows, highs = ([*reversed(word), *[0] * places] for word in words)
    compared = cache(partial(_compared, system.radix, len(spans)))
    weights_at = [measure.by_place.listed(places) for measure in product.measures]
    # A product of sums is a sum over the ways to choose one term for each measure. Numerals are
    # in the order of a dictionary, so it is enough to know which still agree with their ends.
    everyone, unchosen = 2 ** len(spans) - 1, (False,) * len(weights_at)
    counts: dict[tuple[int, int, int, tuple[bool, ...]], int | Fraction]
    counts = {(0, everyone, everyone, unchosen): 1}
    for place in reversed(range(places)):
        here = [by_place[place] for by_place in weights_at]
        counts, before = defaultdict(int), counts
        for (state, at_low, at_high, chosen), count in before.items():
            for column, ways in runs.moves[state].items():
                under_low, over_low = compared(column, lows[place])
                under_high, over_high = compared(column, highs[place])
                if at_low & under_low or at_high & over_high:
                    continue
                agreeing = at_low & ~over_low, at_high & ~under_high
                for target, figures, _ in ways:
                    for now, weight in _choices(chosen, figures, here):
                        counts[target, *agreeing, now] += count * weight
    done = (n for (state, _, _, chosen), n in counts.items() if runs.accepting[state] * all(chosen))
    return product.coefficient * sum(done)


def _compared(radix: int, tracks: int, column: int, end: int) -> tuple[int, int]:
    """The tracks on which the column's figure is under the end's, and those where it is over."""
    under = over = 0
    for track in range(tracks):
        (column, figure), (end, bound) = divmod(column, radix), divmod(end, radix)
        under |= (figure < bound) << track
        over |= (figure > bound) << track
    return under, over


def _choices(
    chosen: tuple[bool, ...], figures: tuple[int, ...], weights_at: Sequence[int | Fraction]
) -> Iterator[tuple[tuple[bool, ...], int | Fraction]]:
    if not chosen:
        yield (), 1
        return
    for rest, weight in _choices(chosen[1:], figures[1:], weights_at[1:]):
        yield (chosen[0], *rest), weight
        if figures[0] and not chosen[0]:
            yield (True, *rest), weight * figures[0] * weights_at[0]
