"""Putting a claim to the tables of its games: finding the cases that stand for all, and a proof."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from math import prod

from fibnim import limits
from fibnim.engines.engine import NoRule
from fibnim.engines.periods.tables import PeriodSearch, period_search
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.kernel.check import check
from fibnim.kernel.periods.cases import CasesTried, decide, narrowed
from fibnim.kernel.periods.certificate import Periodicity, PeriodicTable
from fibnim.kernel.periods.progressions import PastTable, Unsteady
from fibnim.kernel.theorem import Goal, Theorem
from fibnim.language.constant_tables import constant_table
from fibnim.language.game import Game, GameFunction
from fibnim.language.model import Model
from fibnim.language.statement import Statement, Variable
from fibnim.language.tree import (
    TRUE,
    Call,
    Kind,
    Loop,
    Name,
    Tree,
    apply,
    functions_of,
    walk_definitions,
)

FIRST_HEAPS, _TRIES, _MOST_CASES = 512, 40, 5_000_000


@dataclass(frozen=True)
class ProvedPeriod:
    """`theorem` says that the Grundy values keep to `table`'s period, from its preperiod on."""

    table: PeriodicTable
    theorem: Theorem


class NoPeriod(LimitExceeded):
    """The claim asks about heaps past `table`, which is as long as the budget allows."""

    def __init__(self, table: PeriodicTable) -> None:
        super().__init__(f"no period of {table.game.name} was found")
        self.table = table


@lru_cache(maxsize=8)
def find_period(game: Game, max_heap: int = 0) -> ProvedPeriod | None:
    """None unless it is a take-and-break game, and its period shows within the budget.

    >>> from fibnim.claims.named_games import read_named_game
    >>> table = find_period(read_named_game("octal:0.77")[0]).table
    >>> table.period, table.preperiod, table.value(10**30)
    (12, 71, 1)
    """
    search = period_search(game)
    if search is None or not (table := search.table(max_heap=max_heap)).period:
        return None
    heap = Name(game.position[0])
    later, here = (Call(game.grundy, (at,)) for at in (apply("+", heap, table.period), heap))
    holds = apply("==", later, apply("+", here, table.rise) if table.rise else here)
    statement = Statement(TRUE, holds, (_from(table.preperiod, table),))
    return ProvedPeriod(
        table, prove_by_periods(Goal(f"{game.name}_period", statement, NoRule.rule))
    )


def period_equations(goal: Goal, max_heap: int = 0) -> list[Theorem]:
    """For each function of a game with a short period that it calls: a formula with a table."""
    found = []
    for function in functions_of(goal.statement.given, goal.statement.holds):
        search = period_search(function.game) if isinstance(function, GameFunction) else None
        table = search.table(max_heap=max_heap) if search else None
        if table is not None and table.period and len(table.values) <= limits.CONSTANT_TABLE:
            heap, value = Name(table.game.position[0]), _formula(table)
            value = apply("!=", value, 0) if function.kind is Kind.TRUTH else value
            holds = apply("==", Call(function, (heap,)), value)
            statement = Statement(TRUE, holds, (_from(0, table),))
            found.append(prove_by_periods(Goal(f"{function.name}_formula", statement, goal.rule)))
    return found


