"""The entry point: picks the command, and turns every outcome into an exit code."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from fibnim import __version__
from fibnim.cli.arguments import CommandParser, asks_for_help
from fibnim.cli.output import complain, say
from fibnim.errors import Exit, FibnimError, InvalidInput
from fibnim.reading import did_you_mean, quoted

# Each command is the function of that name in the module of that name.
COMMANDS = {
    "verify": "Check and prove the catalogue of claims",
    "check": "Check your own conjecture, claim file or strategy",
    "discover": "Find and prove a game's solution from its rules",
    "report": "Write the report of checked bounds",
    "prove": "Prove one factor's theorems and certify its recurrence",
    "recheck": "Check a stored certificate, trusting nothing in it",
    "eval": "Compute a value, a sequence or a sum",
    "automaton": "Draw the automaton of a predicate",
    "cutoffs": "List the factors at which the digits change",
    "census": "Tabulate the gaps and lengths of numerals",
    "digits": "List the heaps that the opener loses",
    "identify": "Find the factors whose digits start a given way",
    "grundy": "Compute Grundy values",
    "solve": "Say who wins a position, and how",
    "play": "Play against a perfect opponent",
}

_OVERVIEW = """\
Usage: fibnim COMMAND [OPTIONS]

Settle claims about Fibonacci Nim and other heap games.

Commands:
{commands}

Examples:
  fibnim verify
  fibnim check 'smallest(n) <= largest(n)'
  fibnim discover octal:0.77 --grundy

`fibnim COMMAND --help` lists a command's options, and `fibnim --version` gives the version.
Exit codes: 0 as expected, 1 against expectation, 2 bad input, 3 undecided, 4 internal error,
130 interrupted."""


def run() -> NoReturn:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            # The caller closed it. This also keeps a later file from taking its descriptor.
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace", newline="\n")
    # A number-crunching library would start a thread for each core, and fibnim uses none of them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if "--scheduler" in " ".join(sys.argv) and not os.environ.get("FIBNIM_DEBUG"):
        import logging

        # Dask logs pages of tracebacks for a lost connection, which fibnim explains in a line.
        logging.disable(logging.CRITICAL)
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _terminate)
    # At the usual threshold, a tenth of a short run goes on searching new modules for garbage.
    gc.set_threshold(50_000)
    code = main(sys.argv[1:])
    # Nothing is left that a last search for garbage could usefully free.
    gc.freeze()
    sys.exit(code)


class _Terminated(KeyboardInterrupt):
    """A request to stop unwinds as Ctrl-C does, so that children and drafts are cleaned up."""


def _terminate(number: int, _: object) -> NoReturn:
    # `timeout` signals a process twice, and the second must not cut the cleaning short.
    signal.signal(number, lambda *_: None)
    raise _Terminated(number)


def main(arguments: Sequence[str]) -> int:
    try:
        return _dispatch(list(arguments))
    except _Terminated as stop:
        complain("fibnim: terminated")
        return 128 + int(stop.args[0])
    except KeyboardInterrupt:
        complain("fibnim: interrupted")
        return Exit.INTERRUPTED
    except FibnimError as error:
        kind = "internal error: " if error.exit_code == Exit.INTERNAL else ""
        complain(f"fibnim: {kind}{error}")
        return error.exit_code
    except Exception as error:
        if os.environ.get("FIBNIM_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        complain(
            f"fibnim: internal error: {type(error).__name__}: {error}\n"
            "This is a fault in fibnim, not a verdict. FIBNIM_DEBUG=1 shows where it happened."
        )
        return Exit.INTERNAL


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("--help", "-h", "help"):
        listing = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
        say(_OVERVIEW.format(commands=listing))
        return Exit.OK if arguments else Exit.BAD_INPUT
    if arguments[0] == "--version":
        say(f"fibnim {__version__}")
        return Exit.OK
    if arguments[0] not in COMMANDS:
        hint = did_you_mean(arguments[0], COMMANDS) or "; `fibnim --help` lists the commands"
        raise InvalidInput(f"there is no command {quoted(arguments[0])}{hint}")
    return _run_command(arguments[0], arguments[1:])


def _run_command(name: str, words: list[str]) -> int:
    parser = CommandParser(getattr(import_module(f"fibnim.cli.{name}"), name))
    if asks_for_help(words):
        say(parser.format_help(), end="")
        return Exit.OK
    return int(parser.call(words) or Exit.OK)
