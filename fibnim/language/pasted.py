"""Mathematics as people paste it: what has one meaning is read, and the rest has a remedy.

Nothing here changes text that is already in the language. What has two meanings is refused.
"""

import ast
import re
import unicodedata

from fibnim.errors import InvalidInput
from fibnim.reading import quoted

_IMPLIES, _IFF = "\N{RIGHTWARDS DOUBLE ARROW}", "\N{LEFT RIGHT DOUBLE ARROW}"
_IN = "\N{ELEMENT OF}"
_SAME = {
    "<=": "\u2264\u2266\u2a7d",
    ">=": "\u2265\u2267\u2a7e",
    "!=": "\u2260",
    "-": "\u2212\u2010\u2011\u2012\u2013\u2014",
    "*": "\u00d7\u00b7\u22c5\u2219\u2217",
    "/": "\u00f7\u2215\u2044",
    " and ": "\u2227",
    " or ": "\u2228",
    " not ": "\u00ac",
    f" {_IN} ": "\u2208\u220a",
    f" not {_IN} ": "\u2209",
    " floor(": "\N{LEFT FLOOR}",
    ")": "\N{RIGHT FLOOR}",
    " (-floor(-(": "\N{LEFT CEILING}",
    ")))": "\N{RIGHT CEILING}",
    _IMPLIES: "\u27f9",
    _IFF: "\u27fa",
    "": "\u200b\u200c\u200d\u2060\u2061\ufeff",
}
_TYPESET = {ord(sign): plain for plain, signs in _SAME.items() for sign in signs}
_QUOTES = "'\"`$\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb"
_RAISED = re.compile("[\u00b2\u00b3\u00b9\u2070\u2071\u2074-\u207b\u207d-\u207f\u1d4f\u1d50]+")
# Wide and italic letters, as they come out of a PDF.
_STYLED = re.compile("[\uff01-\uff5e\u210e\U0001d400-\U0001d6a3\U0001d7ce-\U0001d7ff]")
_CLAUSE_END = re.compile(r"[(\[{)\]},]|\bfor\b")

_INNERMOST = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_THOUSANDS = re.compile(r"(?<![\w.])[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![\w.])")
_MEMBERSHIP = re.compile(rf"(?P<loop>\bfor \w+ )?(?P<sign>\bin\b|{_IN}) ?(?P<open>[(\[\]])")
_LIST_MARKS = re.compile(r"[()\[\]{},;]|\.{2,}")

