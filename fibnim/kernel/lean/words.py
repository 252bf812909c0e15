"""Which words a printed claim, and a generated proof, may use."""
# ruff: noqa: RUF001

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

_PROOF_WORDS = """noncomputable def theorem fun by if then else Int True False true false
    Automaton Walk node leaf begin block automaton congr view not and or implies iff empty project
    holds defined has_case statement proof linear shifting smallestTerm largestTerm hasTerm tail
    indexModulo one two five_halves times natural minimum maximum Iff rfl decide kernel omega grind
    weigh natCast_nonneg exists_split exists_natural forall_iff name_integer name_natural
    name_argument if_iff eq_if eq_comm eq_minimum eq_maximum eq_reply eq_smallest eq_largest
    eq_shift eq_index is_tail_iff is_tail_sign is_digit_iff wins_iff opener_wins_iff misere_wins_iff
    eq_least_win wythoff_wins_iff eq_golden eq_floor_phi exists_index index_le eq_digit_index
    eq_digit_above eq_digit_below eq_digit_value eq_fib square_nonneg _"""

PROOF_WORDS = frozenset(_PROOF_WORDS.split()) | FUNCTIONS.keys()
_OURS = {"rule", "Regular", "Fibnim", "Rat", "name", "number", "neg", "list"}
_TAKEN = PROOF_WORDS | set(_LEAN_KEYWORDS.split()) | _OURS
_KEYWORD = re.compile(f"({'|'.join(_KEYWORD_STARTS.split())})_.*")

PROOF_LOCALS = re.compile(r"[et]|[cswy][0-9]+")
_WORD = re.compile(r"0x[0-9a-f]+|[0-9]+|[A-Za-z_][A-Za-z0-9_']*")
_PUNCTUATION = re.compile(r"[ \n()\[\]⟨⟩,.:=<>≤≥≠+*/%^|¬∧∨→↔∀∃-]*")


def identifier(name: str) -> str:
    """A user's name, primed if it means something to Lean. No name of a user's has a prime.

    >>> identifier("heap"), identifier("end"), identifier("run_cmd")
    ('heap', "end'", "run_cmd'")
    """
    if not name.isascii():
        return "".join(each if each.isascii() else f"u{ord(each):x}'" for each in name)
    return f"{name}'" if name in _TAKEN or _KEYWORD.fullmatch(name) else name


def stray_word(proof: str, definitions: frozenset[str]) -> str | None:
    """Building a Lean file can run any program, so a proof is held to a vocabulary that cannot.

    >>> stray_word("theorem proof : statement := by run_tac pure ()", frozenset())
    'run_tac'
    """
    for word in dict.fromkeys(_WORD.findall(proof)):
        known = word in PROOF_WORDS or word in definitions or PROOF_LOCALS.fullmatch(word)
        if not known and not word[0].isdigit():
            return str(word)
    return _PUNCTUATION.sub("", _WORD.sub("", proof))[:1] or None