def _formula(table: PeriodicTable) -> Tree:
    heap, first, period = Name(table.game.position[0]), table.preperiod, table.period
    # The cycle is turned so that the heap's own residue picks the entry.
    heaps = (first + (residue - first) % period for residue in range(period))
    cycle = tuple(table.value(each) - each // period * table.rise for each in heaps)
    later: Tree = Call(constant_table(cycle), (apply("%", heap, period),))
    if table.rise:
        later = apply("+", later, apply("*", table.rise, apply("//", heap, period)))
    if not first:
        return later
    early = Call(constant_table(tuple(table.values[:first].tolist())), (heap,))
    return apply("if", apply("<", heap, first), early, later)


def _from(first: int, table: PeriodicTable) -> Variable:
    least = 0 if table.game.options().is_position((0,)) else 1
    return Variable(table.game.position[0], max(first, least), None, False)


def prove_by_periods(goal: Goal, max_heap: int = 0) -> Theorem:
    """Raises `NotProved`, or whatever `decided` raises."""
    return check(goal, decided(goal.statement, goal.rule, max_heap)[0])


def searches_for(statement: Statement) -> list[PeriodSearch]:
    return [search for game in statement.games if (search := period_search(game)) is not None]


def decided(statement: Statement, rule: Rule, max_heap: int) -> tuple[Periodicity, CasesTried]:
    """By tables that the kernel has yet to check. Each is no longer than the claim needs.

    Raises `Unsteady` if the claim is not periodic, `NoPeriod`, `LimitExceeded` or `Undefined`.
    """
    statement = narrowed(statement)
    searches = {search.game: search for search in searches_for(statement)}
    tables = {game: search.table(FIRST_HEAPS) for game, search in searches.items()}
    spans, model = _first_spans(statement, tables), Model(rule)
    for _ in range(_TRIES):
        certificate = Periodicity(tuple(tables.values()), _within_ranges(statement, spans))
        if (count := prod(certificate.spans[name][0] for name in statement.names)) > _MOST_CASES:
            # Only a long table is worth so many.
            tables = {game: search.table(count, max_heap) for game, search in searches.items()}
            if count > 2 * max(len(table.values) for table in tables.values()):
                raise LimitExceeded(f"it has more than {_MOST_CASES:,} cases to a period")
            certificate = replace(certificate, tables=tuple(tables.values()))
        try:
            return certificate, decide(statement, certificate.tables, certificate.spans, model)
        except PastTable as past:
            short = tables[past.game]
            # Cases come a chunk at a time, so later ones may ask for more.
            heaps = limits.PERIOD_HEAPS if past.heap is None else past.heap + 1
            heaps = max(heaps, 2 * len(short.values) * bool(statement.variables))
            table = tables[past.game] = searches[past.game].table(heaps, max_heap)
            if table.period:
                spans = _first_spans(statement, tables)
            elif past.heap is None and (whole := _whole_ranges(statement, spans)) != spans:
                spans = whole
            elif past.heap is None or past.heap >= len(table.values):
                raise NoPeriod(table) from None
        except Unsteady as unsteady:
            if (wider := _widened(statement, spans, unsteady)) == spans:
                raise
            spans = wider
    raise Unsteady


Spans = dict[str, tuple[int, int]]


def _first_spans(statement: Statement, tables: Mapping[Game, PeriodicTable]) -> Spans:
    """Every name starts with the shortest span, and gets a longer one only if it needs it."""
    nodes = walk_definitions(statement.given, statement.holds)
    loops = [node.name for node in nodes if isinstance(node, Loop)]
    spans = dict.fromkeys([*statement.names, *loops], (1, 1))
    return spans if all(t.period for t in tables.values()) else _whole_ranges(statement, spans)


def _whole_ranges(statement: Statement, spans: Spans) -> Spans:
    widths = {v.name: v.high - v.low + 1 for v in statement.variables if v.high is not None}
    return spans | {name: (n, 0) for name, n in widths.items() if n <= limits.PERIOD_HEAPS}


def _within_ranges(statement: Statement, spans: Spans) -> Spans:
    whole = _whole_ranges(statement, spans)
    return {name: whole[name] if whole[name][0] <= n else (n, s) for name, (n, s) in spans.items()}


def _widened(statement: Statement, spans: Spans, unsteady: Unsteady) -> Spans:
    if unsteady.name not in spans:
        return _whole_ranges(statement, spans)
    length, step = spans[unsteady.name]
    longer = step * unsteady.times
    return spans | {unsteady.name: (length - step + unsteady.further * step + longer, longer)}
