"""Write proofs/generated/ for the default factors. `make proofs` runs this."""

import shutil
from fractions import Fraction
from pathlib import Path

from fibnim.api.inputs import SUITE_FACTORS
from fibnim.engines.induction.library import new_library
from fibnim.numerals.recurrence import find_recurrence
from fibnim.running.certification import certify
from fibnim.store.factors import SHARED_LEMMAS, factor_files, general_files

GENERATED = Path(__file__).parent / "generated"


def folder_name(factor: Fraction) -> str:
    return f"factor-{factor}".replace("/", "-over-")


def generated_files() -> dict[str, str]:
    """The lemmas are the same for every factor, so they are kept once."""
    files, library = {}, new_library()
    for factor in SUITE_FACTORS:
        certification = certify(find_recurrence(factor), library=library)
        if not certification.complete:
            raise SystemExit(f"factor {factor} is not proved; `fibnim prove {factor}` says why")
        own = factor_files(certification, lean=True, general=SHARED_LEMMAS)
        files |= {f"{folder_name(factor)}/{name}": text for name, text in own.items()}
        files |= general_files(certification.theorems)
    return files


if __name__ == "__main__":
    fresh = generated_files()
    shutil.rmtree(GENERATED, ignore_errors=True)
    for name, text in fresh.items():
        (GENERATED / name).parent.mkdir(parents=True, exist_ok=True)
        (GENERATED / name).write_text(text, encoding="utf-8", newline="\n")
    print(f"Wrote {len(fresh)} files.")
