"""The one error that commands show without a traceback."""


class WordvecError(Exception):
    """An error that the user can fix. The message gives the cause, then the remedy."""

    def _render_traceback_(self) -> list[str]:
        """IPython prints this in place of a stack that holds none of the user's code."""
        return [f"{type(self).__name__}: {self}"]
