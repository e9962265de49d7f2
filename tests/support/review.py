"""`wordvec-grade review` as a process, a marker at its page, and a page with no browser."""

import signal
import socket
import subprocess
import sys

from playwright.sync_api import expect

from support.uploads import questions
from wordvec_autograder.course import Course
from wordvec_autograder.frontends import commands
from wordvec_autograder.frontends.review import listing
from wordvec_autograder.frontends.review.marking import ItemEdit, Marking, NewMark
from wordvec_autograder.frontends.review.work import work

expect.set_options(timeout=30_000)


class Server:
    def __init__(self, folder, marker):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = str(probe.getsockname()[1])
        options = ["--no-browser", "--port", port, "--marker", marker]
        self._command = [sys.executable, "-m", "wordvec_autograder", "review", folder, *options]

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.PIPE, text=True)
        self.url = next(line.strip() for line in self.process.stdout if "http://" in line)
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def stop(self):
        """Ctrl-C. Returns what it printed."""
        self.process.send_signal(signal.SIGINT)
        said, _ = self.process.communicate(timeout=120)
        assert self.process.returncode == 0
        return said


class Marker:
    def __init__(self, browser, url):
        self.tab = browser.new_context(viewport={"width": 1400, "height": 900}).new_page()
        self.errors = []
        self.tab.on("pageerror", lambda error: self.errors.append(error))
        self.tab.goto(url)
        self.ready()

    def __getitem__(self, name):
        return self.tab.locator(f"#{name}")

    def ready(self):
        expect(self["shown"]).not_to_be_empty()
        expect(self["shown"]).not_to_have_text("Loading…")

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)
            self.ready()

    def type(self, key, text):
        """Opens a box by its key, types into it, and stays there."""
        self.press(key)
        self.tab.keyboard.type(text)

    def find(self, student):
        self["find"].fill(student)
        self.press("Enter")

    def click(self, label):
        self.tab.get_by_role("button", name=label).first.click()

    def saved(self):
        expect(self["status"]).to_have_text("Saved")

    def stop_listening(self):
        """The page hears of nobody else's changes, as in the moment between two polls."""
        self.tab.route("**/api/version*", lambda route: route.abort())

    def listen(self):
        self.tab.unroute("**/api/version*")

    def close(self):
        self.tab.context.close()
        assert self.errors == []


class Tab:
    """Sends what the page would. It knows the class as it was at its last change or `load`."""

    def __init__(self, folder, marker, cell=None):
        with commands.opened(folder, Course.find()) as update:
            self.marking = Marking(update, commands.graded_if_possible(update))
        self.marker, self.cell = marker, cell or next(iter(questions()))
        self.load()

    def load(self):
        self.marking.refresh()
        self.question = listing.question(self.marking, self.cell, self.marker)
        self.rows = {row["student"]: row for row in self.question["rows"]}

    def stacks(self):
        by_key = {}
        for name, row in self.rows.items():
            by_key.setdefault(row["key"], []).append(name)
        return list(by_key.values())

    def work(self, student):
        return work(self.marking, student, self.cell)

    def mark(self, *students, ticks=(), **fields):
        seen = {number for name in students for number in self.rows[name]["seen"]}
        fields = {"subject": self.rows[students[0]]["subject"], "seen": seen} | fields
        items = tuple(self.question["rubric"][index]["id"] for index in ticks)
        self.marking.refresh()
        new = NewMark(self.cell, students=[*students], marker=self.marker, items=items, **fields)
        numbers = self.marking.save_mark(new)
        self.load()
        return numbers

    def edit(self, index, **changes):
        item, most = self.question["rubric"][index], self.question["out_of"]
        was = item["text"], item["points"]
        fields = {"text": was[0], "points": was[1], "out_of": most, "was": was} | changes
        self.marking.refresh()
        self.marking.save_item(ItemEdit(self.cell, item["id"], marker=self.marker, **fields))
        self.load()
