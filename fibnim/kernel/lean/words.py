"""A user's names in Lean, where they must stay names."""

import re

from fibnim.language.functions import FUNCTIONS

_LEAN_KEYWORDS = """Prop Sort StateRefT Type _ abbrev at attribute axiom bif break by calc catch
    class coinductive continue def deriving do dsimproc elab else end example exists export extends
    finally for forall from fun generalizing have haveI hiding idbg if import in include inductive
    inferInstanceAs infix infixl infixr initialize instance let letI local macro match matches meta
    mut mutual namespace nofun nomatch noncomputable nonrec notation omit opaque open partial
    postfix prefix private protected public renaming repeat return scoped seal section show simproc
    sorry structure suffices syntax then theorem try universe unless unsafe unseal until using
    variable where while with logNamedError logNamedErrorAt logNamedWarning logNamedWarningAt
    throwNamedError throwNamedErrorAt"""
# Every keyword with an underscore starts with one of these.
_KEYWORD_STARTS = """add assert binder builtin by cbv coinductive dbg declare decreasing deprecated
    docs dsimproc elab eval grind include inductive init leading let macro match max mod nat no norm
    partial recommended register run set show simproc tactic termination throw trailing unif unlock
    with without"""
_OURS = """Fibnim Game Int Position Rat Regular True False true false bit_and bit_or defined fits
    has_case holds maximum minimum places power recurrent recursion rule statement times
    Claim"""
# The heads of terms that are no functions. A call of a definition must not be taken for one.
_HEADS = "name", "number", "constant", "neg", "list", "named"

_TAKEN = {*_LEAN_KEYWORDS.split(), *_OURS.split(), *_HEADS, *FUNCTIONS}
_KEYWORD = re.compile(f"({'|'.join(_KEYWORD_STARTS.split())})_.*")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def identifier(name: str) -> str:
    """A user's name, primed if it means something to Lean. No name of a user's has a prime.

    >>> identifier("heap"), identifier("end"), identifier("run_cmd")
    ('heap', "end'", "run_cmd'")
    """
    if not name.isascii():
        return "".join(each if each.isascii() else f"u{ord(each):x}'" for each in name)
    return f"{name}'" if name in _TAKEN or _KEYWORD.fullmatch(name) else name


def numbered(name: str, number: int) -> str:
    """It is no `identifier`, since those are ASCII."""
    return name + str(number).translate(_SUBSCRIPTS)
