"""Moved to `engines.compiler`."""

from fibnim.engines.compiler.premise import linear_form as linear_form