_FOR_ALL = "write all(P for i in range(a, b)), or all(P for i in count(a)) for no end"
_FOR_SOME = "write any(P for i in range(a, b)), or any(P for i in count(a)) for no end"
_IMPLICATION = "write implies(p, q) for an implication"
_EQUIVALENCE = "write (p) == (q) for an equivalence"
_DIVIDES = "write n % d == 0 for 'd divides n'"
MULTIPLY = "write * to multiply, as in 2*(n + 1)"
_SIGNS = (
    ("\u03b1", "write factor for the game's factor, or alpha for a variable"),
    ("\u03c6\u03d5\u03a6\u03c4", "numbers are whole; write floor_phi(n) for the floor of n*phi"),
    ("\u221a", "write isqrt(n) for the floor of a square root"),
    ("\u2200", _FOR_ALL),
    ("\u2203", _FOR_SOME),
    ("\u2211\u03a3", "write sum(E for i in range(a, b))"),
    ("\u221e", "write count(a) for a range with no end"),
    ("\u2261\u2262", "write a % m == b % m for a congruence"),
    ("\u2223\u2224", _DIVIDES),
    ("\u2295", "write xor(a, b)"),
    (_IMPLIES + "\u2192\u21d0", f"{_IMPLICATION}; brackets must show the order of several"),
    (_IFF + "\u2194", f"{_EQUIVALENCE}; brackets must show the order of several"),
    (_QUOTES, "leave it out, and quote the whole expression with straight quotes"),
)
_KEYWORD = r"(?:and|or|not|if|else|for|in|is)\b"
_BETWEEN = r"(?<=[\w)] )(?i:{})(?= ?[\w(-])"
_SLIPS = (
    (r"<==?>|<->|\biff\b|\bif and only if\b", _EQUIVALENCE),
    (r"=<", "write <= for 'at most'"),
    (r"(?<![<=])=>", f"write >= for 'at least', or {_IMPLICATION.removeprefix('write ')}"),
    (r"(?<!<)(?:->|==>)|\bthen\b|" + _BETWEEN.format("implies"), _IMPLICATION),
    (r"(?<![=!<>/])=(?![=<>])|===", "write == to compare"),
    (r"<>|/=", "write != for 'not equal'"),
    (r"\(mod\b|" + _BETWEEN.format("mod(?:ulo)?\\b"), "write n % 3 for a remainder"),
    (_BETWEEN.format("div\\b"), "write a // b to divide and round down"),
    (_BETWEEN.format("divides\\b"), _DIVIDES),
    (_BETWEEN.format("xor\\b"), "write xor(a, b)"),
    (r"\b(?:AND|OR|NOT|And|Or|Not)\b", "write `and`, `or` and `not` in lower case"),
    (r"&&|\|\||(?<![\w)])!(?!=)", "write `and`, `or` and `not`"),
    (r"(?<=[\w)])!(?!=[^=])", "there is no factorial; define one, as in --define "
     "'f(n) = 1 if n == 0 else n * f(n - 1)'"),
    (rf"(?:^|[-+*%<>=(,] ?|\b{_KEYWORD} )\|(?!\|)", "write abs(n) for an absolute value"),
    (r"(?i)\b(?:for ?all|for every|for each)\b", _FOR_ALL),
    (r"(?i)\b(?:exists|for some)\b", _FOR_SOME),
    (r"\\", "LaTeX is not read; write <=, >=, != and * plainly"),
    (r"(?<![\w.])[0-9]{1,3}(?: [0-9]{3})+\b", "write a large number as 1_000, with no space"),
    (r"(?<![\w.])(?<![0-9] )0[0-9]", "leave out a number's leading zeros"),
    (rf"(?<![\w.])(?!0[xob])[0-9]++(?![eE][-+]?[0-9]|_)(?: ?\(|(?!{_KEYWORD})[a-zA-Z]| [a-z]\b)"
     r"|\) ?\(|\)[0-9]|\) ?[a-z]\b|[\w)] floor\(", MULTIPLY),
)  # fmt: skip


def typed_plainly(text: str) -> str:
    """`text` on one line, with typeset signs spelt in ASCII and no quotes around it."""
    text = _STYLED.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    line = " ".join(_RAISED.sub(_power, text).translate(_TYPESET).split())
    if len(line) > 1 and line[0] in _QUOTES and line[-1] in _QUOTES:
        inner = line.strip(_QUOTES)
        line = line if set(inner) & set(_QUOTES) else inner.strip()
    _require_no_thousands(line)
    return _without_intervals(line).replace(_IN, "in")


def _require_no_thousands(line: str) -> None:
    """wins(100,200) has two arguments; but max(1,000) has one, and max(1,500, 5) may have two."""
    while lists := _INNERMOST.findall(line):
        for inside in lists:
            for number in _THOUSANDS.findall(inside):
                if ",0" in number or ", " in inside:
                    raise InvalidInput(
                        f"{number} may be one number or several; write {number.replace(',', '_')}"
                        " for one, or put a space after each comma"
                    )
        line = _INNERMOST.sub("x", line)


def _without_intervals(line: str) -> str:
    """After the sign for membership, two ends in square brackets are an interval."""
    for start in reversed(list(_MEMBERSHIP.finditer(line))):
        ends, close, after = _bracketed(line, start.end())
        is_typed, brackets = start["sign"] == "in", start["open"] + close
        if len(ends) != 2 or not all(ends) or (is_typed and brackets == "()"):
            continue
        low, high = ends
        is_plain_list = brackets == "[]" and ".." not in line[start.end() : after]
        if is_typed and is_plain_list and start["loop"]:
            continue
        if brackets == "()" or (is_typed and is_plain_list):
            raise InvalidInput(
                f"{quoted(line[start.start('open') : after])} may be an interval or two values; "
                f"write range({low}, {_following(high)}) for both ends and all between, or "
                f"{{{low}, {high}}} for the two"
            )
        low = low if start["open"] == "[" else _following(low)
        high = _following(high) if close == "]" else high
        line = f"{line[: start.start('open')]}range({low}, {high}){line[after:]}"
    return line


