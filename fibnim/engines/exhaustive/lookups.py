"""Moved to `engines.compiler`."""

from fibnim.engines.compiler.lookups import Lookups as Lookups
