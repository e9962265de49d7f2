"""Serve formgrader, and nothing else of Jupyter's, on a run's folder."""

import contextlib
import re
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import ServerApp
from nbgrader.server_extensions.formgrader.formgrader import load_jupyter_server_extension
from tornado.web import RedirectHandler
from traitlets.config import Config

from wordvec.files import atomic_write
from wordvec_autograder.frontends.nbgrader_plugins.formgrader.marker_view import show_marker_view
from wordvec_autograder.gradebook.run_folder import gradebook_url

# Formgrader reads this file last, so no other nbgrader_config.py can point it elsewhere.
_CONFIG = '''"""Written by `wordvec-grade review`, for formgrader."""

from pathlib import Path

from wordvec_autograder.frontends.review.server import configure_run

configure_run(get_config(), Path(__file__).resolve().parent)
'''
_WELCOME = """Mark the written answers at

  {url}

Each mark is saved as you leave its box. Press Ctrl-C here when you have finished."""
_NOISE = re.compile("To access the server|Unwritable directory")  # a run has no exchange
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:; frame-ancestors 'self'"


def configure_run(c: Config, folder: Path) -> None:
    c.CourseDirectory.root = str(folder)
    c.CourseDirectory.db_url = gradebook_url(folder)
    c.CourseDirectory.autograded_directory = "autograded"
    c.CourseDirectory.directory_structure = "{nbgrader_step}/{student_id}/{assignment_id}"
    show_marker_view(c, folder)


def serve(folder: Path, assignment: str, port: int, browser: bool) -> None:
    """Until Ctrl-C. It listens on this machine alone, behind a token."""
    atomic_write(folder / "nbgrader_config.py", _CONFIG.encode())
    page = f"/formgrader/gradebook/{assignment}/{assignment}"
    settings = {
        "ip": "127.0.0.1",
        "port": port,
        "root_dir": str(folder),
        "default_url": page,
        "open_browser": browser,
        "allow_root": True,
        "answer_yes": True,
        "log_level": "ERROR",
        "tornado_settings": {"headers": {"Content-Security-Policy": _POLICY}},
    }
    with contextlib.chdir(folder):
        # Formgrader would leave the login cookie's path empty, which confines it to one page.
        config = Config({"IdentityProvider": {"cookie_options": {"path": "/"}}})
        server = Review.instance(config=config, **settings)
        server.initialize([], find_extensions=False)
        # Its buttons to generate, collect and autograde have no place in a run's folder.
        managing = r"/formgrader/manage_(?:assignments|submissions).*"
        redirect = (managing, RedirectHandler, {"url": page, "permanent": False})
        server.web_app.add_handlers(".*$", [redirect])
        load_jupyter_server_extension(server)
        url = f"{server.connection_url.rstrip('/')}{page}?token={server.identity_provider.token}"
        server.log.addFilter(lambda record: not _NOISE.search(record.getMessage()))
        server.start_app()
        server.io_loop.add_callback(print, _WELCOME.format(url=url), flush=True)  # once it listens
        server.start_ioloop()


class Review(ServerApp):
    default_services: Any = ("auth", "security")  # no kernels, terminals or file editing

    def load_config_file(self, *args: Any, **options: Any) -> None:
        """The user's own Jupyter settings might open this to the network, or drop the token."""
