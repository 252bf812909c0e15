"""The entry point: picks the command, and turns every outcome into an exit code."""

import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from fibnim import __version__
from fibnim.errors import Exit, FibnimError, InvalidInput

# Each command is the function of that name in the module of that name.
COMMANDS = {
    "verify": "Check and prove the catalogue of claims",
    "check": "Check your own conjecture, claim file or strategy",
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

Settle claims about Fibonacci Nim and other take-away games.

Commands:
{commands}

Examples:
  fibnim verify
  fibnim check 'smallest(n) <= largest(n)'
  fibnim prove 7/2

`fibnim COMMAND --help` lists a command's options, and `fibnim --version` gives the version.
Exit codes: 0 as expected, 1 against expectation, 2 bad input, 3 undecided, 4 internal error,
130 interrupted."""


def run() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    sys.exit(main(sys.argv[1:]))


def main(arguments: Sequence[str]) -> int:
    try:
        return _dispatch(list(arguments))
    except KeyboardInterrupt:
        print("fibnim: interrupted", file=sys.stderr)
        return Exit.INTERRUPTED
    except FibnimError as error:
        kind = "internal error: " if error.exit_code == Exit.INTERNAL else ""
        print(f"fibnim: {kind}{error}", file=sys.stderr)
        return error.exit_code
    except Exception as error:
        if os.environ.get("FIBNIM_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        print(
            f"fibnim: internal error: {type(error).__name__}: {error}\n"
            "This is a fault in fibnim, not a verdict. FIBNIM_DEBUG=1 shows where it happened.",
            file=sys.stderr,
        )
        return Exit.INTERNAL


def _dispatch(arguments: list[str]) -> int:
    from fibnim.cli.output import say

    # Cyclopts and Rich take longer to load than these two answers should take.
    if not arguments or arguments[0] in ("--help", "-h", "help"):
        listing = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
        say(_OVERVIEW.format(commands=listing))
        return Exit.OK if arguments else Exit.BAD_INPUT
    if arguments[0] == "--version":
        say(f"fibnim {__version__}")
        return Exit.OK
    if arguments[0] not in COMMANDS:
        from fibnim.reading import did_you_mean, quoted

        hint = did_you_mean(arguments[0], COMMANDS) or "; `fibnim --help` lists the commands"
        raise InvalidInput(f"there is no command {quoted(arguments[0])}{hint}")
    return _run_command(arguments)


def _run_command(arguments: list[str]) -> int:
    from importlib import import_module

    from cyclopts import App, CycloptsError, Parameter

    name = arguments[0]
    app = App(
        name="fibnim",
        version_flags=(),
        help_format="plaintext",
        default_parameter=Parameter(negative=(), json_list=False),
    )
    app.command(getattr(import_module(f"fibnim.cli.{name}"), name), name=name)
    try:
        command, bound, _ = app.parse_args(arguments, print_error=False, exit_on_error=False)
    except CycloptsError as error:
        error.verbose = False
        raise InvalidInput(f"{str(error)[:300]} See `fibnim {name} --help`.") from None
    return int(command(*bound.args, **bound.kwargs) or Exit.OK)
