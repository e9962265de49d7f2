"""How long an instructor waits for each command, start-up included: python benchmarks/instructor.py

Grading itself is timed by grading.py. Here a whole class sends one module, which is graded once,
and each has written answers of their own. Each command runs once.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grading import grade, write_class

from wordvec.workspace import EXERCISES
from wordvec_autograder.course import SEED_VARIABLE, Course

COURSE_COMMANDS = [
    "--help",
    "release",
    "student-edition first a1",
    "student-edition whole --zip",
    "sample-class a1 samples-a1",
    "sample-class a6 samples-a6",
    "gradescope a1 -o autograder.zip",
]
CLASS_COMMANDS = [
    ("run a1 work --out out", ", with one module to grade"),
    ("run a1 work --out out", ", with nothing new"),
    ("review out --no-browser", ", until it listens"),
    ("history out s0001", ""),
    ("marks export out -o marks.xlsx", ""),
    ("marks import out marked.csv", ", with a mark for every answer"),
    ("term out -o term.csv", ""),
    ("export out", ""),
    ("export out canvas.csv", ""),
]
ANSWER = r"Since $\\cos(u, v) = u \\cdot v / \\sqrt{NUMBER}$, the *length* drops out. " * 8


def seconds(command: str, folder: Path, seed: Path) -> float:
    """Until the command ends or, for `review`, prints its address."""
    words = [sys.executable, "-m", "wordvec_autograder", *command.split()]
    environment, said = os.environ | {SEED_VARIABLE: str(seed), "XDG_STATE_HOME": str(folder)}, ""
    start = time.perf_counter()
    with subprocess.Popen(
        words, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdout
        for line in process.stdout:
            said += line.decode(errors="replace")
            if b"?token=" in line:
                process.kill()
                return time.perf_counter() - start
    if process.returncode:
        sys.exit(f"wordvec-grade {command} failed:\n{said}")
    return time.perf_counter() - start


def write_class_and_sheet(students: int, folder: Path) -> None:
    write_class("a1", students, folder)
    sheet = ["Student,ID,SIS Login ID,Section,a1 (1)"]
    marks = ["student,question,points"]
    for number, work in enumerate(sorted((folder / "work").iterdir()), 1):
        shutil.copy(Course.find().reference("a1"), work)
        notebook = work / "a1.ipynb"
        text = notebook.read_text().replace("A sample answer", ANSWER)
        notebook.write_text(text.replace("NUMBER", str(number)))
        sheet.append(f"{work.name},{number},{work.name},A,")
        marks += [f"{work.name},{question},{number % 5}" for question in (1, 2, 3)]
    (folder / "marked.csv").write_text("\n".join(marks))
    (folder / "canvas.csv").write_text("\n".join(sheet))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs=2, default=[20, 500])
    sizes = parser.parse_args().students
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        grade("a1", 1, root / "one")  # this also warms the caches of the disk and of the corpus
        seed = root / "one/seed"
        for part in ("solutions", "assignments", EXERCISES):  # for `release` to work in
            shutil.copytree(Path(__file__).parents[1] / part, root / part)
        print("| Command | Seconds |\n|---|---|")
        for command in COURSE_COMMANDS:
            print(f"| `wordvec-grade {command}` | {seconds(command, root, seed):.2f} |", flush=True)

        folders = [root / "small", root / "large"]
        for students, folder in zip(sizes, folders, strict=True):
            write_class_and_sheet(students, folder)
        print("\n| Command | {} students | {} students |\n|---|---|---|".format(*sizes))
        for command, remark in CLASS_COMMANDS:
            times = " | ".join(f"{seconds(command, folder, seed):.2f}" for folder in folders)
            print(f"| `wordvec-grade {command}`{remark} | {times} |", flush=True)


if __name__ == "__main__":
    main()
