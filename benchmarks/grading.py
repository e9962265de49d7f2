"""How fast a class is graded, with confinement on and no two submissions alike.

    python benchmarks/grading.py stock     a1 against stock `nbgrader autograde`
    python benchmarks/grading.py class     every assignment, and a second run with nothing new
    python benchmarks/grading.py scale     a1 at one size and at ten times that

Every submission is right, so each goes through every check and trains its vectors. Each figure
is of a whole command, from its start-up to its last report. Use an idle machine: stock's kernels
run in sessions of their own, so raising this script's priority would slow them down.
"""

import argparse
import csv
import os
import resource
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil

from wordvec.files import atomic_write
from wordvec.workspace import module_file
from wordvec_autograder.course import SEED_VARIABLE, Course
from wordvec_autograder.course.samples import write_samples


@dataclass(frozen=True)
class Cost:
    students: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak, summed over all the command's processes."""

    def __str__(self) -> str:
        return (
            f"{self.students:5} students {self.seconds:7.1f} s"
            f" {self.cpu_seconds / self.students:6.2f} CPU-s each {self.megabytes:6.0f} MB"
        )


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(students: int, folder: Path, *command: str) -> Cost:
    start, cpu, peak = time.perf_counter(), _children_cpu(), 0
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # stock runs `alembic`
    environment = os.environ | {SEED_VARIABLE: str(folder / "seed"), "PATH": path}
    with (folder / "log").open("w") as log:
        process = psutil.Popen(
            [sys.executable, "-m", *command], cwd=folder, env=environment, stdout=log, stderr=log
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.2)
    if process.returncode:
        sys.exit((folder / "log").read_text())
    return Cost(students, time.perf_counter() - start, _children_cpu() - cpu, peak / 2**20)


def write_class(assignment: str, students: int, folder: Path) -> None:
    write_samples(Course.find(), assignment, folder / "samples")
    for file in (folder / "samples" / "reference").iterdir():
        for number in range(students):
            own = b"# %d\n" % number if file.name == module_file(assignment) else b""
            atomic_write(folder / "work" / f"s{number:04}" / file.name, file.read_bytes() + own)


def grade(assignment: str, students: int, folder: Path) -> Cost:
    if not folder.exists():
        write_class(assignment, students, folder)
    cost = measure(
        students, folder, "wordvec_autograder", "run", assignment, "work", "--out", "out"
    )
    with (folder / "out/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        right = sum(row["score"] == row["max_score"] for row in csv.DictReader(file))
    if right != students:
        sys.exit(f"Only {right} of {students} right submissions got full marks.")
    return cost


def grade_with_stock(students: int, folder: Path) -> Cost:
    """A course of one notebook, whose one test only imports NumPy and SciPy."""
    test = nbformat.v4.new_code_cell("import numpy, scipy")
    test.metadata.nbgrader = {"grade": True, "locked": True, "solution": False, "points": 1}
    test.metadata.nbgrader |= {"grade_id": "imports", "schema_version": 3}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=[test], metadata={"kernelspec": kernel})
    atomic_write(folder / "source/toy/toy.ipynb", nbformat.writes(notebook).encode())
    measure(1, folder, "nbgrader", "generate_assignment", "toy")
    released = (folder / "release/toy/toy.ipynb").read_bytes()
    for number in range(students):
        atomic_write(folder / f"submitted/s{number:04}/toy/toy.ipynb", released)
    return measure(students, folder, "nbgrader", "autograde", "toy")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["stock", "class", "scale"])
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--stock-students", type=int, help="default: as many as --students")
    parser.add_argument("--assignments", nargs="+", default=Course.find().assignments())
    options = parser.parse_args()
    students = options.students
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        if options.what == "stock":
            stock = grade_with_stock(options.stock_students or students, root / "stock")
            print(f"stock {stock}", flush=True)
            print(f"a1    {(ours := grade('a1', students, root / 'a1'))}")
            ratio = (ours.students / ours.seconds) / (stock.students / stock.seconds)
            print(f"{ratio:.1f} times the throughput")
        elif options.what == "class":
            for name in options.assignments:
                print(f"{name}    {grade(name, students, root / name)}", flush=True)
                print(f"again {grade(name, students, root / name)}", flush=True)
        else:
            print(f"a1 {(small := grade('a1', students, root / 'small'))}", flush=True)
            print(f"a1 {(large := grade('a1', 10 * students, root / 'large'))}")
            longer, larger = large.seconds / small.seconds, large.megabytes / small.megabytes
            print(f"10 times the class: {longer:.1f} times as long, {larger:.2f} times the memory")


if __name__ == "__main__":
    main()
