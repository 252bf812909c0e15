"""What a report says of the definitions and games in the caller's files."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict

from fibnim.api.automaton import diagram_of
from fibnim.api.inputs import DEFAULT_FACTOR
from fibnim.api.report_claims import ClaimFile, distinct
from fibnim.claims.files import theory_in
from fibnim.engines.automata.settings import bases_for
from fibnim.engines.engine import OneRule
from fibnim.errors import InvalidInput, Undecided
from fibnim.games.caps import Factor, Rule
from fibnim.language.printing import definition_text
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Call, Function, Kind, Name, Tree, apply
from fibnim.progress import Progress
from fibnim.report.written.document import Json
from fibnim.report.written.theories import MOST_DRAWN, MOST_STATES
from fibnim.running.rows import Row

_WORKING_STATES = 5_000


def describe_theories(
    files: Sequence[ClaimFile], rows: Sequence[Row], progress: Progress
) -> list[Json]:
    """One entry for each file that defines anything."""
    described = (_described(file, _rule_of(file, rows), progress) for file in distinct(files))
    return [each for each in described if each["definitions"] or each["games"]]


def _rule_of(file: ClaimFile, rows: Sequence[Row]) -> Rule:
    subjects = (row.subject for row in rows if row.claim.origin == file.label)
    rules = [subject.rule for subject in subjects if isinstance(subject, OneRule)]
    usual = Factor(DEFAULT_FACTOR)
    return rules[0] if rules and usual not in rules else usual


def _described(file: ClaimFile, rule: Rule, progress: Progress) -> Json:
    theory = theory_in(file.text)
    games = theory.games.values()
    of_games = {function.name for game in games for function in game.functions}
    defined = [
        function
        for name, function in theory.functions.items()
        if function is not PRELUDE.functions.get(name) and name not in of_games
    ]
    drawable = [each for each in (*(game.wins for game in games), *defined) if each.parameters]
    return {
        "file": file.label,
        "definitions": [definition_text(function) for function in defined],
        "games": [
            {
                "name": game.name,
                "position": game.position,
                "moves": game.written_moves,
                "misere": game.misere,
                "functions": [function.name for function in game.functions],
            }
            for game in games
        ],
        "factor": str(rule.factor),
        "automata": list(_small_automata(drawable[:MOST_DRAWN], rule, progress)),
    }


def _small_automata(
    functions: Sequence[Function], rule: Rule, progress: Progress
) -> Iterator[Json]:
    for done, function in enumerate(functions):
        progress(f"finding the automaton of {function.name}", done, len(functions))
        predicate = _predicate(function)
        for base in bases_for(rule, predicate):
            # Many a definition has no automaton, and the report is whole without it.
            with suppress(Undecided, InvalidInput):
                diagram = diagram_of(predicate, rule, _WORKING_STATES, [base])
                if diagram.states <= MOST_STATES:
                    yield asdict(diagram)
                    break


def _predicate(function: Function) -> Tree:
    """An automaton of a function to the integers reads its value beside its arguments."""
    call = Call(function, tuple(map(Name, function.parameters)))
    if function.kind is Kind.TRUTH:
        return call
    value = "value"
    while value in function.parameters:
        value += "_"
    return apply("==", call, Name(value))
