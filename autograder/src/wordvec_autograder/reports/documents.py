"""A file that a student sent beside the notebook, as part of a page that stands alone."""

from base64 import b64encode
from pathlib import PurePosixPath

from markupsafe import Markup

from wordvec_autograder.reports.markup import rendered
from wordvec_autograder.submissions.pictures import raster_type

_SHOWN_BYTES = 20_000
_PICTURE = Markup('<p><img alt="{0}" src="data:{1};base64,{2}"></p>')
_TEXT = Markup('<div class="answer">{}</div>')
_CODE = Markup("<pre>{}</pre>")
_LINK = Markup(
    '<p><a download="{0}" href="data:application/octet-stream;base64,{1}">Save {0}</a></p>'
)


def shown_document(path: str, data: bytes) -> Markup:
    """A picture or a short text is shown. Anything else can be saved, and is never run."""
    name = PurePosixPath(path).name
    if kind := raster_type(data):
        return _PICTURE.format(name, kind, b64encode(data).decode())
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in (".md", ".txt", ".tex", ".py") and len(data) <= _SHOWN_BYTES:
        text = data.decode("utf-8-sig", "replace")
        return _CODE.format(text) if suffix == ".py" else _TEXT.format(rendered(text))
    return _LINK.format(name, b64encode(data).decode())
