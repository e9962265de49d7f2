"""`wordvec-grade review`, in a real browser."""

import re
import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from functools import partial

import pytest

from support.classroom import (
    make_run,
    mark,
    read_csv,
    student,
)
from support.uploads import (
    MODULE,
    PNG,
    A,
    questions,
    solution,
)
from wordvec.checks.tasks import load_assignment

pytestmark = pytest.mark.browser

ANSWER = (
    "Since $a < b$, it holds.\n\n<script>window.ran = 1</script>"
    '<img src=x onerror="window.ran = 1">\n\n</div> [link](javascript:alert(1))'
)


@pytest.fixture
def review(tmp_path):
    hostile = solution("O'Neil, Zoë") + b"# </pre><script>window.ran = 1</script>"
    run = make_run(tmp_path / "term #2?" / "a%31", student("O'Neil, Zoë", answer="At first."))
    mark(run.db_url, "O'Neil, Zoë", {list(questions())[-1]: 0})
    answers = {"answer": ANSWER, "module": hostile, "documents": {"photo.png": PNG}}
    make_run(run.path, student("O'Neil, Zoë", **answers))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    command = ["-m", "wordvec_autograder", "review", str(run.path), "--no-browser", "--port", port]
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job is deaf
    options = {"stdout": subprocess.PIPE, "text": True, "preexec_fn": hear_ctrl_c}
    with subprocess.Popen([sys.executable, *command], **options) as server:
        try:
            url = next(line.strip() for line in server.stdout if "http://" in line)
            yield run, server, url
        finally:
            server.kill()


def status(url):
    try:
        reply = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url)
        return "login" if "/login" in reply.url else reply.status
    except urllib.error.HTTPError as error:
        return error.code


def test_marking_in_formgrader_reaches_the_grades(review, browser):
    run, server, url = review
    origin, token = re.fullmatch(r"(http://127\.0\.0\.1:\d+)/.*(\?token=\w+)", url).groups()
    assert status(f"{origin}/api/kernels{token}") == 404
    assert status(f"{origin}/formgrader/api/students{token}") == 200
    assert status(f"{origin}/formgrader/api/students") == "login"

    tab = browser.new_page(viewport={"width": 1400, "height": 900})
    tab.set_default_timeout(90_000)
    tab.route(lambda address: not address.startswith(origin), lambda route: route.abort())
    tab.goto(url)
    tab.get_by_text("Submission #1").click()
    tab.wait_for_url("**/submissions/*/")
    tab.wait_for_function(
        "formgrader.loaded && formgrader.grades.loaded && formgrader.comments.loaded"
    )
    question = next(iter(questions()))
    answer = tab.locator(".nbgrader_cell", has=tab.locator(f"#{question}"))
    module = tab.locator("#module")
    assert MODULE in module.inner_text()
    assert "# O'Neil, Zoë" in module.inner_text()
    left, right = answer.bounding_box(), module.bounding_box()
    assert left["x"] + left["width"] <= right["x"]
    assert answer.locator("math").count() == 1
    assert "<script>window.ran = 1</script>" in answer.inner_text()
    assert tab.evaluate("window.ran") is None
    rubric = tab.locator(".rubric p").first.inner_text()

    for field, text in ((f"#{question}", "1.5"), (f"#{question}-comment", "Say why it holds.")):
        with tab.expect_response(lambda response: response.request.method == "PUT"):
            tab.fill(field, text)
            tab.locator(field).blur()
    with tab.expect_response(lambda response: response.request.method == "PUT"):
        tab.get_by_role("button", name="Resolve").click()
    assert tab.locator(".elsewhere img").evaluate("picture => picture.naturalWidth") == 1
    tab.close()

    (run.path / "gradebook.db").unlink()  # each mark is in the record as soon as it is saved
    server.send_signal(signal.SIGINT)
    assert server.wait(120) == 0
    [row] = read_csv(run.path / "grades.csv", "student").values()
    assert float(row["total"]) == load_assignment(A).points + 1.5
    assert row["hold"] == "unmarked"
    feedback = (run.path / "feedback" / "O'Neil, Zoë.html").read_text()
    assert "Say why it holds." in feedback
    assert re.search(r"[a-z]+( [a-z]+){4}", rubric)[0] not in feedback
