"""The kernel's checks of tables and of claims, against plain recursion and against forgeries."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from fibnim.claims.files import read_theory
from fibnim.claims.named_games import read_named_game, unnamed_game
from fibnim.engines.engine import NoRule
from fibnim.engines.periods.proving import decided, find_period
from fibnim.engines.periods.tables import grundy_values, period_search
from fibnim.errors import LimitExceeded, Undefined
from fibnim.kernel.check import check
from fibnim.kernel.periods.cases import narrowed
from fibnim.kernel.periods.certificate import Periodicity, TakeAndBreak
from fibnim.kernel.periods.progressions import Unsteady
from fibnim.kernel.periods.tables import check_table
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.game import GameEntry
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.statement import read_statement
from fibnim.language.tree import Call, Name

THEORY = read_theory(Path(__file__).with_name("games.toml"))
KAYLES, FEW, ALL_BUT = (find_period(THEORY.games[n]).table for n in ("kayles", "few", "all_but"))


def proved(holds, table, spans, given=None, ranges=None):
    statement = read_statement(holds, given, ranges, THEORY)
    return check(Goal("it", statement, NoRule.rule), Periodicity((table,), spans))


def random_game(random):
    takes = tuple(random.sample(range(1, 12), 3))
    moves = random.choice(
        [
            None,
            None,
            f"n - t for t in {takes} if t <= n",
            f"n - t for t in range(1, n + 1) if t not in {takes}",
        ]
    )
    if moves:
        entry = GameEntry("game", position=("n",), moves=(moves,), misere=random.random() < 0.4)
        return unnamed_game(entry)[0]
    figures = "".join(random.choices("1234567" * 3 + "9BCF", k=random.randrange(1, 4)))
    return read_named_game(f"octal:{random.choice('0004')}.{figures}")[0]


@pytest.mark.parametrize("seed", range(30))
def test_a_table_is_the_plain_recursions_and_no_other_is_accepted(seed):
    random = Random(seed)
    game = random_game(random)
    plain = evaluator(Call(game.grundy, (Name("n"),)), Model(NoRule.rule))
    assert grundy_values(game, 24).tolist() == [plain({"n": n}) for n in range(24)]
    table = period_search(game).table(300)
    assert table.period or table.rules.most_parts > 1
    table = replace(table, mask=random.randrange(16), alternating=random.random() < 0.5)
    check_table(table)
    for heap in (0, len(table.values) - 1, random.randrange(len(table.values))):
        for change in (1, 2, 64):
            values = table.values.copy()
            values[heap] ^= change
            with pytest.raises(NotProved, match="table"):
                check_table(replace(table, values=values))


@pytest.mark.parametrize("name", ["unequal", "officers"])
def test_the_last_value_of_a_sparse_table_is_the_only_one_accepted(name):
    table = period_search(THEORY.games[name]).table(2_500)
    assert table.mask
    accepted = []
    for value in range(int(table.values[-1]) + 3):
        with suppress(NotProved):
            check_table(replace(table, values=np.append(table.values[:-1], np.uint8(value))))
            accepted.append(value)
    assert accepted == [table.values[-1]]


@pytest.mark.parametrize(
    "forged",
    [
        replace(KAYLES, values=KAYLES.values[:-1]),
        replace(KAYLES, values=KAYLES.values[:70]),
        replace(KAYLES, period=6),
        replace(KAYLES, period=84),
        replace(KAYLES, rise=1),
        replace(KAYLES, values=KAYLES.values.astype(float)),
        replace(KAYLES, game=THEORY.games["dawson"]),
        replace(KAYLES, game=THEORY.games["almost"]),
        replace(FEW, game=KAYLES.game),
        replace(FEW, game=ALL_BUT.game),
        replace(FEW, values=FEW.values[:2], period=2),
        replace(FEW, rules=TakeAndBreak((*FEW.rules.takes, (0, 1)))),
        replace(FEW, rules=TakeAndBreak((*FEW.rules.takes, (8, 1)))),
        replace(ALL_BUT, rise=1),
        replace(ALL_BUT, values=ALL_BUT.values[:2], period=2, rise=0),
        replace(period_search(THEORY.games["unequal"]).table(6), period=3),
    ],
    ids=range(16),
)
def test_a_false_period_or_another_games_table_is_refused(forged):
    proved("kayles_grundy(1) == 1", KAYLES, {})
    with pytest.raises(NotProved, match=r"the (table|moves) of"):
        proved(f"{forged.game.name}_grundy(1) >= 0", forged, {})


@pytest.mark.parametrize(
    ("holds", "span"),
    [
        ("few_grundy(n) != 3", (1, 1)),
        ("few_grundy(n) != 3", (4, 0)),
        ("few_grundy(n) != 3", (4, 7)),
        ("few_grundy(n) != 3", (7, 7)),
        ("few_grundy(n) + n < 30", (7, 7)),
        ("few_grundy(n) + n % 9 != 11", (7, 7)),
        ("few_grundy(n) + n * n != 10000 + 2 - 2", (7, 7)),
        ("few_grundy(20 - n) < 4", (7, 7)),
        ("all(few_grundy(m) < 3 for m in range(n // 7))", (7, 7)),
        ("all(few_grundy(m) < 3 for m in count(n))", (1, 1)),
        ("sum(1 for m in range(n)) < 9", (7, 7)),
    ],
)
def test_cases_that_do_not_stand_for_all_are_refused(holds, span):
    proved(
        "few_grundy(n) != 4 and all(n + m > 0 for m in count())", FEW, {"n": (7, 7), "m": (1, 1)}
    )
    with pytest.raises(NotProved):
        proved(holds, FEW, {"n": span, "m": (1, 1)})


@pytest.mark.parametrize(
    ("true", "false"),
    [("n > 5", "n >= 5"), ("5 < n", "5 <= n"), ("n < 5", "n <= 5"), ("5 > n", "5 >= n"),
     ("n > 5 and 1 // (n - 5) >= 0", "1 // (n - 5) >= 0 and n > 5")],
)  # fmt: skip
@pytest.mark.parametrize("spelling", ["premise", "implies"])
def test_only_cases_that_are_put_aside_are_skipped(true, false, spelling):
    def prove(condition):
        holds, given = ("few_grundy(n) != 3", condition)
        if spelling == "implies":
            holds, given = f"implies({condition}, {holds})", None
        ranges = narrowed(read_statement(holds, given, {"n": (1, 9)}, THEORY)).variables[0]
        proved(holds, FEW, {"n": (ranges.high - ranges.low + 1, 0)}, given, {"n": (1, 9)})

    prove(true)
    with pytest.raises(NotProved, match=r"false in one|undefined"):
        prove(false)


def test_a_premise_must_be_met_within_the_range():
    proved("n > 0", FEW, {"n": (5, 0)}, "few_grundy(n) == 3", {"n": (1, 5)})
    for span in ((4, 0), (5, 0)):
        with pytest.raises(NotProved):
            proved("n > 0", FEW, {"n": span}, "few_grundy(n) == 3", {"n": (1, 4)})


def random_term(random, names, depth):
    def term(depth=depth - 1, names=names):
        return random_term(random, names, depth)

    if depth <= 0:
        return random.choice([*names, *names, str(random.randrange(9))])
    inner, constant = f"m{depth}", random.choice((2, 3, 5, -4))
    high = f"{random.randrange(1, 3)}*{term(0)} - {term(0)}"
    each = f"for {inner} in range({random.randrange(4)}, {high})"
    forms = [
        lambda: f"few_grundy(abs({term()}))",
        lambda: f"all_but_grundy(max({term()}, 0))",
        lambda: f"({term()} {random.choice('++--*')} {term()})",
        lambda: f"({term()} {random.choice(('%', '//', '*'))} {constant})",
        lambda: f"min({term()}, {term()})",
        lambda: f"({term()} if {term()} < {term()} else {term()})",
        lambda: f"xor({term()} % 4, {term()} % 3)",
        lambda: f"sum({term(depth - 1, [inner])} {each})",
        lambda: (
            f"({random.choice(('all', 'any'))}({term(depth - 1, [inner, *names])} > 1 {each}) + 0)"
        ),
    ]
    return random.choice(forms)()


def test_random_claims_are_decided_as_the_interpreter_decides_them():
    model, verdicts = Model(NoRule.rule), []
    for table in (FEW, ALL_BUT):
        model.remembered[table.game.grundy] = {(n,): table.value(n) for n in range(20_000)}
    for random in map(Random, range(50)):
        left, right = random_term(random, ["n"], 2), random_term(random, ["n"], 2)
        compared, margin = random.choice(("<", "!=", ">=")), random.randrange(-30, 60)
        holds = f"few_grundy(n) + {left} {compared} {right} + {margin}"
        statement = read_statement(holds, theory=THEORY)
        with suppress(Unsteady, Undefined, LimitExceeded):
            failure = decided(statement, NoRule.rule, 0)[1].failure
            value, end = evaluator(statement.holds, model), failure["n"] if failure else 120
            if end <= 120:
                assert [n for n in range(1, end + 1) if not value({"n": n})] == [end] * bool(
                    failure
                ), holds
                verdicts.append(failure is None)
    assert min(verdicts.count(True), verdicts.count(False)) >= 8
