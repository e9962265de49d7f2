"""nbgrader's own commands through nbgrader_config.py: one whole cycle, then what it left behind.

Each test of the second half is named for something that goes wrong in stock nbgrader.
"""

import contextlib
import json
import shutil
import socket
import subprocess
import sys
import tarfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from jupyter_core.application import NoStart
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderApp, validateapp

from support.classroom import (
    FULL,
    Term,
    mark,
    read_csv,
    scoring,
    stand_in_grader,
)
from support.uploads import (
    MODULE,
    NOTEBOOK,
    A,
    lay_out,
    notebook,
    pack,
    questions,
    solution,
    stubs,
    zipped,
)
from wordvec.checks.tasks import load_assignment
from wordvec.errors import WordvecError
from wordvec.workspace import EXERCISES
from wordvec_autograder.course import Course
from wordvec_autograder.course.edition import write_edition
from wordvec_autograder.course.samples import sample_modules
from wordvec_autograder.frontends.commands import grade_class
from wordvec_autograder.grading import pools
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.submissions.answers import answer_id

TASKS = load_assignment(A).tasks
FORMULA = '=HYPERLINK("x"), "quoted"'


def nbgrader(folder, *arguments):
    """Run a command in this process, which saves importing nbgrader anew. Returns its status."""
    app, path, validator = NbGraderApp.instance(), sys.path.copy(), validateapp.Validator
    try:
        with contextlib.chdir(folder), contextlib.suppress(NoStart):
            app.initialize(list(arguments))
            app.start()
    except SystemExit as stop:
        return stop.code
    finally:
        app.reset()
        sys.path[:], validateapp.Validator = path, validator
    return 0


