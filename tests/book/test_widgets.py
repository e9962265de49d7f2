"""Each interactive figure, driven by keyboard and touch, against the same numbers from Python."""

import re

import numpy as np
import pytest
lazy import torch

from support.book import CHAPTERS
from wordvec.book import trained_vectors
from wordvec.corpus import Corpus, load_corpus, tokenize
from wordvec.workspace import exercise_path, load_module

pytestmark = pytest.mark.browser


@pytest.fixture
def widget(site, tab):
    def find(name, chapter):
        tab.route("**/mathjax/**", lambda route: route.fulfill(body=""))  # slow, and not needed
        tab.set_viewport_size({"width": 390, "height": 800})
        tab.goto((site / f"{CHAPTERS[chapter - 1]}.html").as_uri())
        return tab.locator(f"wv-{name}")

    return find


@pytest.fixture
def solution(reference):
    return lambda assignment: load_module(exercise_path(assignment, reference))


def numbers(locator):
    text = " ".join(locator.all_text_contents()).replace("−", "-").replace(",", "")
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text)]


def column(table, number):
    return table.locator(f"td:nth-child({number})")


def rounded(values, digits):
    return pytest.approx(np.ravel(values).tolist(), abs=0.51 * 10**-digits)


def passage_numbers(corpus):
    return np.repeat(np.arange(corpus.n_passages), np.diff(corpus.starts))


def test_cooccurrence(widget, solution):
    figure = widget("cooccurrence", 2)
    lines = ["The Café's cat saw <b>the</b> cat.", "", "A cat, a CAT; the constructor"]
    figure.get_by_label("Text").fill("\n".join(lines))
    corpus = Corpus.from_passages([tokenize(line) for line in lines if line])
    order = [corpus.index[word] for word in dict.fromkeys(tokenize(" ".join(lines)))]
    for window in (1, 2, 3):
        counts = solution("a1").cooccurrence_counts(
            corpus.ids, passage_numbers(corpus), len(order), window
        )[np.ix_(order, order)]
        assert numbers(figure.locator(".wv-cell text")) == counts.ravel().tolist()
        figure.locator(".wv-cell").nth(2).tap()
        figure.get_by_role("application").press("ArrowRight")
        assert numbers(figure.locator(".wv-status b")) == [counts[0, 3]]
        figure.get_by_label("Window m").press("ArrowRight")

    figure.get_by_label("Text").fill(" ".join(f"w{number}" for number in range(100)))
    assert "14 commonest of these 100" in figure.inner_text()
    figure.get_by_label("Text").fill("...")
    assert "Type a few words" in figure.inner_text()


def test_svd(widget, tab, solution):
    figure, a1 = widget("svd", 2), solution("a1")
    data = tab.evaluate("wv.data.svd")
    matrix = np.array(data["matrix"])
    values = np.linalg.svd(matrix, compute_uv=False)
    figure.locator(".wv-heatmap .wv-cell").nth(16).tap()
    figure.get_by_role("application").first.press("ArrowRight")
    slider = figure.get_by_label("Rank k")
    for key, k in (("ArrowRight", 5), ("End", 16), ("Home", 1), ("ArrowRight", 2)):
        slider.press(key)
        left, _, _ = a1.truncated_svd(matrix, k) if k < 16 else np.linalg.svd(matrix)
        rebuilt = left @ left.T @ matrix
        assert numbers(figure.locator(".wv-status b")) == rounded([matrix[1, 1], rebuilt[1, 1]], 2)
        shares = [100 * a1.singular_value_share(v, k) for v in (values, values**2)]
        assert numbers(figure.get_by_text("Kept:").locator("b")) == rounded(shares, 1)
        _, cosines = a1.nearest_neighbors(rebuilt, rebuilt[1], 3, [1])
        assert numbers(column(figure, 3)) == rounded(cosines, 2)


@pytest.mark.parametrize(("model", "chapter"), [("cbow", 5), ("skipgram", 6)])
def test_network_follows_autograd(widget, tab, model, chapter):
    figure = widget(model, chapter)
    data = tab.evaluate("wv.data.network")
    inputs, outputs = (
        torch.tensor(data[name], dtype=torch.float64, requires_grad=True)
        for name in ("inputs", "outputs")
    )

    def loss(step):
        s, t = data["order"][step % len(data["order"])]
        center = [data["sentences"][s][t]]
        contexts = [word for i, word in enumerate(data["sentences"][s]) if abs(i - t) == 1]
        given, targets = (contexts, center) if model == "cbow" else (center, contexts)
        return -torch.log_softmax(outputs @ inputs[given].mean(0), 0)[targets].sum()

    first_loss = loss(0).item()
    figure.get_by_label("Rate η").press("ArrowRight")
    figure.get_by_role("button", name="Step").press("Enter")
    figure.get_by_role("button", name="One epoch").tap()
    optimizer = torch.optim.SGD([inputs, outputs], lr=0.3)
    for step in range(25):
        optimizer.zero_grad()
        loss(step).backward()
        optimizer.step()

    for side, table in (("input", inputs), ("output", outputs)):
        points = figure.locator(f".wv-{side}-vector")
        shown = points.evaluate_all("all => all.map(p => p.dataset.vector.split(' ').map(Number))")
        np.testing.assert_allclose(shown, table.detach(), atol=1e-9)
    assert numbers(figure.locator(".wv-status b")) == rounded(loss(25).item(), 3)
    mean = np.mean([loss(step).item() for step in range(24)])
    assert numbers(figure.locator(".wv-progress b")) == rounded([25, mean], 3)

    figure.get_by_role("button", name="Play").tap()
    figure.get_by_text(re.compile(r"after (?!25)\d+ steps")).wait_for()
    figure.get_by_role("button", name="Reset").tap()
    assert numbers(figure.locator(".wv-status b")) == rounded(first_loss, 3)


