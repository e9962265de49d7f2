"""The `wordvec` package as it is installed here, without any exercise, ready to be built again."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Container
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

import wordvec
from wordvec.workspace import MODULES

_INSTRUCTOR_EXTRAS = ("dev", "map", "site")
_PYPROJECT = """\
[build-system]
requires = ["hatchling>=1.33"]
build-backend = "hatchling.build"

[project]
name = "wordvec"
version = {version}
description = {summary}
requires-python = {python}
license = "MIT"
dependencies = {dependencies}

[project.optional-dependencies]
{extras}

[project.scripts]
wordvec = "wordvec.cli:main"

[tool.hatch.build.targets.wheel]
packages = ["src/wordvec"]
ignore-vcs = true

[tool.hatch.build.targets.wheel.force-include]
"assignments" = "wordvec/assignments"

[tool.pytest.ini_options]
testpaths = ["assignments"]
"""


def source_files(package: Path, *skipped: str) -> dict[Path, bytes]:
    """A package's files by their paths from its parent, less caches and these sub-folders."""
    files = {}
    for file in sorted(package.rglob("*")):
        parts = file.relative_to(package).parts
        stray = any(part.startswith(".") or part == "__pycache__" for part in parts)
        if file.is_file() and not stray and parts[0] not in skipped:
            files[Path(package.name, *parts)] = file.read_bytes()
    return files


def checks_folder(assignment: str) -> Path:
    return Path("wordvec", "checks", assignment)


def package_files(checked: Container[str]) -> dict[Path, bytes]:
    """The given code, with the checks of these assignments.

    An instructor may have solved the stubs here, so they are left out.
    """
    package = Path(wordvec.__file__).parent
    init = Path("exercises", "__init__.py")
    withheld = {checks_folder(name) for name in MODULES if name not in checked}
    everything = source_files(package, "exercises", "assignments")
    files = {path: data for path, data in everything.items() if withheld.isdisjoint(path.parents)}
    return files | {package.name / init: (package / init).read_bytes()}


def project(package: ModuleType) -> dict[str, Any]:
    """The `[project]` table that goes with the code that is running.

    In a checkout that is its pyproject.toml: an editable install's metadata stays as it was when
    it was installed, and lacks whatever the code has come to need since.
    """
    above = Path(package.__path__[0]).parent
    if above.name == "src" and (file := above.with_name("pyproject.toml")).is_file():
        return dict(tomllib.loads(file.read_text())["project"])
    about = metadata.metadata(package.__name__)
    needs: defaultdict[str, list[str]] = defaultdict(list)
    for line in about.get_all("Requires-Dist", []):
        extra = re.search(r"(?:;| and) *extra == ['\"](.+)['\"]$", line)
        needs[extra[1] if extra else ""].append(line[: extra.start()] if extra else line)
    return {
        "version": about["Version"],
        "description": about["Summary"],
        "requires-python": about["Requires-Python"],
        "dependencies": needs.pop(""),
        "optional-dependencies": needs,
    }


def pyproject() -> str:
    about = project(wordvec)
    return _PYPROJECT.format(
        version=json.dumps(about["version"]),
        summary=json.dumps(about["description"], ensure_ascii=False),
        python=json.dumps(about["requires-python"]),
        dependencies=json.dumps(about["dependencies"], indent=4),
        extras="\n".join(
            f"{name} = {json.dumps(needs)}"
            for name, needs in about["optional-dependencies"].items()
            if name not in _INSTRUCTOR_EXTRAS
        ),
    )
