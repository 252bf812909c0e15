"""Print the catalogue's Lean statements into the checkout, after a claim or the printer changes."""

from fibnim.engines.lean.theorems import catalogue_file
from fibnim.kernel.lean.checker import CATALOGUE
from fibnim.kernel.lean.workspace import bundled_project

if __name__ == "__main__":
    (bundled_project() / CATALOGUE).write_bytes(catalogue_file().encode())
