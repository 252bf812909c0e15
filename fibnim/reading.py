"""Reading what people type and save: sizes, factors and text files."""

import codecs
import json
import re
import sys
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from os import PathLike, fsdecode
from pathlib import Path
from typing import TextIO

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.integers import brief, from_decimal
from fibnim.progress import Progress, silent

STANDARD_INPUT = "-"

_AS_WINDOWS_1252 = "fibnim.windows-1252"
_WHOLE = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:_[0-9]+)*)"
_DECIMAL = re.compile(rf"({_WHOLE})(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?")
_POWER = re.compile(rf"({_WHOLE})\s*(?:\^|\*\*)\s*({_WHOLE})")
_SIZE_FORMS = "write a whole number such as 1000000, 1_000_000, 1,000,000, 1e6 or 10^6"
_FACTOR_FORMS = "write a number that is at least 1, such as 3, 5/2 or 2.5"


def quoted(text: object) -> str:
    """Someone's text, short enough for an error message and free of control characters."""
    try:
        text = str(text)
    except (ValueError, RecursionError):
        return "a value too large to show"
    return repr(text if len(text) <= 60 else text[:57] + "...")


def printable(text: object) -> str:
    """A path or other text in full, with its control characters spelt out."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def read_flag(value: object, what: str) -> bool:
    """True or False. None is False, and so is 0; text such as "no" is refused, not guessed at."""
    is_numpy_flag = type(value).__module__ == "numpy" and type(value).__name__.startswith("bool")
    if value is None or is_numpy_flag or (isinstance(value, int) and value in (0, 1)):
        return bool(value)
    raise InvalidInput(
        f"{what} must be True or False, not the {type(value).__name__} {quoted(value)}"
    )


def read_path(value: object, what: str) -> Path:
    try:
        text = fsdecode(value)  # type: ignore[arg-type]
    except TypeError:
        raise InvalidInput(
            f"{what} must be a path, as text or a Path, not the {type(value).__name__} "
            f"{quoted(value)}"
        ) from None
    if "\0" in text:
        raise InvalidInput(f"{what} {quoted(text)} holds a null character; check the path")
    return Path(text)


def read_progress(value: object) -> Progress:
    """A function to call with (doing, done, total). None and False ask for none."""
    if value is None or value is False:
        return silent
    if not callable(value):
        raise InvalidInput(
            f"progress must be a function of (doing, done, total), not {quoted(value)}"
        )
    return value


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A suggestion to end an error message with, or nothing."""
    close = get_close_matches(word[:100].lower(), list(choices), n=1)
    return f"; did you mean '{close[0]}'?" if close else ""


def _is_longer(value: int, places: int) -> bool:
    return value.bit_length() > 3 * places and bool(abs(value) > 10**places)


def _number(text: str, what: str, places: int) -> Fraction | None:
    """The exact value of an unsigned number, or None. Its size is judged before it is built."""
    too_large = LimitExceeded(
        f"{what} {quoted(text)} is past the limit of {places:,} decimal places; use a shorter one"
    )
    if len(text) > 2 * places:
        raise too_large
    if match := _POWER.fullmatch(text):
        base, exponent = (from_decimal(re.sub("[,_]", "", part)) for part in match.groups())
        if (base.bit_length() - 1) * exponent > 4 * places:
            raise too_large
        value = Fraction(base**exponent if base > 1 else base ** min(exponent, 1))
    elif match := _DECIMAL.fullmatch(text):
        whole, decimals, power = match.groups(default="")
        scale = from_decimal(power or "0") - len(decimals)
        if abs(scale) > places:
            raise too_large
        value = from_decimal(re.sub("[,_]", "", whole) + decimals) * Fraction(10) ** scale
    else:
        return None
    if _is_longer(value.numerator, places):
        raise too_large
    return value


def read_integer(value: object, what: str) -> int:
    """An exact integer of either sign, from an int or from text."""
    if isinstance(value, int) and not isinstance(value, bool):
        if _is_longer(value, limits.NUMBER_PLACES):
            raise LimitExceeded(
                f"{what} is past the limit of {limits.NUMBER_PLACES:,} decimal places"
            )
        return value
    if not isinstance(value, str):
        if hasattr(value, "__index__") and not isinstance(value, bool):
            return read_integer(value.__index__(), what)
        raise InvalidInput(
            f"{what} must be an int or text such as '10^6', not the "
            f"{type(value).__name__} {quoted(value)}"
        )
    text = value.strip()
    number = _number(text[1:] if text[:1] in "+-" else text, what, limits.NUMBER_PLACES)
    if number is None:
        raise InvalidInput(f"cannot read {what} {quoted(text)}; {_SIZE_FORMS}")
    if number.denominator != 1:
        raise InvalidInput(f"{what} {quoted(text)} is not a whole number; {_SIZE_FORMS}")
    if re.fullmatch(r"[1-9][0-9]{0,2}\.000", text):
        raise InvalidInput(
            f"{what} {quoted(text)} is ambiguous; write {text[:-4]} or {text.replace('.', '')}"
        )
    return -number.numerator if text.startswith("-") else number.numerator


