"""Serve the marking page on this machine alone, behind a token."""

import asyncio
import errno
import hmac
import logging
import secrets
import signal
import socket
import sqlite3
import threading
import webbrowser
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
from platformdirs import user_state_path
from tornado import httpserver, netutil, web

from wordvec.errors import WordvecError
from wordvec_autograder.digests import digest
from wordvec_autograder.frontends.review import listing
from wordvec_autograder.frontends.review.marking import ItemEdit, Marking, NewMark, RefusedError
from wordvec_autograder.frontends.review.work import work

_STATIC = Path(__file__).with_name("static")
_PORTS_TRIED = 50
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; connect-src 'self'; img-src data:; frame-src blob:; "
    "object-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_WELCOME = """Mark the written answers, as {marker}, at

  {url}

Each mark is saved as you give it. Press Ctrl-C here when you have finished."""


class _Guarded(web.RequestHandler):
    """There is no cookie, as every port of this machine would be sent it."""

    def initialize(self, marking: Marking, marker: str, token: str) -> None:
        self.marking, self.marker, self.token = marking, marker, token

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        if not hmac.compare_digest(
            self.get_query_argument("token", "").encode(), self.token.encode()
        ):
            self.reply(403, {"error": "Open the address that `wordvec-grade review` printed."})

    def reply(self, status: int, body: object) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "application/json")
        self.finish(msgspec.json.encode(body, enc_hook=str))


class _Page(_Guarded):
    def get(self) -> None:
        self.finish((_STATIC / "index.html").read_bytes())


class _Api(_Guarded):
    def get(self, name: str) -> None:
        try:
            self.marking.refresh()
            body = self._answer(name)
        except (RefusedError, msgspec.DecodeError) as error:
            self.reply(400, {"error": str(error)})
        except (WordvecError, OSError, sqlite3.Error) as error:  # the page tries again
            self.reply(503, {"error": f"The record cannot be used: {str(error).rstrip('.')}."})
        else:
            self.reply(200, body)

    post = get

    def _answer(self, name: str) -> Any:
        marking, argument = self.marking, self.get_query_argument
        match self.request.method, name:
            case "GET", "start":
                return listing.overview(marking) | {"marker": self.marker}
            case "GET", "version":
                return marking.version
            case "GET", "question":
                question = listing.question(marking, argument("cell"), argument("marker"))
                return listing.overview(marking) | {
                    "question": question,
                    "version": marking.version,
                }
            case "GET", "work":
                return work(marking, argument("student"), argument("cell"))
            case "POST", "mark":
                return marking.save_mark(msgspec.json.decode(self.request.body, type=NewMark))
            case "POST", "item":
                marking.save_item(msgspec.json.decode(self.request.body, type=ItemEdit))
                return []
        raise web.HTTPError(404)


def serve(marking: Marking, marker: str, port: int, browser: bool) -> None:
    """Until Ctrl-C."""
    token = _token(marking.run.path)
    shared = {"marking": marking, "marker": marker, "token": token}
    routes: list[Any] = [("/", _Page, shared), (r"/api/(\w+)", _Api, shared)]
    templates = files("wordvec_autograder.reports") / "templates"
    routes.append((r"/(markup\.css)", web.StaticFileHandler, {"path": templates}))
    app = web.Application(routes, static_path=_STATIC)
    logging.getLogger("tornado.access").disabled = True  # it would print the token at each retry
    sockets = _listen(port)
    url = f"http://127.0.0.1:{sockets[0].getsockname()[1]}/?token={token}"

    async def until_stopped() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        server = httpserver.HTTPServer(app, max_body_size=2_000_000)
        server.add_sockets(sockets)
        print(_WELCOME.format(marker=marker, url=url), flush=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        await stop.wait()
        server.stop()
        await server.close_all_connections()

    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    asyncio.run(until_stopped())
    for number, handler in before.items():
        signal.signal(number, handler)


def _listen(first: int) -> list[socket.socket]:
    for port in range(first, min(first + _PORTS_TRIED, 65536)):
        try:
            return netutil.bind_sockets(port, "127.0.0.1")
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
    raise WordvecError(f"No port from {first} to {port} is free. Name another with --port.")


def _token(folder: Path) -> str:
    """It lasts, so that an open page carries on after a restart. It is not in the run folder,
    which gets copied and shared."""
    file = (
        user_state_path("wordvec", ensure_exists=True) / f"review-{digest(bytes(folder.resolve()))}"
    )
    file.touch(0o600)
    if not file.read_text():
        file.write_text(secrets.token_hex(24))
    return file.read_text()
