"""How long a marker waits in the page of `wordvec-grade review`: python benchmarks/marking.py

Chromium marks a class by keyboard, with a pause for reading, after an earlier marker has done half.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from instructor import seconds, write_class_and_sheet
from playwright.sync_api import Page, sync_playwright

from wordvec_autograder.course import SEED_VARIABLE

# Timed in the page, from the key until `done` holds and the browser has drawn a frame.
TIMED = """async ([key, done]) => {
  const byId = (id) => document.getElementById(id), before = byId("who").textContent;
  const holds = {
    moved: () => byId("who").textContent && byId("who").textContent !== before,
    saved: () => byId("status").textContent === "Saved",
  }[done];
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  do await new Promise(requestAnimationFrame); while (!holds());
  return performance.now() - start;
}"""
HALF = """async () => {
  const { call } = await import("./static/api.js");
  for (const { name: cell, is_task } of (await call("start")).cells) {
    if (is_task) continue;
    const { rows, rubric } = (await call("question", { cell, marker: "earlier" })).question;
    const mark = { cell, marker: "earlier", seen: [], items: [rubric[0].id] };
    for (const { student, subject } of rows.slice(0, rows.length / 2))
      await call("mark", {}, { ...mark, subject, students: [student] });
  }
}"""


def time_page(page: Page, answers: int) -> dict[str, list[float]]:
    page.evaluate(HALF)
    page.reload()
    page.locator("#who:not(:empty)").wait_for()
    page.keyboard.press("Enter")  # it opens where it was, on an answer that is now marked
    times: dict[str, list[float]] = {"A tick is saved": [], "The next answer is shown": []}
    for _ in range(answers):
        page.wait_for_timeout(400)
        times["A tick is saved"].append(page.evaluate(TIMED, ["1", "saved"]))
        page.keyboard.press("2")  # so that a save is under way
        times["The next answer is shown"].append(page.evaluate(TIMED, ["Enter", "moved"]))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[100, 1000])
    print("| Students | From the key until | Median, ms | 95th percentile, ms |\n|---|---|---|---|")
    for students in parser.parse_args().students:
        with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
            folder = Path(scratch)
            write_class_and_sheet(students, folder)
            seconds("run a1 work --out out", folder, folder / "seed")
            command = [sys.executable, "-m", "wordvec_autograder", "review", "out", "--no-browser"]
            own = {SEED_VARIABLE: str(folder / "seed"), "XDG_STATE_HOME": scratch}
            with subprocess.Popen(
                command, cwd=folder, env=os.environ | own, stdout=subprocess.PIPE, text=True
            ) as server:
                try:
                    assert server.stdout
                    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                    page = browser.new_page()
                    page.goto(next(line for line in server.stdout if "?token=" in line).strip())
                    for what, times in time_page(page, min(40, students // 3)).items():
                        worst = quantiles(times, n=20)[-1]
                        print(f"| {students:,} | {what} | {median(times):.0f} | {worst:.0f} |")
                finally:
                    server.kill()


if __name__ == "__main__":
    main()
