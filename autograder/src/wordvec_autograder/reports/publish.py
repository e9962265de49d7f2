"""Write all of a run folder's views."""

import shutil

from wordvec.files import atomic_write
from wordvec_autograder.course.release.notebooks import notebook_text
from wordvec_autograder.gradebook.facts import Roster, Upload
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.run_folder import RunFolder
from wordvec_autograder.reports import grades_csv
from wordvec_autograder.reports.class_report import Report
from wordvec_autograder.reports.contents import read_contents
from wordvec_autograder.reports.feedback import write_feedback
from wordvec_autograder.reports.graded_notebook import write_graded_folder
from wordvec_autograder.reports.nbgrader_gradebook import is_markable, write_gradebook
from wordvec_autograder.reports.similarity.comparison import Comparison
from wordvec_autograder.submissions.tables import write_table


def _write_nbgrader_files(run: RunFolder, grades: ClassGrades) -> None:
    """nbgrader's files. The gradebook's marks must have been taken into the record first."""
    spec, name = grades.spec, run.assignment
    for step, notebook in (("source", spec.source), ("release", spec.release)):
        atomic_write(run.path / step / name / f"{name}.ipynb", notebook_text(notebook).encode())
    for grade in filter(is_markable, grades.rows):
        contents = read_contents(grade, run.blobs)
        write_graded_folder(run.graded_folder(grade.person.student), contents, {})
    write_gradebook(run.db_url, grades)


def publish(run: RunFolder, grades: ClassGrades, similar: Comparison, notices: list[str]) -> None:
    """Those, and grades.csv, similar.csv, the feedback and the report."""
    _write_nbgrader_files(run, grades)
    spec, rows = grades.spec, grades.rows
    report = Report(spec, run.path)
    for grade in rows:
        contents = read_contents(grade, run.blobs)
        write_feedback(run.feedback_file(grade.person.student), contents)
        report.add(contents)
    for student in former_ids(run, grades):
        run.feedback_file(student).unlink(missing_ok=True)
        shutil.rmtree(run.graded_folder(student).parent, ignore_errors=True)
    write_table(run.path / "grades.csv", grades_csv.table(spec, rows), encoding="utf-8-sig")
    write_table(run.path / "similar.csv", similar.table(), encoding="utf-8-sig")
    atomic_write(run.path / "report.html", report.page(similar, notices).encode(errors="replace"))


def former_ids(run: RunFolder, grades: ClassGrades) -> set[str]:
    """Ids that may have had a row, and have none now."""
    facts = run.facts.by_number.values()
    ids = {fact.sender.student for fact in facts if isinstance(fact, Upload)}
    ids |= {p.student for fact in facts if isinstance(fact, Roster) for p in fact.people}
    current = {grade.person.student for grade in grades.rows}
    # Where case does not tell files apart, a former id can name a current student's file.
    folded = {student.casefold() for student in current}
    return {student for student in ids if student.casefold() not in folded}
