"""`wordvec corpus` and `wordvec fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from wordvec.cli.shell import CorpusArgument


def register(app: typer.Typer) -> None:
    app.command()(corpus)
    app.command()(fetch)


def corpus(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")],
    source: CorpusArgument = "default",
) -> None:
    """Write a corpus as tokenised text, one passage a line."""
    from wordvec.corpus import NAMES, load_corpus
    from wordvec.inputs import check_output

    check_output(output, *([] if source in NAMES else [source]))
    loaded = load_corpus(source, min_count=1)
    loaded.save(output)
    print(
        f"Wrote {output}: {len(loaded.ids):,} tokens, {len(loaded.words):,} different words, "
        f"{loaded.n_passages:,} passages."
    )


def fetch(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="Also this corpus: text8.")
    ] = None,
) -> None:
    """Fetch all the course's data now, to work offline later."""
    from wordvec.corpus import cache_folder
    from wordvec.corpus.loading import fill_cache

    fill_cache(names or ())
    print(f"The data is in {cache_folder()}. The course now needs no network.")
