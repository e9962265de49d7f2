"""Slow tests that the checks are fair: `make audit`, or `python -m wordvec_autograder.audit`.

Each audit takes the course and an assignment, and returns an `AuditResult`.
"""

from dataclasses import dataclass, field


@dataclass
class AuditResult:
    """The lines to print for one audit of one assignment."""

    summary: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Empty when the audit passes."""