def read_size(value: object, what: str, *, least: int = 0) -> int:
    """A heap, cap, count or bound.

    >>> [read_size(text, "the heap") for text in ("1,000", "1_000", "1e3", "10^3", "10**3")]
    [1000, 1000, 1000, 1000, 1000]
    """
    size = read_integer(value, what)
    if size < least:
        raise InvalidInput(f"{what} is {brief(size)}; it must be at least {least}")
    return size


def read_factor(value: object, what: str = "the factor") -> Fraction:
    """An exact rational factor of at least 1.

    >>> {read_factor(text) for text in ("5/2", "2.5", "5 / 2")}
    {Fraction(5, 2)}
    """
    if isinstance(value, float):
        raise InvalidInput(
            f"{what} {value!r} is a float, and rounding would change the game; "
            f"pass the text '{value!r}' or a Fraction"
        )
    if isinstance(value, str):
        factor = _factor_from_text(value.strip(), what)
    elif isinstance(value, Fraction):
        factor = Fraction(int(value.numerator), int(value.denominator))
    else:
        factor = Fraction(read_integer(value, what))
    if _is_longer(max(abs(factor.numerator), factor.denominator), limits.FACTOR_PLACES):
        raise LimitExceeded(f"{what} is past the limit of {limits.FACTOR_PLACES} decimal places")
    if factor < 1:
        raise InvalidInput(f"{what} {factor} is below 1; {_FACTOR_FORMS}")
    return factor


def _factor_from_text(text: str, what: str) -> Fraction:
    if match := re.fullmatch(r"([0-9]{1,20}),\s*([0-9]{1,20})", text):
        left, right = match.groups()
        other = left + right if len(right) == 3 else f"--factor {left} --factor {right}"
        raise InvalidInput(
            f"{what} {quoted(text)} is ambiguous; write {left}.{right} "
            f"(or {Fraction(f'{left}.{right}')}) for the fraction, or else {other}"
        )
    parts = [
        _number(part.strip(), what, limits.FACTOR_PLACES)
        for part in (text[1:] if text[:1] in "+-" else text).split("/", 1)
    ]
    top, bottom = parts[0], parts[1] if len(parts) == 2 else Fraction(1)
    if top is None or bottom is None:
        hint = "this command takes one factor, not a range" if ".." in text else _FACTOR_FORMS
        raise InvalidInput(f"cannot read {what} {quoted(text)}; {hint}")
    if bottom == 0:
        raise InvalidInput(f"{what} {quoted(text)} divides by zero; {_FACTOR_FORMS}")
    return -top / bottom if text.startswith("-") else top / bottom


def read_factors(values: object) -> list[Fraction]:
    """One factor or several, in the order given and without repeats; `1..8` is a range."""
    many = isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping)
    factors: dict[Fraction, None] = {}
    for value in values if many and isinstance(values, Iterable) else [values]:
        if isinstance(value, str) and ".." in value:
            ends = [end.strip() for end in re.split(r"\.{2,}", value)]
            if len(ends) != 2 or not all(ends):
                raise InvalidInput(
                    f"the range of factors {quoted(value)} needs both its ends, as in 2..8; "
                    "--factors-up-to C tries every cutoff up to C"
                )
            low, high = map(read_factor, ends)
            first, last = -(-low // 1), high // 1
            if first > last:
                raise InvalidInput(f"no integer lies in {quoted(value)}; write a range like 1..8")
            last = min(last, first + limits.FACTOR_COUNT)
            factors.update(dict.fromkeys(map(Fraction, range(first, last + 1))))
        else:
            factors[read_factor(value)] = None
        if len(factors) > limits.FACTOR_COUNT:
            raise LimitExceeded(
                f"one run takes at most {limits.FACTOR_COUNT:,} factors; split the list"
            )
    return list(factors)


def source_name(path: object) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else printable(path)


def read_text(path: str | PathLike[str], *, limit: int = limits.FILE_BYTES) -> str:
    """A text file, or `-` for standard input, whatever its byte-order mark and line ends."""
    place = read_path(path, "the file")
    path = source_name(place)
    try:
        if str(place) == STANDARD_INPUT:
            data = _piped(sys.stdin, limit + 1)
        else:
            with place.open("rb") as file:
                data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InvalidInput(f"cannot read {path}: {cause}; check the path") from None
    if len(data) > limit:
        raise LimitExceeded(f"{path} is past the limit of {limit:,} bytes; split or shorten it")
    try:
        text = data.decode(json.detect_encoding(data), errors=_AS_WINDOWS_1252)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InvalidInput(f"{path} is not a text file; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


@lru_cache(maxsize=1)
def _piped(stream: TextIO, size: int) -> bytes:
    """A pipe can be read only once, and a command may ask for it again."""
    return stream.buffer.read(size)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252"), error.end


codecs.register_error(_AS_WINDOWS_1252, _as_windows_1252)


def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A JSON object. Readers differ on which of two values they take, so one could go unchecked."""
    table: dict[str, object] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {quoted(key)} appears twice")
        table[key] = value
    return table
