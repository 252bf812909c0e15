"""The errors that fibnim raises, each with the exit code that the command line gives it."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    UNEXPECTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERNAL = 4
    INTERRUPTED = 130


class FibnimError(Exception):
    """The base of every error that fibnim raises on purpose."""

    exit_code = Exit.INTERNAL


class InvalidInput(FibnimError, ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""

    exit_code = Exit.BAD_INPUT


class LimitExceeded(InvalidInput):
    """Input that asks for more work than a stated limit allows."""


class Refused(FibnimError):
    """A self-check failed, so no figures are reported."""

    exit_code = Exit.UNEXPECTED


class Undecided(FibnimError):
    """The work could not be finished, so nothing is claimed either way."""

    exit_code = Exit.UNDECIDED


class ToolMissing(Undecided):
    """An optional program or package is not installed."""


class InternalError(FibnimError):
    """Two parts of fibnim disagree, or one of them failed. This is never a verdict."""


class Undefined(InvalidInput):
    """A value that does not exist, such as the gap of a numeral with one term."""


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put `where` in front of any complaint about the input."""
    try:
        yield
    except InvalidInput as error:
        kind = LimitExceeded if isinstance(error, LimitExceeded) else InvalidInput
        raise kind(f"{where}: {error}") from None
