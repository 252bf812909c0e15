"""The value of a product, in time that grows with the length of its numbers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from fibnim import limits
from fibnim.kernel.counting.graphs import Automata, refusal
from fibnim.kernel.counting.products import Product
from fibnim.kernel.counting.tallies import Tally


def total(product: Product, spans: Mapping[str, tuple[int, int]], automata: Automata) -> Fraction:
    """Each name in `spans` runs from one natural to another, both included."""
    tally = Tally(product, list(spans), automata)
    if not tally.moves:
        return Fraction(0)
    largest = max((high for _, high in spans.values()), default=0)
    if largest.bit_length() > limits.COUNTED_BITS:
        raise refusal(f"it counts up to numbers of {limits.COUNTED_BITS:,} bits")
    places = len(automata.system.word([largest])) + tally.overhang()
    size = sum(len(ways) for moves in tally.moves for ways in moves.values())
    automata.spend(places * size * 2 ** len(product.measures))
    digits = automata.digits.listed(places)
    lows, highs = ([_numeral(ends[end], digits) for ends in spans.values()] for end in (0, 1))
    worths = [measure.worth.listed(places) for measure in product.measures]
    # A product of sums is a sum over the ways to choose one term for each measure. Numerals are
    # in the order of a dictionary, so it is enough to know which still agree with their ends.
    everyone, unchosen = 2 ** len(spans) - 1, (False,) * len(worths)
    counts: dict[tuple[int, int, int, tuple[bool, ...]], int | Fraction]
    counts = {(0, everyone, everyone, unchosen): 1}
    for place in reversed(range(places)):
        low, high = (sum(n[place] << i for i, n in enumerate(ends)) for ends in (lows, highs))
        here = [worth[place] for worth in worths]
        counts, before = defaultdict(int), counts
        for (state, at_low, at_high, chosen), count in before.items():
            for column, ways in tally.moves[state].items():
                if at_low & low & ~column or at_high & column & ~high:
                    continue
                agreeing = at_low & ~(column ^ low), at_high & ~(column ^ high)
                for target, bits, _ in ways:
                    for now, weight in _choices(chosen, bits, here):
                        counts[target, *agreeing, now] += count * weight
    done = (
        n for (state, _, _, chosen), n in counts.items() if tally.accepting[state] * all(chosen)
    )
    return product.coefficient * sum(done)


def _numeral(number: int, digits: Sequence[int | Fraction]) -> list[int]:
    bits = [0] * len(digits)
    for place in reversed(range(len(digits))):
        if digits[place] <= number:
            bits[place], number = 1, number - int(digits[place])
    return bits


def _choices(
    chosen: tuple[bool, ...], bits: tuple[int, ...], worths: Sequence[int | Fraction]
) -> Iterator[tuple[tuple[bool, ...], int | Fraction]]:
    if not chosen:
        yield (), 1
        return
    for rest, weight in _choices(chosen[1:], bits[1:], worths[1:]):
        yield (chosen[0], *rest), weight
        if bits[0] and not chosen[0]:
            yield (True, *rest), weight * worths[0]
