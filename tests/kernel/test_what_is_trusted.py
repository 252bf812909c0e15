"""docs/trust.md lists exactly the code that the kernel imports, directly or not."""

import re
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[2]
GRAPH = grimp.build_graph(
    "fibnim", include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None
)
KERNEL = GRAPH.find_descendants("fibnim.kernel")
TRUSTED = KERNEL.union(*map(GRAPH.find_upstream_modules, KERNEL))


def path_of(module):
    return ROOT.joinpath(*module.split(".")).with_suffix(".py")


def test_the_manual_lists_every_trusted_module_and_no_other():
    section = (ROOT / "docs/trust.md").read_text("utf-8").split("## The trusted code")[1]
    rows = re.findall(r"^\| `(fibnim[\w.]*)` \|([^|]*)\|", section, re.MULTILINE)
    listed = {f"{package}.{name}" for package, names in rows for name in re.findall(r"\w+", names)}
    assert listed == {module for module in TRUSTED if path_of(module).is_file()}


def test_the_kernel_imports_no_search():
    assert not [m for m in TRUSTED if re.match(r"fibnim\.(claims|engines|running|report|api)", m)]
    assert not {"hypothesis", "llvmlite", "sympy"} & TRUSTED


def test_only_two_modules_hold_the_seal():
    sources = (ROOT / "fibnim").rglob("*.py")
    holders = {path for path in sources if re.search(r"\bSEAL\b", path.read_text("utf-8"))}
    assert holders == {path_of(f"fibnim.kernel.{name}") for name in ("theorem", "check", "replay")}
