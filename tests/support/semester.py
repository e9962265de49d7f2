"""Several assignments at the command line, with no code run."""

import itertools
import json
import re
from datetime import UTC, datetime, timedelta

from typer.testing import CliRunner

from support.classroom import read_csv
from support.uploads import lay_out
from wordvec.checks.runner import PartResult, TaskResult
from wordvec.checks.tasks import load_assignment
from wordvec.workspace import module_file
from wordvec_autograder.course import Course
from wordvec_autograder.frontends.cli import app
from wordvec_autograder.gradebook.spec import course_notebook
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.submissions.answers import answer_id


def grader(job, module, helpers):
    """Gives a module of any assignment the points that its last line asks for."""
    name, points = re.search(rb"# (a\d) scores (\d+)", module).groups()
    left, tasks = int(points), []
    for task in load_assignment(name.decode()).tasks.values():
        earned = min(left, task.points)
        left -= earned
        part = PartResult("all", "passed" if earned == task.points else "failed")
        tasks.append(TaskResult(task.name, earned, task.points, task.section, (part,)))
    return Outcome("graded", "", tuple(tasks))


def due(name):
    return datetime(2026, int(name[1]), 1, 12, tzinfo=UTC)


def deadlines(top, *names, **more):
    """A deadlines file's text. `more` has further lines for an assignment's table."""
    tables = (f"[{n}]\ndue = {due(n):%Y-%m-%d %H:%M:%S}\n{more.get(n, '')}\n" for n in names)
    return f'timezone = "UTC"\n{top}\n{"".join(tables)}'


def work(name, folder, points, hours_late=-1, answer=None):
    """The files of one upload. A `folder` that ends in "_" starts the names of loose files."""
    code = Course.find().reference(name).read_text() + f"# {name} scores {points}\n"
    files = {module_file(name): code}
    if answer:
        notebook = json.loads(json.dumps(course_notebook(Course.find(), name)))
        for cell in notebook["cells"]:
            cell["source"] = answer if answer_id(cell) else cell["source"]
        notebook["cells"] = list(filter(answer_id, notebook["cells"]))
        files[f"{name}.ipynb"] = json.dumps(notebook)
    if folder.endswith("_"):
        return {folder + file: content for file, content in files.items()}
    if "assignsubmission" not in folder:
        files["timestamp.txt"] = f"{due(name) + timedelta(hours=hours_late):%Y-%m-%d %H:%M:%S} UTC"
    return {f"{folder}/{file}": content for file, content in files.items()}


class Semester:
    def __init__(self, top):
        self.top, self.file, self._numbers = top, top / "deadlines.toml", itertools.count()

    def command(self, *words):
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    def run(self, name, uploads, roster=None, out=None):
        """`uploads` gives each folder its points, or all of `work`'s last arguments."""
        source, files = self.top / "downloads" / str(next(self._numbers)), {}
        for folder, given in uploads.items():
            files |= work(name, folder, *(given if isinstance(given, tuple) else [given]))
        options = ["--deadlines", self.file] if self.file.exists() else []
        if roster:
            options += ["--roster", lay_out(self.top, {f"{name}.csv": roster}) / f"{name}.csv"]
        out = self.top / (out or name)
        return self.command("run", name, lay_out(source, files), "--out", out, *options)

    def rows(self, name):
        self.command("export", self.top / name)
        return read_csv(self.top / name / "grades.csv", "student")

    def totals(self, name):
        return {s: _value(row) for s, row in self.rows(name).items()}

    def sheet(self, *names, settings=None):
        """The term sheet's rows. What was printed is in `said`."""
        options = ["-o", self.top / "term.csv"]
        if settings is not None:
            options += ["--settings", lay_out(self.top, {"term.toml": settings}) / "term.toml"]
        self.said = self.command("term", *(self.top / name for name in names), *options)
        return read_csv(self.top / "term.csv", "student")

    def term_totals(self, *names, settings=None):
        return {s: _value(row) for s, row in self.sheet(*names, settings=settings).items()}


def _value(row):
    return float(row["total"]) if row["total"] else row["hold"]
