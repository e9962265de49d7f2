"""Places in the repository."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BOOK = ROOT / "book"
EXECUTED = ROOT / "_build" / "executed"
NODE_MODULES = ROOT / "node_modules"
INSTRUCTOR_ONLY = (ROOT / "solutions", ROOT / "autograder")
