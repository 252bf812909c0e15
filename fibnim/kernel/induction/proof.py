"""What is handed to the checker. None of it is trusted but the `Definition`s."""

from dataclasses import dataclass
from enum import IntEnum

from fibnim.language.tree import TRUE, Tree

HYPOTHESIS = "hypothesis"
THIS_RULE = "this_rule"


class Scope(IntEnum):
    """The rules that something is true for. Each is narrower than the one before."""

    ARITHMETIC = 0
    REGULAR = 1
    FACTOR = 2
    THIS_RULE = 3


@dataclass(frozen=True)
class Fact:
    """For all integers `names`: if `given`, then `holds`. `on` guides the automatic search."""

    name: str
    names: tuple[str, ...]
    given: Tree
    holds: Tree
    about: str = ""
    on: tuple[tuple[Tree, ...], ...] = ()


@dataclass(frozen=True)
class Definition:
    """An axiom. `needs` names the lemma which shows that what it defines exists."""

    fact: Fact
    scope: Scope
    needs: str | None = None


@dataclass(frozen=True)
class Use:
    """An instance of a definition, a lemma, or the induction hypothesis, used only `when`."""

    name: str
    args: tuple[Tree, ...]
    when: Tree = TRUE


@dataclass(frozen=True)
class Proof:
    """Strong induction on `measure`, if there is one. The checker evaluates what is `computed`."""

    uses: tuple[Use, ...]
    measure: Tree | None = None
    computed: tuple[Tree, ...] = ()
    why: str = ""


@dataclass(frozen=True)
class Lemma:
    fact: Fact
    proof: Proof
