"""Corpora that are downloaded by name, once."""

import sys
from dataclasses import dataclass
from pathlib import Path

from wordvec.corpus.cache import cache_folder, is_intact
from wordvec.errors import WordvecError


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str


DOWNLOADS = {
    "text8": Download(
        "https://mattmahoney.net/dc/text8.zip",
        "a6640522afe85d1963ad56c05b0ede0a0c000dddc9671758a6cc09b7a38e5232",
    ),
}


def fetch(name: str) -> Path:
    """Return the file of a corpus in DOWNLOADS, downloading it unless the cache has it intact."""
    download = DOWNLOADS[name]
    file_name = download.url.rpartition("/")[2]
    if is_intact(cache_folder() / file_name, download.sha256):
        return cache_folder() / file_name
    import pooch

    by_hand = f"or get the file another way and give its path in place of {name}."

    def downloader(url: str, output: str, _: object) -> None:
        print(f"Downloading {url} to {cache_folder()}", file=sys.stderr)
        pooch.HTTPDownloader(timeout=30)(url, output, None)

    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(
            pooch.retrieve(
                download.url,
                f"sha256:{download.sha256}",
                fname=file_name,
                path=cache_folder(),
                downloader=downloader,
            )
        )
    except ValueError as error:
        raise WordvecError(
            f"What came from {download.url} has the wrong checksum, and was thrown away. "
            f"Try again, {by_hand}"
        ) from error
    except OSError as error:  # the errors of requests are among these
        raise WordvecError(
            f"{download.url} could not be downloaded ({error.strerror or type(error).__name__}). "
            f"Check the connection and try again, {by_hand}"
        ) from error
