"""Moved to `engines.compiler`."""

from fibnim.engines.compiler.tabulate import Tabulator as Tabulator
from fibnim.engines.compiler.tabulate import tabulate as tabulate
