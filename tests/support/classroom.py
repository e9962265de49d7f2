"""Classes of assignment a1 for the tests: a term of commands, and a record made with no files."""

import csv
import itertools
import re
from dataclasses import replace

from nbgrader.api import Gradebook
from typer.testing import CliRunner

from support.uploads import MODULE, NOTEBOOK, A, lay_out, notebook, questions, solution, zipped
from wordvec.checks.runner import PartResult, TaskResult
from wordvec.checks.tasks import Hint, load_assignment
from wordvec_autograder.course import Course
from wordvec_autograder.frontends import commands
from wordvec_autograder.frontends.cli import app
from wordvec_autograder.frontends.updating import new_setup
from wordvec_autograder.gradebook.intake import take_in
from wordvec_autograder.gradebook.record import Record
from wordvec_autograder.gradebook.regrading import as_result
from wordvec_autograder.gradebook.run_folder import RunFolder, gradebook_url, results_version
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.reports.contents import read_contents
from wordvec_autograder.submissions.classes import Submission
from wordvec_autograder.submissions.lms.formats import Download
from wordvec_autograder.submissions.person import Person
from wordvec_autograder.submissions.work import Work

HINT = Hint("counted-twice", "Each pair is counted `twice`.")
TASKS = load_assignment(A).tasks
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
FULL = load_assignment(A).points


def read_csv(path, key, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file, delimiter=delimiter)}


def outcome(failing=(), part=None, **picture):
    """What the grader would say of a module that fails these tasks and passes the rest."""
    failed = part or PartResult("worked example", "failed", "Got 2, not 1.", HINT, "f(1)", "x = 2")
    tasks = [
        TaskResult(task.name, 0, task.points, task.section, (failed,))
        if task.name in failing
        else TaskResult(
            task.name, task.points, task.points, task.section, (PartResult("all", "passed"),)
        )
        for task in TASKS.values()
    ]
    return Outcome("graded", "", tuple(tasks), **picture)


def scoring(points, answer=None, saved=(2027, 1, 1, 0, 0, 0)):
    """A pack that `stand_in_grader` gives these points. Its answers are blank by default."""
    written = notebook(answer or "YOUR ANSWER HERE")
    return zipped({MODULE: solution(f"scores {points}"), NOTEBOOK: written}, saved)


def stand_in_grader(job, module, helpers):
    """Runs no code. Stubs earn nothing, `scoring` what it says, and anything else full marks."""
    asked = re.search(rb"# scores (\d+)", module)
    left = int(asked[1]) if asked else 0 if b"raise NotImplementedError" in module else FULL
    tasks = []
    for task in outcome().tasks:
        earned = min(left, task.points)
        left -= earned
        failed = outcome([task.name]).tasks[len(tasks)]
        tasks.append(task if earned == task.points else replace(failed, points=earned))
    return Outcome("graded", "", tuple(tasks))


def mark(db_url, name, scores, comment=None):
    """What formgrader stores when a marker enters these scores, by grade id."""
    with Gradebook(db_url) as gradebook:
        for cell, score in scores.items():
            grade = gradebook.find_grade(cell, A, A, name)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(cell, A, A, name).manual_comment = comment
        gradebook.db.commit()


def publish(folder, deadlines=None):
    """`wordvec-grade export` with no sheet. Returns its notices."""
    with commands.opened(folder, Course.find(), deadlines) as update:
        return commands.finish(update).notices


def contents_of(folder, course=None):
    """Each student's grade, with their stored work and outcome."""
    with commands.opened(folder, course or Course.find()) as update:
        rows = update.grades().rows
        return {grade.person.student: read_contents(grade, update.run.blobs) for grade in rows}


class Term:
    """An instructor at the command line, with one run folder."""

    def __init__(self, top, out="out"):
        self.top, self.out, self._numbers = top, top / out, itertools.count(1)

    def command(self, name, *arguments):
        """What it printed. An error that the user would be shown is raised."""
        words = [name, *([] if name == "run" else [self.out]), *arguments]
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    def file(self, name, content):
        return lay_out(self.top, {name: content}) / name

    def download(self, files, day=None):
        """Given a day of January, a zip with that date on its files; else a folder."""
        name = f"download-{next(self._numbers)}"
        if day:
            return self.file(f"{name}.zip", zipped(files, (2027, 1, day, 0, 0, 0)))
        return lay_out(self.top / name, files)

    def run(self, files, roster=None, day=None, options=()):
        source = self.download(files, day) if isinstance(files, dict) else files
        listed = ["--roster", self.file("roster.csv", roster)] if roster else []
        return self.command("run", A, source, "--out", self.out, *listed, *options)

    def export(self, sheet, *options):
        """The grades in the file to upload, by the LMS's id. What was printed is in `said`."""
        self.said = self.command("export", self.file("sheet.csv", sheet), *options)
        [file] = self.out.glob(f"upload/{A}-*-grades.csv")
        if "moodle" in file.name:
            rows = read_csv(file, "Identifier").items()
            return {int(key.split()[1]): float(row["Grade"]) for key, row in rows}
        rows = read_csv(file, "ID").items()
        return {int(key): float([*row.values()][-1]) for key, row in rows if key}

    def mark(self, student, points=1, comment=None):
        scores = points if isinstance(points, dict) else dict.fromkeys(questions(), points)
        mark(gradebook_url(self.out), student, scores, comment)

    @property
    def rows(self):
        return read_csv(self.out / "grades.csv", "student")

    @property
    def totals(self):
        """From a fresh grades.csv: each student's total, or the id of their first hold."""
        self.command("export")
        rows = self.rows.items()
        return {
            s: float(row["total"]) if row["total"] else row["hold"].split()[0] for s, row in rows
        }

    def uploads(self, student):
        """The numbers that `history` gives their uploads."""
        return re.findall(r"Upload (\d+) from", self.command("history", student))

    def feedback(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text()


def student(name, /, status="graded", answer=None, result=None, module=None, **fields):
    """A submission and its outcome, for `make_run`. An `answer` is given to every question."""
    has_module = status in ("graded", "grader-failed")
    attachment = fields.pop("attachment", 0)
    known = {key: fields.pop(key) for key in ("name", "lms_ids", "aliases") if key in fields}
    person = Person(name, **known)
    work = Work(
        modules={MODULE: module or solution(name)} if has_module else {},
        chosen=MODULE if has_module else "",
        problem=None if has_module else status,
        reason="" if has_module else f"Because {status}.",
        answers=dict.fromkeys(questions(), answer) if answer else {},
        **fields,
    )
    download = Download(person, "", next(iter(person.lms_ids), ""), attachment=attachment)
    reply_to = f"x_{person.lms_ids['canvas']}_{attachment}_{A}.zip" if attachment else ""
    default = outcome() if status == "graded" else Outcome(status, f"Because {status}.")
    return Submission(download, work, reply_to=reply_to), result or default


def make_run(folder, *students):
    """A run folder with these added to it, graded with no code run. It has a seed of its own."""
    if not Record.exists(folder):
        setup = new_setup(Course.find(), A)
        Record.create(folder, [type(setup)(A, "another seed", setup.source_notebook)])
    run = RunFolder(folder, Record(folder))
    numbers = take_in(run, "submissions", [submission for submission, _ in students])
    version = results_version(Course.find(), A, "another seed")
    sent = [result for submission, result in students if submission.work.problem != "missing"]
    for number, result in zip(numbers, sent, strict=True):
        if module := run.facts.by_number[number].module:
            run.record.append(as_result(module, version, result, run.blobs))
    publish(folder)
    return run
