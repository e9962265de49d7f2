"""Seeded terms of uploads, marks, regrades, exports, kills and damage, in any order.

A plain model says what each grade should be. Every export must agree with it, or hold.
"""

import random
from contextlib import suppress

import pytest

from support.classroom import scoring
from support.kills import killed_at
from support.sheets import (
    canvas_file,
    canvas_id,
    canvas_sheet,
    moodle_file,
    moodle_id,
    moodle_sheet,
)
from support.uploads import MODULE, NOTEBOOK, notebook, questions, solution, stubs, zipped
from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.gradebook.facts import Facts
from wordvec_autograder.gradebook.grades import compute_grades
from wordvec_autograder.gradebook.record import Record
from wordvec_autograder.gradebook.run_folder import blobs_in, results_version
from wordvec_autograder.reports import grades_csv

CLASS, DAYS = (11, 12, 13), (1, 2, 3)


class Model:
    """What each student sent on each day, and what the instructor has seen and marked."""

    def __init__(self, term, rng):
        self.term, self.rng, self.canvas = term, rng, rng.random() < 0.5
        self.sheet = (canvas_sheet if self.canvas else moodle_sheet)(CLASS)
        self.sent = {
            (n, day): (rng.choice([None, 10 * day + n]), rng.choice([None, "Same.", f"Day {day}."]))
            for n in CLASS
            for day in DAYS
            if day == 1 or rng.random() < 0.6
        }
        self.downloads = {day: self.download(day) for day in DAYS}
        self.seen, self.marks, self.facts = set(), {}, []

    def latest(self, n, day):
        return max(d for who, d in self.sent if who == n and d <= day)

    def download(self, day):
        files = {}
        for n in CLASS:
            points, answer = self.sent[n, sent := self.latest(n, day)]
            module = solution(f"scores {points}") if points else stubs()
            pack = zipped({MODULE: module, NOTEBOOK: notebook(answer or "YOUR ANSWER HERE")})
            files[canvas_file(n, 100 * sent + n) if self.canvas else moodle_file(n)] = pack
        return self.term.download(files, day)

    def counting(self, n, half):
        halves = (
            self.sent[n, self.latest(n, day)][half] for day in sorted(self.seen, reverse=True)
        )
        return next(filter(None, halves), None)

    def expected(self):
        found = {}
        for n in CLASS:
            answer = self.counting(n, 1)
            if answer is None or (n, answer) in self.marks:
                written = self.marks.get((n, answer), 0) * len(questions())
                found[n] = (self.counting(n, 0) or 0) + written
        return found

    def run(self, day=None):
        day = day or self.rng.choice(DAYS)
        self.term.run(self.downloads[day], self.sheet)
        self.seen.add(day)

    def mark(self):
        n, points = self.rng.choice(CLASS), self.rng.randrange(4)
        if answer := self.counting(n, 1):
            self.term.mark((canvas_id if self.canvas else moodle_id)(n), points)
            self.marks[n, answer] = points

    def regrade(self):
        self.term.command("regrade")

    def exported(self):
        with suppress(WordvecError):
            return self.term.export(self.sheet)
        return {}

    def export(self):
        assert self.exported() == self.expected()

    def kill_a_run(self):
        day, before = self.rng.choice(DAYS), self.expected()
        killed_at(self.rng.randrange(1, 60), lambda: self.term.run(self.downloads[day], self.sheet))
        self.seen.add(day)
        assert self.exported() in ({}, before, self.expected())
        self.run(day)

    def kill_an_export(self):
        killed_at(self.rng.randrange(1, 60), self.exported)
        self.export()

    def damage(self):
        self.export()
        file = self.rng.choice(sorted(f for f in self.term.out.rglob("[!.]*") if f.is_file()))
        data = file.read_bytes()
        file.unlink() if self.rng.random() < 0.5 else file.write_bytes(
            data[: self.rng.randrange(len(data) + 1)]
        )
        assert self.exported().items() <= self.expected().items()
        for day in sorted(self.seen):
            self.run(day)

    def check_that_nothing_was_removed(self):
        now = list(Record(self.term.out).facts.by_number.values())
        assert now[: len(self.facts)] == self.facts
        self.facts = now


@pytest.mark.parametrize("seed", range(12))
def test_every_export_is_right_or_held(term, seed):
    model = Model(term, rng := random.Random(seed))
    steps = [model.run, model.mark] * 3 + [model.regrade, model.export, model.damage]
    steps += [model.kill_a_run, model.kill_an_export]
    model.run()
    for step in rng.choices(steps, k=12):
        step()
        model.check_that_nothing_was_removed()
    model.export()

    def rows(facts):
        setup = Facts(facts).setup
        version = results_version(Course.find(), setup.assignment, setup.seed_fingerprint)
        grades = compute_grades(Facts(facts), version, None, blobs_in(term.out))
        return [grades_csv.row(grade) for grade in grades.rows]

    facts = list(Record(term.out).facts.by_number.values())
    assert rows(rng.sample(2 * facts, 2 * len(facts))) == rows(facts)


@pytest.mark.parametrize("seed", range(4))
def test_undoing_any_decisions_in_any_order_restores_every_grade(term, seed):
    rng, names = random.Random(seed), list(map(canvas_id, CLASS))
    for day in (1, 2):
        term.run(
            {canvas_file(n, 100 * day + n): scoring(10 * day + n, f"{n}: {day}") for n in CLASS},
            canvas_sheet(CLASS),
        )
        for name in names:
            term.mark(name, day)
    before, made = term.totals, []
    for _ in range(4):
        name, command = rng.choice(names), rng.choice(["choose", "withdraw", "match"])
        with suppress(IndexError, WordvecError):  # they may have no upload left
            upload = rng.choice(term.uploads(name))
            said = term.command(
                command, *((upload, rng.choice(names)) if command == "match" else (name, upload))
            )
            made.append(said.split("`undo` ")[1].split()[0])
    assert made
    for number in rng.sample(made, len(made)):
        term.command("undo", number)
    assert term.totals == before
