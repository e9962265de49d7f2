import io
import zipfile


def zipped(members, method=zipfile.ZIP_DEFLATED):
    """The bytes of a zip that holds {name: content}."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()
