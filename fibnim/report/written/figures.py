"""Drawing every figure of a report, from the document alone."""

import os
import sys
from contextlib import suppress

from fibnim.progress import Progress, silent
from fibnim.report.written.colours import INVERTED
from fibnim.report.written.document import Json
from fibnim.report.written.pictures import automaton_pictures, game_pictures, games_of_report


def draw_figures(document: Json, progress: Progress = silent) -> dict[str, str]:
    """The SVG text for each picture's path."""
    drawn = {}
    if document["settings"]["catalogue"]:
        _load_matplotlib()
        from fibnim.report.written.charts import draw_charts

        drawn = draw_charts(document, progress)
    for number, game in games_of_report(document):
        for picture, draw in game_pictures(number, game):
            drawn[picture.path] = draw(game, picture.alt)
    for own in automaton_pictures(document):
        for picture, diagram in own:
            drawn[picture.path] = diagram.svg().replace("</title>", f"</title>{INVERTED}", 1)
    return drawn


def _load_matplotlib() -> None:
    """It will not load if MPLBACKEND names a backend that is missing, though an SVG needs none."""
    if "matplotlib" in sys.modules or not os.environ.get("MPLBACKEND"):
        return
    backend = os.environ.pop("MPLBACKEND")
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    # The caller's own plots still get their backend.
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = backend
