"""Random games, with claims that fit their first positions and often fail later.

The provers run with no sweep beside them, so only the kernel stands between a fit and `proved`.
"""

import json
from contextlib import suppress
from functools import cache, reduce
from itertools import count, product
from operator import xor

from oracle import UNDEFINED, OutOfReach

from fibnim import discover, evaluate_rows
from fibnim.running.proving import PROVERS
from fuzz.verdicts import judged_verdict

_LARGEST = {1: 400, 2: 40, 3: 14}
_MISERE_SUMS = 22
_TAKES = ["t % 2 == 1", "t % 3 != 0", "t % 3 == n % 2", "t != 2", "t & (t - 1) == 0", "n % t == 0"]
_CAPS = ["n", "n // 2", "(n + 1) // 2", "n // 3", "min(n, 3)", "min(n, 1 + n % 3)", "2 * n // 3"]


def _one_heap(random):
    pick = random.choice
    takes = ", ".join(map(str, sorted(random.sample(range(1, 10), pick((2, 3))))))
    plain = [
        f"n - t for t in ({takes}) if t <= n",
        f"n - t for t in range(1, {pick(_CAPS)} + 1)",
        f"n - t for t in range(1, {pick(_CAPS)} + 1) if {pick(_TAKES)}",
        f"n // t for t in (2, {pick('345')}) if n > 0",
        f"n - t for t in ({takes}) if t <= n and n != {random.randrange(10, 70)}",
    ]
    take = random.randrange(4)
    splits = [
        f"split(a, n - {take} - a) for a in range(1, n - {take})",
        f"split(a, n - a) for a in range(1, n) if {pick(('a != n - a', 'a % 2 == 1', 'a < 3'))}",
        f"split() for t in (1, {take + 2}) if t == n",
    ]
    moves = random.sample(plain, pick((1, 1, 2))) + [pick(splits)] * (random.random() < 0.35)
    return {"position": ["n"], "moves": moves}


def _two_heaps(random):
    pick, small = random.choice, lambda: random.randrange(1, 4)
    moves = [
        "(n - t, q) for t in range(1, n + 1)",
        "(n, q - t) for t in range(1, q + 1)",
        "(n - t, q - t) for t in range(1, min(n, q) + 1)",
        f"(n - t, q) for t in range(1, min(n, {small()}) + 1)",
        f"(n, q - t) for t in (1, {small() + 1}) if t <= q",
        f"(n - t, q + {pick(('t', '1'))}) for t in range(1, min(n, {small()}) + 1)",
        f"(n - t, t) for t in range(1, min(n, {pick(('q', 'q + 1', '2 * q'))}) + 1)",
        "(t, n - t) for t in range(1, n)",
    ]
    return {"position": ["n", "q"], "moves": random.sample(moves, pick((1, 2, 2, 3)))}


def _family(random):
    takes = random.choice(("range(1, q + 1)", "(1, q)", "(q, q + 1)", "range(q, 2 * q)", "(q, 2)"))
    given = random.choice(("q >= 1", "q >= 2", "q % 2 == 1", "1 <= q <= 4"))
    return {
        "position": ["n", "q"],
        "moves": [f"(n - t, q) for t in {takes} if t <= n"],
        "given": given,
    }


def _octal(random):
    code = "".join(random.choice("0123333567774") for _ in range(random.randrange(1, 5)))
    return {"octal": f"{random.choice('00004')}.{code.rstrip('0') or 3}"}


def drawn_game(random):
    table = random.choice((_one_heap, _one_heap, _two_heaps, _family, _octal))(random)
    return {"name": "game", **table, "misere": random.random() < 0.25}


def game_file(table):
    return "format = 1\n[[game]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in table.items())


class BruteForce:
    """It plays a `[[game]]` table out in full, and evaluates claims about it."""

    def __init__(self, table):
        self._table, self.names = table, table.get("position", ["n"])
        self._options, self._value, self._misere_value = map(
            cache, (self._options, self._value, self._misere_value)
        )

    def __call__(self, text, case):
        functions = {"game_grundy": self.grundy, "game_wins": lambda *p: self.grundy(*p) != 0}
        try:
            return eval(text, {**functions, "xor": xor, **case})  # noqa: S307
        except LookupError:
            return UNDEFINED
        except RecursionError:
            raise OutOfReach from None

    def grundy(self, *position):
        case = dict(zip(self.names, position, strict=True))
        if min(position) < 0 or not eval(self._table.get("given", "True"), case):  # noqa: S307
            raise LookupError
        if max(position) > _LARGEST[len(position)]:
            raise OutOfReach
        return self._misere_value((position,)) if self._table["misere"] else self._value(position)

    def _options(self, position):
        if "octal" in self._table:
            return list(_octal_options(self._table["octal"], *position))
        names = {**dict(zip(self.names, position, strict=True)), "split": lambda *parts: [*parts]}
        moves = (to for move in self._table["moves"] for to in eval(f"({move})", names))  # noqa: S307
        sums = (to if isinstance(to, list) else [to] for to in moves)
        return [tuple(p if isinstance(p, tuple) else (p,) for p in parts) for parts in sums]

    def _value(self, position):
        return _mex({reduce(xor, map(self._value, parts), 0) for parts in self._options(position)})

    def _misere_value(self, parts):
        if len(parts) > 1 and sum(map(sum, parts)) > _MISERE_SUMS:
            raise OutOfReach
        seen = {
            self._misere_value(tuple(sorted((*parts[:place], *option, *parts[place + 1 :]))))
            for place, part in enumerate(parts)
            for option in self._options(part)
        }
        return _mex(seen) if seen else 1