def test_noise(widget, solution):
    figure, corpus = widget("noise", 7), load_corpus()
    bands, examples = figure.locator("table").all()
    ids = [corpus.index[word] for word in column(examples, 1).all_text_contents()]
    ranks = {}
    for power, act in (
        (0.7, lambda: figure.get_by_label("Exponent").press("ArrowLeft")),
        (0, figure.get_by_role("button", name="Uniform").tap),
        (1, figure.get_by_role("button", name="Unigram").tap),
    ):
        act()
        noise = solution("a4").noise_distribution(corpus.counts, power)
        shares = 100 * np.add.reduceat(noise, [0, 10, 100, 1000, 10000])
        assert numbers(column(bands, 3)) == rounded(shares, 1)
        assert numbers(column(examples, 3)) == pytest.approx(1e6 * noise[ids], rel=0.006)
        drawn = figure.locator(".wv-drawn span").all_text_contents()
        ranks[power] = np.array([corpus.index[word] for word in drawn])
    # The same darts hit commoner words as the exponent rises.
    assert (ranks[1] <= ranks[0.7]).all() and ranks[0.7].sum() < ranks[0].sum()


def test_trees(widget, tab, solution):
    figure, a5 = widget("trees", 8), solution("a5")
    data = tab.evaluate("wv.data.trees")
    figure.get_by_label("Input v₂").press("End")
    for option in data["options"]:
        counts = np.array(option["counts"])
        figure.get_by_role("button", name=option["name"]).press("Space")
        figure.locator(".wv-leaf").nth(6).get_by_text("fig").tap()
        built = (a5.balanced_tree(8), a5.huffman_tree(option["counts"]))
        for panel, tree, own in zip(
            figure.locator(".wv-panel").all(), option["trees"], built, strict=True
        ):
            names = list(tree["vectors"])
            nodes, signs = np.zeros((2, 8, 7), int)
            for word, code in enumerate(tree["codes"]):
                nodes[word, : len(code)] = [names.index(code[:i]) for i in range(len(code))]
                signs[word, : len(code)] = [1 - 2 * int(turn) for turn in code]
            table = np.array(list(tree["vectors"].values()))
            at_start, now = (
                np.exp(a5.word_log_probabilities(np.array([v]), table, nodes, signs)[0])
                for v in ([1.0, 0.0], [1.0, 2.0])
            )
            assert at_start == pytest.approx(counts / counts.sum(), abs=1e-3)
            assert numbers(panel.locator(".wv-probability")) == rounded(now, 3)
            assert numbers(panel.locator(".wv-status b")) == rounded(now[6], 3)
            mean_depth = np.average(np.abs(a5.tree_paths(own)[1]).sum(axis=1), weights=counts)
            totals = [len(tree["codes"][6]), mean_depth, 1]
            assert numbers(panel.locator(".wv-totals b")) == rounded(totals, 2)


def test_map(widget):
    figure, vectors = widget("map", 10), trained_vectors()
    field, canvas = figure.get_by_role("textbox"), figure.locator("canvas")

    def ask(text):
        field.fill(text)
        field.press("Enter")

    def shows(expected):
        words, cosines = zip(*expected, strict=True)
        assert column(figure, 1).all_text_contents() == list(words)
        assert numbers(column(figure, 3)) == rounded(cosines, 2)

    ask(" Copper ")
    shows(vectors.neighbors("copper", 8))
    figure.locator("td button").first.tap()
    shows(vectors.neighbors(vectors.neighbors("copper", 1)[0][0], 8))
    figure.get_by_role("button", name="king − man + woman").tap()
    shows(vectors.analogy("man", "king", "woman", 8))

    pictures = set()
    for key in ("Shift", "ArrowLeft", "+"):
        canvas.press(key)
        pictures.add(canvas.evaluate("canvas => canvas.toDataURL()"))
    assert len(pictures) == 3

    ask("copper")
    for y in range(20, 300, 16):  # down the map, until a finger meets another word's label
        canvas.tap(position={"x": 140, "y": y})
        if field.input_value() != "copper":
            break
    assert field.input_value() != "copper"
    shows(vectors.neighbors(field.input_value(), 8))

    ask("<img>")
    assert "“<img>” is not among" in figure.get_by_role("status").inner_text()
    ask("king + queen")
    assert "Type one word" in figure.get_by_role("status").inner_text()
