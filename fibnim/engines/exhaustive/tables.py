"""Moved to `engines.compiler`."""

from fibnim.engines.compiler.arrays import Array

Table = Array
