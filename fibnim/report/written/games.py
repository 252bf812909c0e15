"""Each game as itself: its rules, what is proved about it, a picture, and a board."""

from collections.abc import Iterator, Sequence

from fibnim.integers import counted
from fibnim.report.written.blocks import (
    Block,
    Bullets,
    Figure,
    GameBoard,
    Heading,
    Line,
    Listing,
    Paragraph,
    Styled,
    code,
    strong,
)
from fibnim.report.written.claim_results import ClaimResults
from fibnim.report.written.document import HTML_FILE, Json
from fibnim.report.written.findings import sentence
from fibnim.report.written.game_charts import grundy_length, marks_its_period, strip_length
from fibnim.report.written.pictures import DrawnAutomaton, fixed_text, game_pictures
from fibnim.report.written.theories import automaton_figure

_LISTED_RESIDUES = 12


def game_section(
    number: int, game: Json, claims: Sequence[ClaimResults], automaton: DrawnAutomaton | None
) -> Iterator[Block]:
    yield Heading(2, game["title"])
    if game["about"]:
        yield Paragraph(game["about"], "rules")
    yield from _rules(game)
    yield Paragraph(strong("What is proved"), "label")
    own = [sentence(claim, as_written=False) for claim in claims if claim.name in game["claims"]]
    yield Bullets([*own, *_solution(game)])
    if not own and (game["solution"] is None or game["solution"]["kind"] == "automaton"):
        yield Paragraph([code("fibnim discover"), " looks for a formula to claim."], "aside")
    if pictures := [picture for picture, _ in game_pictures(number, game)]:
        yield Figure(pictures, _caption(game, len(pictures)), "pair")
    if automaton is not None:
        yield automaton_figure(automaton, game["factor"])
    yield Paragraph(strong("Play it"), "label")
    yield from _board(number, game)


def _rules(game: Json) -> Iterator[Block]:
    position = code(", ".join(game["position"]).join("()" if game["position"][1:] else ("", "")))
    yield Paragraph(
        [
            ["It is the octal game ", code(game["octal"]), ". "] if game["octal"] else "",
            "Two players move in turn, and one with no move ",
            "wins. " if game["misere"] else "loses. ",
            f"The factor is {game['factor']}. " * bool(game["factor"]),
            ["A position ", position, " has ", code(game["given"]), ", and a move goes to:"]
            if game["given"]
            else ["From the position ", position, " a move goes to:"],
        ]
    )
    yield Listing("\n".join(game["moves"]))
    if any("split(" in move for move in game["moves"]):
        yield Paragraph(
            [code("split"), " leaves its parts side by side, and each later move is in one."],
            "aside",
        )


def _solution(game: Json) -> Iterator[Line]:
    solution = game["solution"]
    if solution is None:
        yield "This report has no solution for every position."
    elif solution["kind"] == "period":
        yield [strong("Proved:"), " ", _periodic(solution, game["position"][0])]
    elif solution["kind"] == "automaton":
        what = "reads off the Grundy values" if game["splits"] else "tells the P-positions"
        size = counted(solution["states"], "state")
        yield [strong("Proved:"), f" an automaton of {size} {what} in {solution['numerals']}."]


def _periodic(solution: Json, heap: str) -> Line:
    period, preperiod, rise = (solution[key] for key in ("period", "preperiod", "rise"))
    start = f"from heap {preperiod:,} on, " * bool(preperiod)
    if rise:
        return f"{start}the Grundy values rise by {rise:,} every {counted(period, 'heap')}."
    words = f"{start}the Grundy values have period {period:,}."
    lost = solution["lost_residues"]
    if len(lost) > _LISTED_RESIDUES:
        return words
    if not lost:
        return f"{words} None of those heaps is a P-position."
    test = f"== {lost[0]}" if len(lost) == 1 else f"in {tuple(lost)}"
    there = "There the" if preperiod else "The"
    return [f"{words} {there} mover loses exactly when ", code(f"{heap} % {period} {test}"), "."]


def _caption(game: Json, count: int) -> str:
    lost = "the P-positions, where the player to move loses"
    if len(game["position"]) > 1:
        return f"From the rules alone{fixed_text(game)}. The dots are {lost}."
    words = f"Heaps below {strip_length(game)}, from the rules alone. The filled ones are {lost}."
    if count > 1:
        words += (
            f" Then the Grundy values of the heaps below {grundy_length(game)}: add the numbers "
            "of a row and a column to get the heap."
        )
    if count > 1 and marks_its_period(game):
        words += " The first period is filled."
    return words


def _board(number: int, game: Json) -> Iterator[Block]:
    if (rules := game["board"]) is None:
        yield Paragraph(f"It cannot be played on this page: {game['unplayable']}.", "aside")
        return
    reach = f"By the proved solution it plays numbers of up to {rules['most_places']:,} places."
    if rules["largest"] is not None:
        what = "sums of" if game["splits"] and game["misere"] else "numbers"
        reach = f"It solves the game from the rules, for {what} up to {rules['largest']:,}."
    sums = " Write a sum with +." * game["splits"]
    yield Paragraph(f"The page plays perfectly. {reach}{sums}", "aside")
    yield GameBoard(
        number,
        rules,
        label=f"Position ({', '.join(game['position'])})",
        start=", ".join(map(str, game["start"])),
        instead=["Open ", Styled("link", HTML_FILE, HTML_FILE), " in a browser to play."],
    )
