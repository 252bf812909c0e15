"""A proof by induction as JSON. It carries the lemmas that it rests on, each with its own proof."""

import re
from collections.abc import Iterator, MutableMapping, Sequence
from typing import Annotated, Any

import msgspec

from fibnim.errors import LimitExceeded
from fibnim.integers import decimal
from fibnim.kernel.axioms import definitions
from fibnim.kernel.induction.checker import Induction, Library
from fibnim.kernel.induction.proof import HYPOTHESIS, Fact, Lemma, Proof, Use
from fibnim.kernel.theorem import Theorem
from fibnim.language.interpreter import Case
from fibnim.language.theory import Theory
from fibnim.language.tree import TRUE, Kind
from fibnim.reading import read_integer
from fibnim.store.induction_prose import LEMMA_FILE, folder_lemmas
from fibnim.store.schema import Record
from fibnim.store.terms import read_term, term_text

_MOST_LEMMAS, _MOST_PARTS = 150, 1_000
_MOST_WRITTEN_OUT, _USUAL_FACT = 3_000_000, 300
StoredName = Annotated[str, msgspec.Meta(pattern=r"\A[A-Za-z_][A-Za-z0-9_]{0,199}\Z")]
_Few = msgspec.Meta(max_length=_MOST_LEMMAS)
_Many = msgspec.Meta(max_length=_MOST_PARTS)
_ALWAYS = term_text(TRUE)


class _Use(Record, array_like=True):
    name: StoredName
    args: Annotated[list[str], _Many]
    when: str = _ALWAYS


class _Proof(Record):
    uses: Annotated[list[_Use], _Many]
    measure: Annotated[list[str], msgspec.Meta(max_length=20)] = msgspec.field(default_factory=list)
    computed: Annotated[list[str], _Many] = msgspec.field(default_factory=list)
    cases: Annotated[list[dict[StoredName, str]], _Many] = msgspec.field(default_factory=list)
    in_each_case: str = _ALWAYS
    of_descent: bool = False


class _Lemma(Record):
    name: StoredName
    names: Annotated[list[StoredName], _Many]
    given: str
    holds: str
    proof: _Proof


class _StoredInduction(Record):
    example: dict[StoredName, str]
    proof: _Proof
    steps: Annotated[list[_Lemma], _Few] = msgspec.field(default_factory=list)
    library: Annotated[list[_Lemma], _Few] = msgspec.field(default_factory=list)
    eager: bool = True


def to_document(certificate: Induction) -> Record:
    return _StoredInduction(
        stored_case(certificate.example),
        _stored_proof(certificate.proof),
        list(map(_stored_lemma, certificate.steps)),
        list(map(_stored_lemma, _rests_on(certificate))),
        certificate.eager,
    )


def from_document(
    document: object, theory: Theory, shared: MutableMapping[str, Any] | None = None
) -> Induction:
    """With `shared`, which lasts for one folder, the solvers answer each query only once."""
    stored = msgspec.convert(document, _StoredInduction)
    _require_modest(stored)
    lemmas = {each.name: _lemma(each, theory) for each in stored.library}
    beside = None if shared is None else shared.setdefault(Induction.method, Library({}))
    steps = tuple(_lemma(each, theory) for each in stored.steps)
    proof, example = _proof(stored.proof, theory), read_case(stored.example)
    return Induction(proof, Library(lemmas, beside), example, steps, stored.eager)


def files(theorems: Sequence[Theorem]) -> dict[str, str]:
    """The library's lemmas are written out once for the whole folder."""
    return {LEMMA_FILE: folder_lemmas(theorems)}


def _require_modest(stored: _StoredInduction) -> None:
    """An instance puts its arguments in many places, so a short proof can stand for a vast one."""
    lemmas = [*stored.library, *stored.steps]
    sizes = dict.fromkeys((lemma.name for lemma in lemmas), 0)
    for lemma in lemmas:
        sizes[lemma.name] += _size(lemma.given) + _size(lemma.holds)
    total = 0
    for name, proof in [("", stored.proof), *((lemma.name, lemma.proof) for lemma in lemmas)]:
        for use in proof.uses:
            size = sizes.get(name if use.name == HYPOTHESIS else use.name, _USUAL_FACT)
            total += (size + sum(map(_size, proof.measure))) * max(map(_size, use.args), default=1)
        # Each of these is evaluated, which may take thousands of steps.
        total += (len(proof.computed) + len(proof.cases)) * (1_000 + _size(proof.in_each_case))
    if total > _MOST_WRITTEN_OUT:
        raise LimitExceeded(
            f"a proof by induction, written out, has at most {_MOST_WRITTEN_OUT:,} parts"
        )


def _size(text: str) -> int:
    return len(re.findall(r"\w+|[^\w\s(),]+", text))


def _rests_on(certificate: Induction) -> list[Lemma]:
    found: dict[str, Lemma] = {}

    def cited(proof: Proof) -> Iterator[str]:
        for use in proof.uses:
            axiom = definitions().get(use.name)
            yield (axiom.needs or "") if axiom else use.name

    def visit(*names: str) -> None:
        for name in names:
            if name in certificate.library.lemmas and name not in found:
                found[name] = certificate.library.lemmas[name]
                visit(*cited(found[name].proof))

    for proof in [certificate.proof, *(step.proof for step in certificate.steps)]:
        visit(*cited(proof))
    # The checker asks for it wherever a theorem about regular rules meets a factor.
    visit("factor_is_regular")
    return list(found.values())


def _stored_lemma(lemma: Lemma) -> _Lemma:
    fact = lemma.fact
    given, holds = term_text(fact.given), term_text(fact.holds)
    return _Lemma(fact.name, list(fact.names), given, holds, _stored_proof(lemma.proof))


def _stored_proof(proof: Proof) -> _Proof:
    return _Proof(
        [_Use(use.name, list(map(term_text, use.args)), term_text(use.when)) for use in proof.uses],
        list(map(term_text, proof.measure)),
        list(map(term_text, proof.computed)),
        list(map(stored_case, proof.cases)),
        term_text(proof.in_each_case),
        proof.of_descent,
    )


def stored_case(case: Case) -> dict[str, str]:
    return {name: decimal(value) for name, value in case.items()}


def _lemma(stored: _Lemma, theory: Theory) -> Lemma:
    given, holds = (read_term(text, theory, Kind.TRUTH) for text in (stored.given, stored.holds))
    return Lemma(Fact(stored.name, tuple(stored.names), given, holds), _proof(stored.proof, theory))


def _proof(stored: _Proof, theory: Theory) -> Proof:
    def use(each: _Use) -> Use:
        args = tuple(read_term(arg, theory) for arg in each.args)
        return Use(each.name, args, read_term(each.when, theory, Kind.TRUTH))

    return Proof(
        tuple(map(use, stored.uses)),
        tuple(read_term(text, theory, Kind.INTEGER) for text in stored.measure),
        tuple(read_term(text, theory, Kind.TRUTH) for text in stored.computed),
        tuple(map(read_case, stored.cases)),
        read_term(stored.in_each_case, theory, Kind.TRUTH),
        of_descent=stored.of_descent,
    )


def read_case(stored: dict[str, str]) -> Case:
    return {name: read_integer(value, "a value in a proof") for name, value in stored.items()}