def _mex(seen):
    return next(value for value in count() if value not in seen)


def _octal_options(code, heap):
    for take, figure in enumerate(map(int, code.replace(".", ""))):
        left = heap - take
        if figure & 1 and left == 0:
            yield ()
        if figure & 2 and left > 0:
            yield ((left,),)
        for part in range(1, left // 2 + 1) if figure & 4 else ():
            yield (part,), (left - part,)


def _candidates(random, names):
    call = f"game_{random.choice(('wins', 'grundy'))}({{}})"
    here, start = ", ".join(names), random.choice((0, 0, 1, 3, 8))
    wins, grundy = f"game_wins({here})", f"game_grundy({here})"
    for step in range(1, 13):
        shifts = [f"n + {step}"]
        if len(names) == 2:
            shifts = [f"n + {step}, q", f"n, q + {step}", f"n + {step}, q + {step}", "q, n"]
            shifts += [f"n + q + {step - 1}, q", f"n + {step} * q, q"]
        yield from ((f"{call.format(shift)} == {call.format(here)}", start) for shift in shifts)
        yield f"{grundy} < {step}", 0
        yield f"{grundy} != {step + 1}", 0
        yield (
            f"{call.format(here.replace('n', f'n + {step}'))} == {call.format(here)} + {step}",
            start,
        )
        yield f"{wins} or {wins.replace('(n', f'(n + {step}')}", start
        forms = [f"n % {step}", f"n // {step}", f"min(n, {step})"]
        if len(names) == 2:
            forms = [f"(n + q) % {step}", f"n % (q + {step})", f"xor(n % {step}, q)", "xor(n, q)"]
            forms += [f"n // (q + {step - 1}) % 2"] * (step > 1)
        for form in forms:
            yield f"{grundy} == {form}", 0
            yield f"{wins} == ({form} != {random.randrange(2)})", start


def fitting_claim(random, brute):
    """One that holds on the first few positions, and its lowest heap."""
    side = random.choice((4, 8, 16) if len(brute.names) == 1 else (2, 3, 5))
    candidates = list(_candidates(random, brute.names))
    random.shuffle(candidates)
    for holds, start in candidates:
        spans = [range(start, start + side), range(side)][: len(brute.names)]
        cases = (dict(zip(brute.names, values, strict=True)) for values in product(*spans))
        try:
            if False not in (brute(holds, case) for case in cases):
                break
        except OutOfReach:
            continue
    return holds, start


def try_claim(random, folder):
    table = drawn_game(random)
    (path := folder / "game.toml").write_text(game_file(table), "utf-8")
    brute = BruteForce(table)
    holds, start = fitting_claim(random, brute)
    ranges = dict(zip(brute.names, (f"{start}..", "0.."), strict=False))
    asked = {"from_file": path, "ranges": ranges, "max_heap": 60, "max_states": 20_000}
    asked["given"] = table.get("given") if random.random() < 0.9 else None
    asked["engines"] = random.choice(([random.choice(PROVERS)], PROVERS, ["exhaustive"], None))
    try:
        return judged_verdict(brute, random, {}, holds, **asked)
    except Exception as error:
        error.add_note(game_file(table))
        raise


def try_discovery(random, folder):
    """An answer that is proved must hold at every position that brute force reaches."""
    table, grundy = drawn_game(random), random.random() < 0.4
    (path := folder / "game.toml").write_text(game_file(table), "utf-8")
    brute, found = BruteForce(table), discover(path, grundy=grundy)
    if found.verdict == "proved" and (answer := found.grundy if grundy else found.lost):
        ranges = dict.fromkeys(
            table.get("position", ["heap"]), (0, 200 if len(brute.names) == 1 else 25)
        )
        # The answer need not use every name.
        given = " and ".join([*(f"{name} >= 0" for name in ranges), table.get("given", "True")])
        for *position, said in evaluate_rows(
            answer, ranges, given=given, numeration=found.numeration
        ):
            with suppress(OutOfReach, RecursionError):
                value = brute.grundy(*position)
                assert said == (value if grundy else value == 0), (table, answer, position)
    return str(found.verdict)
