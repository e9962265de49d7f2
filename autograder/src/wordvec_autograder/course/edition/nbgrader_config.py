"""nbgrader's student commands, for a course whose exercises are in src/wordvec/exercises.

This file is also the student edition's nbgrader_config.py, so it imports nothing of the grader.
"""

import shutil
from pathlib import Path
from typing import Any

from nbgrader.apps import validateapp
from nbgrader.exchange.default import ExchangeFetchAssignment, ExchangeSubmit
from nbgrader.utils import is_grade
from nbgrader.validator import Validator

from wordvec.packing import files_to_hand_in
from wordvec.workspace import EXERCISES, MODULES, module_file

COURSE_ID = "wordvec"


def _module_beside(assignment_folder: str) -> Path:
    """The exercise module that goes with WORKSPACE/assignments/aN."""
    folder = Path(assignment_folder)
    return folder.parents[1] / EXERCISES / module_file(folder.name)


class Fetch(ExchangeFetchAssignment):
    """Bring whichever of the notebook and the stubs is missing. Never replace either."""

    def do_copy(self, src: str, dest: str) -> None:
        if Path(dest).name not in MODULES:
            return super().do_copy(src, dest)
        module = _module_beside(dest)
        for file in filter(Path.is_file, Path(src).iterdir()):
            target = module if file.name == module.name else Path(dest, file.name)
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)


class Submit(ExchangeSubmit):
    """Hand in the module, and the files that it imports, with the notebook."""

    def copy_files(self) -> None:
        if self.coursedir.assignment_id in MODULES and not _module_beside(self.src_path).is_file():
            self.fail(f"Nothing was submitted: {_module_beside(self.src_path)} is missing.")
        super().copy_files()

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        super().do_copy(src, dest, log)
        if self.coursedir.assignment_id in MODULES:
            module = _module_beside(src)
            notebook = Path(src, f"{self.coursedir.assignment_id}.ipynb")
            for name, file in files_to_hand_in(Path(src).parents[1], module, notebook).items():
                if not Path(dest, name).exists() or file == module:
                    shutil.copyfile(file, Path(dest, name))


class Validate(Validator):
    """Run the test cells alone, overlook warnings, and exit with 1 if any cell loses points."""

    def _preprocess(self, nb: Any) -> Any:
        imports = next((cell for cell in nb.cells if cell.cell_type == "code"), None)
        nb.cells = [c for c in nb.cells if c is imports or is_grade(c) or c.cell_type != "code"]
        nb = super()._preprocess(nb)
        for cell in nb.cells:
            if "outputs" in cell:
                cell.outputs = [out for out in cell.outputs if out.get("name") != "stderr"]
        return nb

    def _extract_error(self, cell: Any) -> str:
        printed = "".join(output.get("text", "") for output in cell.get("outputs", []))
        return printed or super()._extract_error(cell)

    def validate(self, filename: str) -> Any:
        self.problems = super().validate(filename)
        return self.problems

    def validate_and_print(self, filename: str) -> None:
        super().validate_and_print(filename)
        if self.problems:
            raise SystemExit(1)


def configure_student(c: Any, workspace: Path) -> None:
    if "course_id" not in c.CourseDirectory:
        c.CourseDirectory.course_id = COURSE_ID
    c.Exchange.assignment_dir = str(workspace / "assignments")
    c.ExchangeFetchAssignment.replace_missing_files = True
    c.ExchangeFactory.fetch_assignment = Fetch
    c.ExchangeFactory.submit = Submit
    c.Execute.timeout = 600
    validateapp.Validator = Validate  # the one class here that nbgrader has no setting for
