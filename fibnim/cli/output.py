"""Writing to the terminal: text and JSON on stdout, progress on stderr."""

import errno
import json
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TextIO

from fibnim.errors import InvalidInput
from fibnim.progress import Progress, silent
from fibnim.reading import printable

JSON_FORMAT = 1
_BATCH = 1 << 20


def takes_escape_codes(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")


def say(text: str, *, end: str = "\n") -> bool:
    """Print `text`, or give False as the reader goes. The exit code should still tell."""
    try:
        print(text, end=end, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # On Windows a closed pipe is an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise InvalidInput(
                f"cannot write the output: {error.strerror}; send it to another place"
            ) from None
        return False
    return True


def complain(message: str) -> None:
    """Print on stderr. A message may quote anything, so control characters are spelt out."""
    shown = "\n".join(map(printable, message.split("\n")))
    with suppress(OSError):
        print(shown, file=sys.stderr)


def say_pieces(pieces: Iterable[str]) -> None:
    """Print text that may run to hundreds of megabytes."""
    batch: list[str] = []
    size = 0
    for piece in pieces:
        batch.append(piece)
        size += len(piece)
        if size > _BATCH:
            if not say("".join(batch), end=""):
                return
            batch, size = [], 0
    say("".join(batch), end="")


def joined(separator: str, items: Iterable[str]) -> Iterator[str]:
    for index, item in enumerate(items):
        yield separator + item if index else item


def say_json(document: Mapping[str, object]) -> None:
    say(json.dumps({"format": JSON_FORMAT, **document}, indent=2))


def say_wrapped(lines: Iterable[str]) -> None:
    """On a terminal, break long lines at spaces, and indent what runs over."""
    width = shutil.get_terminal_size().columns
    for line in "\n".join(lines).split("\n"):
        if sys.stdout.isatty() and len(line) > width:
            hanging = " " * (len(line) - len(line.lstrip()) + 2)
            line = textwrap.fill(line, width, subsequent_indent=hanging, break_on_hyphens=False)
        say(line)


def show(*renderables: object) -> None:
    """Print Rich renderables. Strings are plain text, never markup."""
    from rich.console import Console

    # In a pipe or a log there is no width to fit, and wrapping would break commands and tables.
    width = None if sys.stdout.isatty() else 10_000
    console = Console(markup=False, highlight=False, emoji=False, width=width)
    with console.capture() as captured:
        for renderable in renderables:
            console.print(renderable)
    say("\n".join(line.rstrip() for line in captured.get().splitlines()))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show progress on stderr, if that is a terminal."""
    if not takes_escape_codes(sys.stderr):
        yield silent
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("starting", total=None)
        # The extra step keeps the clock running from one stage into the next.
        yield lambda doing, done, total: bar.update(
            task, description=doing, completed=done, total=total + 1e-9
        )
