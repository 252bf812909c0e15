"""A game's proved solution, in a form that the report's page can play by."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeAlias

from fibnim.claims.verdicts import Result, Verdict
from fibnim.engines.automata.predicates import checked_predicate, game_automaton
from fibnim.engines.periods.proving import find_period
from fibnim.errors import InvalidInput, Undecided
from fibnim.games.caps import Rule
from fibnim.language.definedness import defined
from fibnim.language.game import Game
from fibnim.language.kinds import kind_of
from fibnim.language.tree import (
    FALSE,
    Call,
    Kind,
    Loop,
    Name,
    Number,
    Tree,
    all_of,
    any_of,
    apply,
    unused_name,
    walk,
)
from fibnim.numerals.numeration import Numeration
from fibnim.report.written.board_rules import BoardRules, NotOnPage, automaton_json, numeration_json
from fibnim.report.written.document import Json
from fibnim.running.rows import Row
from fibnim.store.formulas import SolvingFormula, solving_formula

_Described: TypeAlias = tuple[Json, Json | None]
"""For the reader, and for the page's script unless it is too large."""

_MOST_VALUES, _MOST_TRANSITIONS = 300_000, 200_000


def solution_of(
    game: Game, rule: Rule, results: Sequence[tuple[Row, Result]], rules: BoardRules
) -> tuple[Json | None, Json | None]:
    """`results` are for the claims about it. The kernel has checked whatever this gives."""
    formulas = (
        (row.claim.name, solving_formula(row.claim.statement))
        for row, result in results
        if result.verdict is Verdict.PROVED and (result.factor is None or row.subject.rule == rule)
    )
    claimed = (_by_formula(name, f, rules) for name, f in formulas if f and f.game == game)
    found = _by_period(game) or _by_automaton(game, rule) or next(filter(None, claimed), None)
    return found or (None, None)


def lost_positions(game: Game) -> Tree:
    return apply("not", Call(game.wins, tuple(map(Name, game.position))))


def _by_period(game: Game) -> _Described | None:
    if (proved := find_period(game)) is None:
        return None
    table = proved.table
    repeating = enumerate(table.values[table.preperiod :].tolist(), table.preperiod)
    said = {
        "kind": "period",
        "period": table.period,
        "preperiod": table.preperiod,
        "rise": table.rise,
    }
    lost = sorted(heap % table.period for heap, value in repeating if value == 0)
    if len(table.values) > _MOST_VALUES:
        return {**said, "lost_residues": lost}, None
    values = ",".join(map(str, table.values.tolist()))
    return {**said, "lost_residues": lost}, {**said, "values": values}


def _by_automaton(game: Game, rule: Rule) -> _Described | None:
    if game.splits and game.misere:
        return None
    try:
        found = game_automaton(game, rule, grundy=game.splits)
        if not (found.total or _has_only_good_moves(game, rule, found.numeration)):
            return None
    except (Undecided, InvalidInput):
        return None
    automaton, numeration = found.automaton, found.numeration
    said = {"kind": "automaton", "states": automaton.states, "numerals": numeration.title}
    if sum(map(len, automaton.moves)) > _MOST_TRANSITIONS:
        return said, None
    return said, {
        "kind": "automaton",
        "numeration": numeration_json(numeration),
        "grundy" if game.splits else "lost": automaton_json(automaton),
        "winning_moves": None if game.splits else _winning_moves(game, rule, numeration),
    }


def _has_only_good_moves(game: Game, rule: Rule, numeration: Numeration) -> bool:
    """An automaton says nothing of a position from which play can go wrong."""
    faulty = all_of(game.descent.within, apply("not", defined(lost_positions(game))))
    return checked_predicate(faulty, game.position, rule, numeration=numeration).automaton.is_empty


def _winning_moves(game: Game, rule: Rule, numeration: Numeration) -> Json | None:
    """It reads a position beside a P-position that is one move away."""
    targets: list[Name] = []
    taken = [move.over("any", FALSE) for move in game.moves]
    for name in game.position:
        targets.append(Name(unused_name(f"{name}_next", *game.trees, *taken, *targets)))
    arrivals = (
        move.over("any", all_of(*(apply("==", *pair) for pair in zip(targets, part, strict=True))))
        for move in game.moves
        for part in move.parts
    )
    lost = apply("not", Call(game.wins, tuple(targets)))
    tree = all_of(game.descent.within, any_of(*arrivals), lost)
    with suppress(Undecided, InvalidInput):
        names = [*game.position, *(target.name for target in targets)]
        found = checked_predicate(tree, names, rule, numeration=numeration)
        if not found.strides and sum(map(len, found.automaton.moves)) <= _MOST_TRANSITIONS:
            return automaton_json(found.automaton)
    return None


def _by_formula(claim: str, formula: SolvingFormula, rules: BoardRules) -> _Described | None:
    game, tree = formula.game, formula.tree
    if game.splits and (game.misere or not formula.is_grundy):
        return None
    if any(isinstance(node, Loop) for node in walk(tree)):
        return None
    lows = (apply(">=", Name(n), low) for n, low in zip(game.position, formula.lows, strict=True))
    terms = (node for node in walk(tree) if not isinstance(node, Name | Number))
    with suppress(NotOnPage, Undecided):
        return {"kind": "formula", "claim": claim}, {
            "kind": "formula",
            "covers": rules.tree(all_of(*lows)),
            "formula": rules.tree(tree if formula.is_grundy else apply("not", tree)),
            "terms": [rules.tree(t) for t in dict.fromkeys(terms) if kind_of(t) is Kind.INTEGER],
        }
    return None
