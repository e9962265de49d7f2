"""`wordvec-grade review` as a process, and a marker at its page."""

import signal
import socket
import subprocess
import sys

from playwright.sync_api import expect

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
