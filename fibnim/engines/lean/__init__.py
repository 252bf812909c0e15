"""Lean's kernel as an engine: it builds and audits the proofs in `proofs/`, and users' claims."""

from fibnim.engines.lean.certificate import (
    check_certificate,
    render_certificate,
    require_factor_in_reach,
)
from fibnim.kernel.lean.gates import Audit, LeanRefused, audit
from fibnim.kernel.lean.toolchain import require_lean

__all__ = [
    "Audit",
    "LeanRefused",
    "audit",
    "check_certificate",
    "render_certificate",
    "require_factor_in_reach",
    "require_lean",
]
