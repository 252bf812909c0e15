"""Moved to `engines.compiler`."""

from fibnim.engines.compiler.boxes import Box as Box
from fibnim.engines.compiler.boxes import case_at as case_at
from fibnim.engines.compiler.boxes import size_of as size_of
