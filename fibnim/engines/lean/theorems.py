"""The catalogue claims that the Lean library proves, and the file that states them."""

from collections.abc import Mapping
from fractions import Fraction
from types import MappingProxyType

from fibnim.claims.files import catalogue_claim
from fibnim.kernel.lean.checker import LeanProof
from fibnim.kernel.lean.printing import Rules

THEOREMS: Mapping[str, Rules] = MappingProxyType(
    {
        "pair-rule": "regular",
        "winning-take": "regular",
        "opener-loses-on-digits": "regular",
        "terms-are-separated": "regular",
        "numeral-is-unique": "regular",
        "misere-shift": "regular",
        "all-winning-takes": "regular",
        "least-gap-is-floor-of-factor": "factor",
        "lag-recurrence": "factor",
        "zeckendorf": Fraction(2),
    }
)
"""The rules for which each is proved."""

_HEAD = """\
import Fibnim.Statement.Language

/-!
# The catalogue's claims

Printed from their trees by `python -m fibnim.engines.lean`. `Fibnim.Catalogue` shows that each
follows from the theorem that was written by hand.
-/
"""


def theorem_name(claim: str) -> str:
    return claim.replace("-", "_")


def library_proof(claim: str) -> LeanProof:
    statement = catalogue_claim(claim).statement
    return LeanProof(f"printed_{theorem_name(claim)}", statement, THEOREMS[claim])


def catalogue_file() -> str:
    """What `proofs/Fibnim/Statement/Catalogue.lean` must hold."""
    return "\n".join([_HEAD, *(library_proof(claim).stated for claim in THEOREMS)])
