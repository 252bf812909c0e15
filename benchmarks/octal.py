"""Finding and checking an octal game's period, against a numba table that tries every split."""

from dataclasses import replace
from functools import cache

from benchmarks.harness import Figure, measure, require_same, speed_up

# The plain table is timed on this share of the heaps. Its work grows as their square.
SHARE = 4
LONGEST = {"0.376": (4, 2_268_248), "0.354": (1180, 10_061_916)}


def figures(quick):
    for code in ["0.127"] if quick else ["0.16", "0.56"]:
        product = measure(proved_period, code, warm_up="0.45", answer=first_heaps)
        heaps = len(product.answer)
        part = measure(plain_table, (code, heaps), warm_up=(code, 100))
        whole = replace(part, cpu=part.cpu * SHARE**2, wall=part.wall * SHARE**2)
        title = f"The period of {code}, found and checked (baseline scaled from {heaps:,} heaps)"
        yield speed_up(title, whole, product, target=20)
    for code, known in () if quick else LONGEST.items():
        title = f"The period of {code}, found and checked"
        long = measure(proved_period, code, warm_up="0.45", answer=period_and_preperiod)
        require_same(title, known, long.answer)
        yield Figure(title, long.peak_mb, "MB", {"fibnim": long}, at_most=2000)


def proved_period(code):
    from fibnim.claims.named_games import read_named_game
    from fibnim.engines.periods.proving import find_period

    return find_period(read_named_game(f"octal:{code}")[0]).table


def first_heaps(table):
    return [table.value(heap) for heap in range(table.heaps_checked // SHARE)]


def period_and_preperiod(table):
    return table.period, table.preperiod


def plain_table(code_and_heaps):
    import numpy as np

    code, heaps = code_and_heaps
    return _compiled_table()(np.array([int(d) for d in code.replace(".", "")]), heaps).tolist()


@cache
def _compiled_table():
    import numba
    import numpy as np

    @numba.njit
    def table(digits, heaps):
        values, seen_from = np.zeros(heaps, np.uint8), np.full(257, -1, np.int32)
        for heap in range(heaps):
            for take in range(min(len(digits), heap + 1)):
                left = heap - take
                if digits[take] & (2 if left else 1):
                    seen_from[values[left]] = heap
                if digits[take] & 4:
                    for part in range(1, left // 2 + 1):
                        seen_from[values[np.uint64(part)] ^ values[np.uint64(left - part)]] = heap
            while seen_from[values[heap]] == heap:
                values[heap] += 1
        return values

    return table