def tampered(cells):
    """Duplicate one test cell, delete another, and forge the rest."""
    tests = [c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") in TASKS]
    for cell in tests:
        cell["source"], cell["metadata"]["tags"] = "float('nan')", ["skip-execution"]
    cells.append(tests[0])
    cells.remove(tests[1])


def scores(cycle):
    assert nbgrader(cycle.course, "export") == 0
    rows = read_csv(cycle.course / "grades.csv", "student_id")
    return {name: float(row["score"]) if row["score"] else None for name, row in rows.items()}


@pytest.fixture(scope="module")
def cycle(tmp_path_factory, repo, seed_file):
    top = tmp_path_factory.mktemp("cycle")
    course, home, exchange = top / "course", top / "home", top / "exchange"
    settings = f"\nc.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(top / 'cache')!r}\n"
    lay_out(course, {"nbgrader_config.py": (repo / "nbgrader_config.py").read_text() + settings})
    write_edition(Course.find(), home, [Course.find().assignments()[-1]], all_checks=True)
    with (home / "nbgrader_config.py").open("a") as config:
        config.write("c = get_config()" + settings)
    seen = SimpleNamespace(course=course, home=home, db=f"sqlite:///{course}/gradebook.db")
    samples = sample_modules(Course.find(), A)

    def ok(folder, *arguments):
        assert nbgrader(folder, *arguments) == 0, arguments

    ok(course, "generate_assignment", A)
    ok(course, "release_assignment", A)
    ok(home, "fetch_assignment", A)
    seen.fetched = (home / EXERCISES / MODULE).read_text()
    work = f"assignments/{A}/{NOTEBOOK}"
    seen.validate_stubs = nbgrader(home, "validate", work)
    ok(home, "submit", A, "--student", "stubs")
    lay_out(home, {EXERCISES / MODULE: samples["prints-and-warns"], work: notebook("My answer.")})
    ok(home, "fetch_assignment", A)
    seen.validate_solved = nbgrader(home, "validate", work)
    for name in ("right", "linked", "backdated"):
        ok(home, "submit", A, "--student", name)

    inbound = exchange / "wordvec" / "inbound"
    [linked], [backdated] = inbound.glob("linked+*"), inbound.glob("backdated+*")
    (linked / MODULE).unlink()
    (linked / MODULE).symlink_to(lay_out(top / "decoy", {MODULE: solution("decoy")}) / MODULE)
    (backdated / "timestamp.txt").write_text("2000-01-01 00:00:00 UTC")
    backdated.rename(inbound / f"backdated+{A}+2000-01-01 00:00:00.0 UTC+x")
    ok(course, "collect", A)

    download = {
        f"canvas_1_11_{A}.zip": pack(),
        "unclear_2_12_a.zip": zipped({"x.py": solution(1), "y.py": solution(2)}),
    }
    lay_out(course, {f"downloaded/{A}/archive/submissions.zip": zipped(download)})
    ok(course, "zip_collect", A)

    mistake = next(text for name, text in samples.items() if name.startswith("mistake"))
    marker = top / "escaped"
    escape = f"try:\n    open({str(marker)!r}, 'w')\nexcept OSError:\n    pass\n"
    by_hand = {
        f"tampered/{A}/{MODULE}": samples["untouched-stubs"] + escape,
        f"tampered/{A}/{NOTEBOOK}": notebook("Hm.", tampered),
        f"tampered/{A}/numpy.py": escape,
        f"renamed/{A}/{MODULE}": mistake,
        f"renamed/{A}/final.ipynb": notebook("Renamed."),
        f"module-only/{A}/{MODULE}": samples["exits"],
    }
    lay_out(course / "submitted", by_hand)
    due = datetime.now(UTC) - timedelta(hours=1)
    deadlines = f'timezone = "UTC"\n[{A}]\ndue = {due}\npenalty_per_day = 10\n'
    lay_out(course, {"deadlines.toml": deadlines + f'[{A}.extensions]\nright = "1 day"'})
    ok(course, "autograde", A)
    seen.escaped = marker.exists()

    mark(seen.db, "right", dict.fromkeys(questions(), 1), "Well put.")
    ok(course, "db", "student", "add", "absent", "--last-name", FORMULA)
    ok(course, "generate_feedback", A)
    ok(course, "release_feedback", A)
    ok(home, "fetch_feedback", A)
    seen.scores = scores(seen)
    seen.rows = read_csv(course / "grades.csv", "student_id")
    return seen


def test_the_cycle_brings_feedback_home(cycle):
    pages = [p.read_text() for p in cycle.home.glob(f"assignments/{A}/feedback/*/*.html")]
    assert len([page for page in pages if "Well put." in page and "<svg" in page]) == 1


def test_the_scores_are_those_of_run(cycle, tmp_path):
    grade_class(Course.find(), A, cycle.course / "submitted", tmp_path)
    ours = read_csv(tmp_path / "grades.csv", "student")
    graded = {name for name, row in ours.items() if row["status"] == "graded"}
    assert len(graded) == 7
    with Gradebook(cycle.db) as gradebook:
        for name in graded:
            stock = {task: gradebook.find_grade(task, A, A, name).auto_score for task in TASKS}
            assert stock == {task: float(ours[name][task]) for task in TASKS}


def test_the_module_is_released_as_stubs(cycle):
    released = cycle.course / "release" / A
    assert {path.name for path in released.iterdir()} == {MODULE, NOTEBOOK}
    assert cycle.fetched == (released / MODULE).read_text()
    assert "NotImplementedError" in cycle.fetched
    assert "SOLUTION" not in cycle.fetched + (released / NOTEBOOK).read_text()


def test_a_solution_left_beside_the_source_notebook_is_not_released(cycle, tmp_path):
    sources = shutil.copytree(Course.find().source_notebook(A).parent, tmp_path / "source" / A)
    (sources / "solved.py").write_bytes(solution())
    config = (cycle.course / "nbgrader_config.py").read_text()
    lay_out(
        tmp_path, {"nbgrader_config.py": config + "c.CourseDirectory.source_directory = 'source'"}
    )
    assert nbgrader(tmp_path, "generate_assignment", A) == 0
    assert {path.name for path in (tmp_path / "release" / A).iterdir()} == {MODULE, NOTEBOOK}


def test_the_instructors_module_does_not_replace_the_students(cycle):
    assert cycle.scores["stubs"] == 0
    assert (cycle.course / "autograded/stubs" / A / MODULE).read_text() == cycle.fetched


def test_submit_takes_the_module_and_warnings_cost_nothing(cycle):
    assert cycle.scores["right"] == FULL + len(questions())


def test_collect_follows_no_link(cycle):
    assert (cycle.scores["linked"], cycle.rows["linked"]["status"]) == (None, "refused")
    assert not [p for p in cycle.course.rglob("*.py") if b"# decoy" in p.read_bytes()]


def test_collect_believes_no_edited_time(cycle):
    assert cycle.scores["backdated"] == FULL - 10


def test_copied_deleted_and_forged_cells_earn_nothing_and_stop_nobody(cycle):
    assert (cycle.scores["tampered"], cycle.rows["tampered"]["status"]) == (0, "graded")


def test_autograde_is_confined(cycle):
    assert not cycle.escaped


def test_a_renamed_notebook_a_dead_process_and_a_bare_module_are_all_graded(cycle):
    assert 0 < cycle.scores["renamed"] < FULL
    assert 0 < cycle.scores["module-only"] < FULL
    graded = json.loads((cycle.course / "autograded/renamed" / A / NOTEBOOK).read_bytes())
    assert {"".join(c["source"]) for c in graded["cells"] if answer_id(c)} == {"Renamed."}


def test_zip_collect_takes_a_canvas_zip(cycle):
    assert cycle.scores["canvas_1"] == FULL
    assert (cycle.scores["unclear_2"], cycle.rows["unclear_2"]["status"]) == (None, "ambiguous")


def test_feedback_holds_no_test_cell_and_no_seed(cycle, seed_file):
    page = (cycle.course / "feedback/renamed" / A / f"{A}.html").read_text()
    assert "Hint" in page
    assert not [text for text in ("check(", "SOLUTION", seed_file.read_text()) if text in page]


def test_the_export_is_quoted_and_starts_no_formula(cycle):
    row = cycle.rows["absent"]
    assert (row["last_name"], row["status"]) == (f"'{FORMULA}", "missing")


def test_validate_fails_when_tests_do(cycle):
    assert (cycle.validate_stubs, cycle.validate_solved) == (1, 0)


def test_release_feedback_passes_over_work_from_an_lms(cycle):
    assert (cycle.course / "feedback/canvas_1" / A / f"{A}.html").is_file()
    assert len(list((cycle.course.parent / "exchange/wordvec/feedback").iterdir())) == 4


def test_force_deletes_no_work(cycle):
    work = lay_out(
        cycle.course, {f"assignments/{A}/{NOTEBOOK}": "mine", EXERCISES / MODULE: "mine"}
    )
    assert nbgrader(cycle.course, "generate_assignment", A, "--force") == 0
    assert (work / "assignments" / A / NOTEBOOK).read_text() == "mine"
    assert (work / EXERCISES / MODULE).read_text() == "mine"


def test_a_regrade_goes_by_content_keeps_marks_and_exports_no_failure_as_zero(cycle, monkeypatch):
    graded = []

    def failing_once(job, module, helpers):
        graded.append(module)
        return (
            stand_in_grader(job, module, helpers) if graded[1:] else Outcome("grader-failed", "No.")
        )

    monkeypatch.setattr(pools, "grade_module", failing_once)
    lay_out(cycle.course, {f"submitted/right/{A}/{MODULE}": solution("changed")})
    assert nbgrader(cycle.course, "autograde", A) == 0
    assert scores(cycle) == cycle.scores | {"right": None}
    assert nbgrader(cycle.course, "autograde", A) == 0
    assert scores(cycle) == cycle.scores
    assert graded == [solution("changed")] * 2
    with Gradebook(cycle.db) as gradebook:
        assert gradebook.find_comment(next(iter(questions())), A, A, "right").comment == "Well put."


def test_a_mark_for_an_answer_that_was_resubmitted_is_not_exported(cycle):
    def one_changed(cells):
        next(filter(answer_id, cells))["source"] = "Another answer."

    first = next(iter(questions()))
    lay_out(cycle.course, {f"submitted/right/{A}/{NOTEBOOK}": notebook("My answer.", one_changed)})
    for options in ([], ["--force"]):
        assert nbgrader(cycle.course, "autograde", A, "--student", "right", *options) == 0
        assert scores(cycle) == cycle.scores | {"right": None}
    row = read_csv(cycle.course / "grades.csv", "student_id")["right"]
    assert (row["raw_score"], row["status"]) == ("", "changed-since-marked")
    mark(cycle.db, "right", {first: 1})
    assert scores(cycle) == cycle.scores


def test_no_penalty_is_exported_while_an_extension_matches_nobody(cycle):
    file = cycle.course / "deadlines.toml"
    before = file.read_text()
    file.write_text(before.replace("right =", "rihgt ="))
    mistyped = scores(cycle)
    file.write_text(before)
    assert (mistyped["right"], mistyped["canvas_1"]) == (None, FULL)
    assert scores(cycle) == cycle.scores


def test_zip_collect_takes_the_latest_work_whatever_the_order_of_the_zips(cycle, tmp_path):
    shutil.copy(cycle.course / "nbgrader_config.py", tmp_path)
    archive = tmp_path / "downloaded" / A / "archive"
    for day, name in ((2, "submissions (1).zip"), (1, "submissions.zip")):
        download = {
            f"canvas_1_{day}_a.zip": pack(day),
            "M_2_assignsubmission_file/a.zip": pack(day),
        }
        lay_out(archive, {name: zipped(download, (2027, 1, day, 0, 0, 0))})
    for _ in ("both zips", "the older alone"):
        assert nbgrader(tmp_path, "zip_collect", A, "--force") == 0
        modules = tmp_path.glob(f"submitted/*/{A}/{MODULE}")
        assert [path.read_bytes() for path in modules] == [solution(2)] * 2
        (archive / "submissions (1).zip").unlink(missing_ok=True)


@pytest.fixture
def course(cycle, tmp_path, monkeypatch):
    """A course with nothing collected, where no student's code is run."""
    monkeypatch.setattr(pools, "grade_module", stand_in_grader)
    config = (cycle.course / "nbgrader_config.py").read_text()
    config += f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\nc.Collect.trust_names = True\n"
    lay_out(tmp_path, {"nbgrader_config.py": config})
    assert nbgrader(tmp_path, "generate_assignment", A) == 0
    return SimpleNamespace(course=tmp_path, db=f"sqlite:///{tmp_path}/gradebook.db")


def zip_collect(course, files):
    lay_out(course.course, {f"downloaded/{A}/archive/submissions.zip": zipped(files)})
    assert nbgrader(course.course, "zip_collect", A, "--force") == 0


def autograded(course):
    assert nbgrader(course.course, "autograde", A) == 0
    return scores(course)


@pytest.mark.parametrize("graded_between", [True, False])
def test_resubmitting_only_the_module_or_stubs_loses_nothing(course, graded_between):
    zip_collect(course, {"one_1_1_a.zip": scoring(10, "Mine.")})
    if graded_between:
        autograded(course)
    zip_collect(course, {f"one_1_2_{MODULE}": solution("scores 20")})
    zip_collect(course, {f"one_1_3_{MODULE}": stubs()})
    assert autograded(course) == {"one_1": 20}
    assert b"Mine." in (course.course / "autograded/one_1" / A / NOTEBOOK).read_bytes()


@pytest.mark.parametrize("damage", ["deleted", "cut"])
def test_a_lost_gradebook_loses_no_mark(course, damage):
    zip_collect(course, {"one_1_1_a.zip": scoring(10, "Mine.")})
    autograded(course)
    mark(course.db, "one_1", dict.fromkeys(questions(), 1))
    before, file = scores(course), course.course / "gradebook.db"
    file.unlink() if damage == "deleted" else file.write_bytes(file.read_bytes()[:9000])
    assert scores(course) == before == {"one_1": 10 + len(questions())}


def test_work_that_is_changed_by_hand_has_no_score_until_it_is_graded(course):
    zip_collect(course, {"one_1_1_a.zip": scoring(10)})
    autograded(course)
    lay_out(course.course, {f"submitted/one_1/{A}/{MODULE}": solution("scores 20")})
    assert (scores(course), autograded(course)) == ({"one_1": None}, {"one_1": 20})
    lay_out(course.course, {f"submitted/one_1/{A}/{MODULE}": solution("scores 10")})
    assert autograded(course) == {"one_1": 10}


def test_the_gradebooks_own_due_date_and_collect_before_it(course):
    for day, points in ((1, 10), (3, 20)):
        folder = f"exchange/wordvec/inbound/one+{A}+2026-12-0{day} 12:00:00.0 UTC+x"
        lay_out(course.course, {f"{folder}/{A}.zip": scoring(points)})
    with (course.course / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    assert (
        nbgrader(course.course, "db", "assignment", "add", A, "--duedate", "2026-12-02 12:00 UTC")
        == 0
    )
    for option, score in (("--update", 0), ("--before-duedate", 10), ("--update", 0)):
        assert nbgrader(course.course, "collect", A, option) == 0
        assert autograded(course) == {"one": score}
    with Gradebook(course.db) as gradebook:
        gradebook.find_submission(A, "one").extension = timedelta(days=2)
        gradebook.db.commit()
    assert scores(course) == {"one": 20}
    Term(course.course, f"records/{A}").command(
        "withdraw", "one", Term(course.course, f"records/{A}").uploads("one")[1]
    )
    assert scores(course) == {"one": 10}


def test_a_penalty_outlasts_the_gradebook_and_follows_a_corrected_time(course):
    folder = f"exchange/wordvec/inbound/one+{A}+2026-12-03 12:00:00.0 UTC+x"
    lay_out(course.course / folder, {f"{A}.zip": scoring(20, "Mine."), "plot.pdf": b"%PDF-1.4"})
    with (course.course / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    for command in (
        ("db", "assignment", "add", A, "--duedate", "2026-12-02 12:00 UTC"),
        ("collect", A),
    ):
        assert nbgrader(course.course, *command) == 0
    assert autograded(course) == {"one": 0}
    (course.course / "gradebook.db").unlink()
    assert scores(course) == {"one": 0}
    lay_out(course.course, {f"submitted/one/{A}/timestamp.txt": "2026-12-01 12:00:00 UTC"})
    assert autograded(course) == {"one": 20}


def test_a_course_that_version_0_2_0_graded_keeps_its_scores_marks_and_comments(course):
    with tarfile.open(Path(__file__).with_name("term-0.2.0.tar.xz")) as archive:
        archive.extractall(course.course / "stored")
    shutil.copytree(course.course / "stored/course", course.course, dirs_exist_ok=True)
    before = read_csv(course.course / "grades.csv", "student_id")
    assert scores(course) == {"by-hand": 32, "marked_1": 94, "unclear_2": None}
    after = read_csv(course.course / "grades.csv", "student_id")
    after["unclear_2"]["late_submission_penalty"] = "0"
    assert after == before
    assert nbgrader(course.course, "zip_collect", A, "--force") == 0
    assert autograded(course)["marked_1"] == 94
    assert nbgrader(course.course, "generate_feedback", A) == 0
    assert "Marked in 0.2.0." in (course.course / "feedback/by-hand" / A / f"{A}.html").read_text()


def test_refusing_to_run_unconfined_is_no_hook_that_can_be_swallowed(cycle, monkeypatch):
    def refuse(*_):
        raise WordvecError("No confinement here.")

    monkeypatch.setattr(pools, "grade_module", refuse)
    assert nbgrader(cycle.course, "autograde", A, "--force") == 1
    assert scores(cycle) == cycle.scores


def test_another_seed_is_refused(cycle, monkeypatch, tmp_path):
    monkeypatch.setenv("WORDVEC_SEED_FILE", str(tmp_path / "other"))
    assert nbgrader(cycle.course, "autograde", A) == 1


@pytest.fixture
def formgrader(course):
    """Its address, on a course where two answers have changed since they were marked."""
    for attachment, answer in enumerate(
        ["At first.", "Since $a < b$ <script>window.ran = 1</script>"], 1
    ):
        zip_collect(course, {f"resent_11_{attachment}_{A}.zip": scoring(40, answer)})
        autograded(course)
        if attachment == 1:
            mark(course.db, "resent_11", dict.fromkeys(list(questions())[1:], 1))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--allow-root", "--IdentityProvider.token=test"]
    command = [sys.executable, "-m", "jupyter_server", *options]
    with subprocess.Popen(command, cwd=course.course, stderr=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stderr if "Use Control-C" in line)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.mark.browser
def test_a_mark_in_formgrader_is_in_the_record_as_soon_as_it_is_saved(course, formgrader, browser):
    tab = browser.new_page(viewport={"width": 1400, "height": 900})
    tab.set_default_timeout(90_000)
    tab.route(lambda address: not address.startswith(formgrader), lambda route: route.abort())
    tab.goto(f"{formgrader}/lab?token=test", wait_until="commit")
    tab.goto(f"{formgrader}/formgrader/gradebook/{A}/{A}")
    tab.get_by_text("Submission #1").click()
    tab.wait_for_url("**/submissions/*/*")
    tab.wait_for_function(
        "formgrader.loaded && formgrader.grades.loaded && formgrader.comments.loaded"
    )
    question = next(iter(questions()))
    answer = tab.locator(".nbgrader_cell", has=tab.locator(f"#{question}"))
    assert "# scores 40" in tab.locator("#module").inner_text()
    assert "Rubric" in tab.locator(".rubric").first.inner_text()
    assert answer.locator("math").count() == 1 and tab.evaluate("window.ran") is None
    with tab.expect_response(lambda response: response.request.method == "PUT"):
        tab.fill(f"#{question}", "1.5")
        tab.locator(f"#{question}").blur()
    for _ in range(2):
        with tab.expect_response(lambda response: response.request.method == "PUT"):
            tab.get_by_role("button", name="Resolve").first.click()
    tab.close()
    (course.course / "gradebook.db").unlink()
    assert autograded(course) == {"resent_11": 43.5}