def _following(end: str) -> str:
    if re.fullmatch("[0-9]{1,40}", end):
        return str(int(end) + 1)
    return f"{end} + 1" if end.isalnum() else f"({end}) + 1"


def _bracketed(line: str, start: int) -> tuple[list[str], str, int]:
    """The items from `start` to the bracket that closes them, that bracket, and what follows it."""
    items, depth = [], 0
    for mark in _LIST_MARKS.finditer(line, start):
        opens = mark[0] in "({" or (mark[0] == "[" and line[mark.start() - 1] == ")")
        if opens or (depth and mark[0] in ")]}"):
            depth += 1 if opens else -1
        elif not depth:
            item = line[start : mark.start()].strip()
            items.append(item)
            start = mark.end()
            if mark[0] in ")][":
                return items, mark[0], start
    return [], "", start


def _power(match: re.Match[str]) -> str:
    exponent = unicodedata.normalize("NFKC", match[0])
    if re.search(r"[a-z]\w", exponent):
        raise InvalidInput(
            f"the exponent {exponent} may be one name or a product; write it plainly, "
            "as in 2**(m*n)"
        )
    is_clear = exponent.isalnum() and not re.match(r"[\w.*]", match.string[match.end() :][:1])
    return f"**{exponent}" if is_clear else f"**({exponent})"


def without_arrows(line: str) -> str:
    """An arrow binds more loosely than anything else. Two in one clause are left, as ambiguous."""
    while (at := max(line.rfind(_IMPLIES), line.rfind(_IFF))) >= 0:
        start, end = _clause(line, at)
        if not _has_one_reading(line[start:end]):
            break
        p, q = line[start:at].strip(), line[at + 1 : end].strip()
        read = f"not ({p}) or ({q})" if line[at] == _IMPLIES else f"(not ({p})) == (not ({q}))"
        line = f"{line[:start]}{read} {line[end:]}".strip()
    return line


def _has_one_reading(clause: str) -> bool:
    while (flatter := re.sub(r"\([^()]*\)", " x ", clause)) != clause:
        clause = flatter
    sides = re.split(rf"[{_IMPLIES}{_IFF}]|\b(?:if|for)\b", clause)
    return len(sides) == 2 and all(side.strip() for side in sides)


def _clause(line: str, at: int) -> tuple[int, int]:
    """The stretch around `at`, out to its brackets, a comma or a `for`."""
    starts, depth_at = [0], None
    for match in _CLAUSE_END.finditer(line):
        if depth_at is None and match.start() > at:
            depth_at = len(starts)
        if match[0] in "([{":
            starts.append(match.end())
        elif len(starts) == depth_at:
            return starts[-1], match.start()
        elif match[0] in ")]}" and len(starts) > 1:
            starts.pop()
        else:
            starts[-1] = match.end() if match[0] == "," else match.start()
    return starts[-1], len(line)


class FloorsOfQuotients(ast.NodeTransformer):
    """floor(a / b) is a // b."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("floor"), [ast.BinOp(top, ast.Div(), bottom)], []):
                pass
            case ast.Call(
                ast.Name("floor"), [ast.UnaryOp(ast.USub(), ast.BinOp(top, ast.Div(), bottom))], []
            ):
                top = ast.copy_location(ast.UnaryOp(ast.USub(), top), top)
            case _:
                return node
        return ast.copy_location(ast.BinOp(top, ast.FloorDiv(), bottom), node)


def sign_remedy(sign: str) -> str:
    if remedy := next((remedy for signs, remedy in _SIGNS if sign in signs), None):
        return remedy
    name = unicodedata.name(sign, "")
    if "SUBSCRIPT" in name:
        return "write an index in brackets, as in fib(n) or digit(k)"
    if name.startswith("GREEK"):
        return f"write a name in Latin letters, such as {name.split()[-1].lower()}"
    return "write it with ASCII letters and signs"


def slips(line: str) -> list[tuple[int, str]]:
    """The column and remedy of each kind of slip in a line that is not in the language."""
    found = ((re.search(pattern, line), remedy) for pattern, remedy in _SLIPS)
    return sorted((match.start(), remedy) for match, remedy in found if match)
