"""What a report says of the definitions and games in the caller's files."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict

from fibnim.api.automaton import diagram_of
from fibnim.api.report_claims import ClaimFile, distinct, rule_of
from fibnim.api.report_solutions import lost_positions
from fibnim.errors import InvalidInput, Undecided
from fibnim.games.caps import Rule
from fibnim.language.kinds import sources
from fibnim.language.printing import definition_text, text_of
from fibnim.language.tree import Call, Function, Kind, Name, Source, Tree, apply
from fibnim.numerals.numeration import read_numeration
from fibnim.progress import Progress
from fibnim.report.written.document import Json
from fibnim.report.written.theories import MOST_DRAWN, MOST_STATES
from fibnim.running.rows import Row

_WORKING_STATES = 5_000
_BINARY = read_numeration("binary")


def describe_theories(
    files: Sequence[ClaimFile], rows: Sequence[Row], games: Sequence[Json], progress: Progress
) -> list[Json]:
    """One entry for each file that defines anything. `games` are as the report describes them."""
    described = (_described(file, rule_of(file, rows), games, progress) for file in distinct(files))
    return [each for each in described if each["definitions"] or each["games"]]


def _described(file: ClaimFile, rule: Rule, games: Sequence[Json], progress: Progress) -> Json:
    theory = file.theory()
    defined = [function for function in theory.own_functions if type(function) is Function]
    solved = {game["automaton"] for game in games if game["file"] == file.label}
    lost = [lost_positions(game) for game in theory.games.values() if not game.many]
    drawable = [tree for tree in lost if text_of(tree) in solved]
    drawable += [_predicate(function) for function in defined if function.parameters]
    needs_rule = bool(sources(*drawable) - {Source.GAME})
    return {
        "file": file.label,
        "definitions": [definition_text(function) for function in defined],
        "games": [
            {
                "name": game.name,
                "position": game.position,
                "moves": game.written_moves,
                "misere": game.misere,
                "functions": [f"{game.name}_wins", f"{game.name}_grundy"],
            }
            for game in theory.games.values()
        ],
        "factor": str(rule.factor) if needs_rule else None,
        "automata": list(_small_automata(drawable[:MOST_DRAWN], rule, progress)),
    }


def _small_automata(predicates: Sequence[Tree], rule: Rule, progress: Progress) -> Iterator[Json]:
    for done, predicate in enumerate(predicates):
        progress("finding automata", done, len(predicates))
        diagrams = []
        # Plain arithmetic has no numerals of its own, and is often simplest in binary.
        for numeration in [None, *[_BINARY] * (not sources(predicate))]:
            # Many a definition has no automaton, and the report is whole without it.
            with suppress(Undecided, InvalidInput):
                diagrams.append(diagram_of(predicate, rule, _WORKING_STATES, numeration))
        if small := [each for each in diagrams if each.states <= MOST_STATES]:
            yield asdict(min(small, key=lambda each: each.states))


def _predicate(function: Function) -> Tree:
    """An automaton of a function to the integers reads its value beside its arguments."""
    call = Call(function, tuple(map(Name, function.parameters)))
    if function.kind is Kind.TRUTH:
        return call
    value = "value"
    while value in function.parameters:
        value += "_"
    return apply("==", call, Name(value))
