"""What a report says of the definitions and games in the caller's files."""

from collections.abc import Sequence

from fibnim.api.report_claims import ClaimFile, distinct
from fibnim.claims.files import theory_in
from fibnim.language.printing import definition_text
from fibnim.language.theory import PRELUDE, Theory
from fibnim.report.written.document import Json


def describe_theories(files: Sequence[ClaimFile]) -> list[Json]:
    """One entry for each file that defines anything."""
    described = (_described(file.label, theory_in(file.text)) for file in distinct(files))
    return [each for each in described if each["definitions"] or each["games"]]


def _described(label: str, theory: Theory) -> Json:
    of_games = {function.name for game in theory.games.values() for function in game.functions}
    return {
        "file": label,
        "definitions": [
            definition_text(function)
            for name, function in theory.functions.items()
            if function is not PRELUDE.functions.get(name) and name not in of_games
        ],
        "games": [
            {
                "name": game.name,
                "position": game.position,
                "moves": game.written_moves,
                "misere": game.misere,
                "functions": [function.name for function in game.functions],
            }
            for game in theory.games.values()
        ],
    }
