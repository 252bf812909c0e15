"""Each target spoils a good input and reads it. Only `InvalidInput` may come of that."""

import json
import re
from pathlib import Path

from expressions import DEFINITIONS, Writer

from fibnim.api.inputs import read_theory
from fibnim.api.term_lists import read_terms
from fibnim.claims.files import read_claim_file
from fibnim.integers import decimal
from fibnim.language.parser import parse
from fibnim.language.printing import text_of
from fibnim.language.statement import read_span, read_statement
from fibnim.language.written_rule import read_written_rule
from fibnim.reading import read_factor, read_factors, read_integer, read_text
from fibnim.store.opening import open_folder

THEORY = read_theory(DEFINITIONS, None)

_CLAIM_FILE = (Path(__file__).parents[1] / "stored" / "claims-format-1.toml").read_text("utf-8")
_CERTIFICATE = json.dumps(
    {
        "format": 1,
        "kind": "fibnim certificate",
        "factor": "3",
        "lag": 4,
        "start": 5,
        "interval": ["3", "7/2"],
        "files": {"proof.md": "00ff"},
    },
    indent=1,
)
_NUMBERS = ("5 / 2", "2.5", "1,000,000", "1_000", "1e6", "10^30", "10**3", "1..8", "-7", "2,5")
_TERM_LISTS = (
    "# A000045\n0 1\n1 2\n2 3\n3 5\n4 8\n",
    "[1, 2, 3, 4, 6, 8, 11, ...]",
    'n;a(n)\r\n1;1\r\n2;"1,024"\r\n3;2^12\r\n',
)
_PIECES = (
    *"()[]{}\"'\\#=,.;:_^*/%+-<>eE019 \t\r\n",
    *"\0\x1a\x7f\xa0\xb2\u0663\u2028\u2264\ufeff\udcff\U0001f600",
    *("**", "//", "..", '"""', "0x", "9**9**9", "1e9999999", "1e19999", "10^20000", "1/0", "-0"),
    *("nan", "inf", "true", "null", "True", "[]", "{}", "[[1]]", "1979-05-27", "2.5", "1e400"),
    *(" not ", " if n else ", " for i in range(n)", "sum(", "lambda:", "factor"),
    *(" for i in count()", " in (1, 2)", "<<", "G(", "G(n)", "implies(", "[define]", "[[game]]"),
    *("n.real", "f'{n}'"),
    *("[[claim]]", "[claim]", "range = ", ".a", '."a b"', "{a=", '{"a":', "\\u0000", "\\ud800"),
    *("9" * 4301, "0x" + "f" * 5000, "sum(3**(40000 + i % 2) for i in range(2000000))"),
)
_VALUE = re.compile(r'"[^"\n]*"|\[[^\[\]\n]*\]|\w+')


def spoilt(random, text):
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        start = random.randint(0, len(text))
        end = min(start + random.choice((0, 0, 1, 3, 20)), len(text))
        if random.random() < 0.5 and (value := _VALUE.search(text, start)):
            start, end = value.span()
        piece = random.choice((*[random.choice(_PIECES)] * 4, text[start:end], ""))
        times = random.choice((1,) * 30 + (2, 2, 70, 3000, 400_000))
        text = text[:start] + (piece * min(times, 900_000 // (len(piece) or 1))) + text[end:]
    return text[: random.randint(0, len(text))] if random.random() < 0.05 else text


def _saved(random, folder, text):
    encoding = random.choice(("utf-8",) * 6 + ("utf-8-sig", "utf-16", "utf-16-le", "cp1252"))
    data = bytearray(text.encode(encoding, "replace"))
    if data and random.random() < 0.05:
        data[random.randrange(len(data))] = random.randrange(256)
    (folder / "input").write_bytes(data)
    return folder / "input"


def try_number(random, folder):
    text = spoilt(random, random.choice(_NUMBERS))
    match random.randrange(4):
        case 0:
            value = read_integer(text, "the heap")
            assert read_integer(decimal(value), "the heap") == value
        case 1:
            factor = read_factor(text)
            assert factor >= 1
            assert read_factor(decimal(factor)) == factor
        case 2:
            assert min(read_factors(text)) >= 1
        case _:
            low, high = read_span(text, "n")
            assert high is None or low <= high
    return "read"


def try_expression(random, folder):
    if random.random() < 0.2:
        read_written_rule(spoilt(random, Writer(random, ("t",), False, False).integer(2))).reply(3)
        return "read"
    written = Writer(random, newer=random.random() < 0.5).truth(2)
    statement = read_statement(spoilt(random, written), theory=THEORY)
    assert statement.key
    assert statement.domain
    if len(text := text_of(statement.holds)) < 4000:
        assert parse(text, theory=THEORY) == statement.holds
    return "read"


def try_claim_file(random, folder):
    claims = read_claim_file(_saved(random, folder, spoilt(random, _CLAIM_FILE)))
    assert all(claim.name and str(claim.statement) and claim.statement.domain for claim in claims)
    return "read"


def try_certificate(random, folder):
    found = open_folder(_saved(random, folder, spoilt(random, _CERTIFICATE))).recurrence
    assert found is None or type(found.lag) is type(found.start) is int
    return "read"


def try_term_list(random, folder):
    text = spoilt(random, random.choice(_TERM_LISTS))
    if random.random() < 0.5:
        terms = read_terms(text)
    else:
        terms = read_terms(read_text(_saved(random, folder, text)), "a b-file")
    assert all(type(term) is int and term >= 0 for term in terms)
    return "read"


TARGETS = {
    "numbers": try_number,
    "claims": try_expression,
    "claim-files": try_claim_file,
    "certificates": try_certificate,
    "b-files": try_term_list,
}
