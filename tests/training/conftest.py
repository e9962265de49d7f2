import pytest


@pytest.fixture(scope="session")
def text(topics, tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "topics.txt"
    topics.save(path)
    return path


@pytest.fixture
def edited(reference, tmp_path):
    """edited(old, new) -> a folder with a6's reference, changed in one place."""

    def edit(old, new):
        source = (reference / "a6_scale.py").read_text(encoding="utf-8")
        assert source.count(old) == 1
        (tmp_path / "edited").mkdir()
        (tmp_path / "edited" / "a6_scale.py").write_text(source.replace(old, new), encoding="utf-8")
        return tmp_path / "edited"

    return edit
