"""Many proofs in one build, since starting Lean costs more than a small claim does."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from fibnim.engines.lean.hints import Hints
from fibnim.engines.lean.script import written
from fibnim.engines.task import Declined
from fibnim.errors import ToolMissing, Undecided
from fibnim.kernel.lean.checker import LeanProof, modules_of
from fibnim.kernel.lean.gates import LeanRefused, cause_in, run_gates
from fibnim.kernel.lean.workspace import bundled_project

NO_THEOREM = "Lean has no theorem for"
TOO_LARGE = "Too large for Lean, which leaves the other evidence as it is"
REFUSED = "Lean did not accept the proof of"

_COMPLAINT = re.compile(r"^(?:error|warning): Fibnim.Claims.(\w+\.lean):(\d+):\d+: ", re.M)


def named_apart(proof: LeanProof, taken: set[str]) -> LeanProof:
    """Claims whose names clash are numbered. The name is added to `taken`."""
    names = (f"{proof.name}_{copy}" if copy > 1 else proof.name for copy in count(1))
    taken.add(name := next(each for each in names if each not in taken))
    if name == proof.name:
        return proof
    assert isinstance(proof.hints, Hints)
    return written(replace(proof, name=name), proof.hints)


def audited_together(proofs: Sequence[LeanProof]) -> dict[str, LeanProof | Declined]:
    """Each proof with its audit, by name. Those that Lean complains of are taken out."""
    outcomes: dict[str, LeanProof | Declined] = {}
    quickly = True
    while left := tuple(each for each in proofs if each.name not in outcomes):
        try:
            audit = run_gates(bundled_project(), *modules_of(left), kernel_once=quickly)
        except LeanRefused as refusal:
            if quickly and refusal.gate == "leanchecker":
                quickly = False
                continue
            # A refusal of the library ends the run.
            if not (blamed := _blamed(left, refusal.output)):
                raise
            outcomes |= blamed
        except ToolMissing:
            raise
        except Undecided as error:
            outcomes |= {each.name: Declined(str(error), REFUSED) for each in left}
        else:
            outcomes |= {each.name: replace(each, audit=audit, together=left) for each in left}
    return outcomes


def _blamed(proofs: Sequence[LeanProof], output: str) -> dict[str, Declined]:
    """The first complaint about each proof. A line belongs to the next namespace that ends."""
    (generated,) = modules_of(proofs)
    blamed: dict[str, Declined] = {}
    for found in _COMPLAINT.finditer(output):
        lines = generated.files[f"Fibnim/Claims/{found[1]}"].splitlines()
        ends = [at for at, line in enumerate(lines, 1) if line.startswith("end Fibnim.")]
        proof = proofs[min(bisect_left(ends, int(found[2])), len(proofs) - 1)]
        blamed.setdefault(proof.name, _declined(cause_in(f"error: {output[found.end() :]}")))
    return blamed


def _declined(cause: str) -> Declined:
    match cause.split(": ", 2):
        case [_, "too large", size]:
            return Declined(f"for Lean, {size}", TOO_LARGE)
        case [_, "no automaton", obstacle]:
            return Declined(obstacle, NO_THEOREM)
    return Declined(str(LeanRefused("build", cause.removeprefix("error: "))), REFUSED)
