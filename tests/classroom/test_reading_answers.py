"""Whatever a student wrote, wherever they put it, reaches the marker."""

import json
import tracemalloc

import pytest
from nbformat import from_dict
from nbgrader.utils import compute_checksum

from support.uploads import (
    MODULE,
    NOTEBOOK,
    PNG,
    PNG_ADDRESS,
    PNG_BASE64,
    A,
    answers,
    lay_out,
    notebook,
    questions,
    read,
    solution,
    zipped,
)
from wordvec_autograder.course import Course
from wordvec_autograder.course.edition import write_edition
from wordvec_autograder.submissions import cells as cell_limits
from wordvec_autograder.submissions.answers import answer_id
from wordvec_autograder.submissions.pictures import MAX_ANSWER, MAX_DOCUMENT
from wordvec_autograder.submissions.reading import read_folder

FIRST = next(iter(questions()))
BLANK = "YOUR ANSWER HERE"


def cell(kind, text, *outputs):
    return {"cell_type": kind, "metadata": {}, "source": text, "outputs": list(outputs)}


def edited(change, answer=BLANK, files=()):
    """The Work in a notebook after `change(cells, position of the first answer)`."""

    def apply(cells):
        change(cells, next(i for i, cell in enumerate(cells) if answer_id(cell)))

    work = read({MODULE: solution(), NOTEBOOK: notebook(answer, apply)} | dict(files))

    def fill(cells):
        for cell in filter(answer_id, cells):
            cell["source"] = work.answers.get(answer_id(cell), BLANK)

    assert read({NOTEBOOK: notebook(BLANK, fill)}).answers == work.answers
    return work


def answered(text, files=(), **fields):
    return edited(lambda cells, at: cells[at].update(source=text, **fields), files=files)


def test_an_ordinary_answer_keeps_its_text():
    work = answered(["  $a<b$\r\n", "\r\n", "\t`x` \x07 ![](https://example.org/a.png)\n"])
    assert work.answers == {FIRST: "$a<b$\n\n\t`x` \ufffd ![](https://example.org/a.png)"}
    assert (work.loose_text, work.notes, work.unread) == ("", (), ())


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig"])
def test_a_notebook_in_another_encoding(encoding):
    assert read({NOTEBOOK: notebook("词").decode().encode(encoding)}).answers == answers("词")


@pytest.mark.parametrize("kind", ["code", "raw"])
def test_an_answer_cell_of_another_type_is_fenced(kind):
    assert answered("# a ``` b", cell_type=kind).answers == {FIRST: "````\n# a ``` b\n````"}


def test_an_added_code_cell_its_outputs_and_the_text_below_are_part_of_the_answer():
    outputs = (
        {"text": ["4\n"]},
        {"data": {"image/png": f"{PNG_BASE64}\n", "text/plain": "<Figure>"}},
    )

    def add(cells, at):
        cells[at + 1 : at + 1] = [cell("code", "2 + 2", *outputs), cell("markdown", "So four.")]

    expected = f"```\n2 + 2\n```\n\n```\n4\n```\n\n![output]({PNG_ADDRESS})\n\nSo four."
    assert edited(add).answers == {FIRST: expected}


@pytest.mark.parametrize("anonymous", [False, True])
def test_an_answer_typed_into_the_question(anonymous):
    def type_in(cells, at):
        question = "".join(cells[at - 1]["source"]).replace("**(b)**", "One.\n\n**(b)**")
        cells[at - 1]["source"] = f"{question} Two."
        for each in cells if anonymous else ():
            each.update(metadata={}, id=None)

    work = edited(type_in)
    assert (work.answers, work.loose_text, work.notes) == ({FIRST: "One.\n\nTwo."}, "", ())


def test_text_typed_over_the_question_is_loose():
    work = edited(lambda cells, at: cells[at - 1].update(source="Scaling cancels out."))
    assert (work.answers, work.loose_text) == ({}, "Scaling cancels out.")


def test_a_few_words_typed_inside_a_questions_line_are_loose():
    def type_in(cells, at):
        cells[at - 1]["source"] = "".join(cells[at - 1]["source"]).replace("100.", "100. Same!")

    assert "Same!" in edited(type_in).loose_text


def test_another_releases_wording_is_not_the_students():
    def reword(cells, at):
        cells[at - 1]["source"] = "".join(cells[at - 1]["source"]) + "\n\n**(z)** Since dropped."
        cells[at - 1]["metadata"]["nbgrader"]["checksum"] = compute_checksum(
            from_dict(cells[at - 1])
        )

    work = edited(reword)
    assert (work.answers, work.loose_text) == ({}, "")
    assert "question 1 is worded differently" in work.notes[0]


def test_writing_elsewhere_is_loose_but_released_cells_and_their_outputs_are_not():
    def scatter(cells, at):
        for each in cells:
            each["outputs"] = [{"text": "printed"}]
            each["source"] = "".join(each["source"]).replace('"queen"', '"duke"')
        cells[0]["source"] += "\n\nBy Ann."
        cells.append(cell("markdown", "All my answers."))

    work = edited(scatter)
    assert (work.answers, work.loose_text) == ({}, "By Ann.\n\nAll my answers.")


def test_a_notebook_of_the_students_own_is_loose_unless_it_is_a_scratch_pad():
    files = {
        name: json.dumps({"cells": [cell(kind, "Mine.")]})
        for name, kind in [("my.ipynb", "markdown"), ("Untitled.ipynb", "code")]
    }
    assert answered(BLANK, files).loose_text == "From my.ipynb:\n\nMine."


def test_a_pasted_picture_is_kept_and_takes_none_of_the_characters():
    data = PNG_BASE64.rstrip("=") + "A" * 200_002
    pasted = {"a b.png": {"image/png": data}}
    work = answered("![it](attachment:a%20b.png)" + "x" * MAX_ANSWER, attachments=pasted)
    assert work.answers == {FIRST: f"![it](data:image/png;base64,{data})" + "x" * MAX_ANSWER}
    assert work.unread == ()


@pytest.mark.parametrize(
    "link", ["![](img/my%20p.png)", '![](<./img/my p.png> "t")', '<img src="my p.png" width=9>']
)
def test_a_picture_in_the_upload_is_put_into_the_answer(link):
    work = answered(link, {"img/my p.png": PNG})
    assert (work.answers, work.documents) == ({FIRST: f"![]({PNG_ADDRESS})"}, {})


def test_two_pasted_pictures_of_one_name_are_both_kept():
    def paste(cells, at):
        cells[at + 1 : at + 1] = [
            cell("markdown", "![](attachment:image.png)")
            | {"attachments": {"image.png": {"image/png": PNG_BASE64[:size]}}}
            for size in (40, 44)
        ]

    assert edited(paste).answers[FIRST].count("data:") == 2


def test_a_picture_that_cannot_be_shown_is_mentioned():
    assert "gone.png" in answered("![](gone.png)").notes[0]
    work = answered("![](attachment:a)", attachments={"a": {"image/svg+xml": "PHN2Zy8+"}})
    assert work.unread == (NOTEBOOK,) and "data:" not in work.answers[FIRST]


def test_one_picture_shown_many_times_stays_within_the_limit():
    work = answered("![](p.png)" * 500, {"p.png": PNG + bytes(3_000_000)})
    assert work.answers[FIRST].count("data:") == 6


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a1_answers.pdf", b"%PDF-1.7"),
        ("answers", b"%PDF-1.7"),
        ("answers.docx", zipped({"[Content_Types].xml": "", "word/media/1.png": PNG})),
        ("answers.odt", zipped({"mimetype": ""})),
        ("IMG_0012.HEIC", b"photo"),
        ("README.md", b"# My answers"),
        ("answers.txt", b"1. Because."),
        ("onlinetext.html", b"<html><body><p>Because.</p></body></html>"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_documents_are_kept(name, content):
    assert read({MODULE: solution(), name: content}).documents == {name: content}


def test_a_workspaces_clutter_is_not_documents(tmp_path):
    write_edition(Course.find(), tmp_path, [A, "a2", "a3"])
    clutter = {
        "LICENSE.txt": "MIT",
        "timestamp.txt": "2027-03-05",
        "submission_secret.txt": "x",
        "intake.json": "{}",
        "mine.txt": "2 2\nthe 0.1 -0.2\nof 0.3 0.4\n",
        "mine.txt.png": PNG,
        "mine.npz": zipped({"a.npy": ""}),
        "novel.txt": "word " * 100_000,
        "wiki.txt.gz": b"\x1f\x8b\x08",
        "a2_answers.pdf": "%PDF-",
        "assignments/a3/photo.png": PNG,
        "book/index.html": "<p>The book</p>",
        "book/searchindex.js": "",
        "onlinetext.html": "<!DOCTYPE html><html><body><p>&nbsp;</p></body></html>",
    }
    work = read_folder(lay_out(tmp_path, clutter), A)
    assert (work.documents, work.loose_text, work.unread, work.notes) == ({}, "", (), ())
    assert work.untouched


def test_a_name_that_mentions_another_assignment_does_not_hide_a_document():
    files = {
        MODULE: solution(),
        "answers.pdf": "%PDF-",
        "a3.png": PNG,
        "a2_language_models.py": Course.find().reference("a2").read_bytes(),
    }
    assert list(read({"a2.zip": zipped(files)}).documents) == [
        "a2.zip/answers.pdf",
        "a2.zip/a3.png",
    ]


def test_documents_past_the_limits_are_named():
    files = {f"{n}.pdf": bytes([n]) * (MAX_DOCUMENT - 1) for n in range(3)}
    work = read(files | {"big.pdf": bytes(MAX_DOCUMENT + 1)})
    assert (list(work.documents), work.unread) == (["0.pdf", "1.pdf"], ("2.pdf", "big.pdf"))


@pytest.mark.parametrize(
    "flood",
    [
        lambda cells: cells.extend([{}] * 200_000),
        lambda cells: cells[1].update(outputs=[{}] * 200_000),
        lambda cells: next(filter(answer_id, cells)).update(outputs=[[]] * 200_000),
    ],
)
def test_a_flood_of_values_is_not_parsed_and_costs_no_answer(tmp_path, monkeypatch, flood):
    monkeypatch.setattr(cell_limits, "MAX_VALUES", 10_000)
    data = notebook("kept", flood)
    read({})
    lay_out(tmp_path, {NOTEBOOK: data})
    tracemalloc.start()
    work = read_folder(tmp_path, A)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (work.answers, work.unread) == (answers("kept"), (NOTEBOOK,))
    assert peak < 5 * len(data)


def test_what_is_kept_of_many_cells_and_notebooks_is_bounded():
    many = [cell("markdown", f"{n} " * 99) for n in range(300)]
    data = notebook("a", lambda cells: cells.extend(many))
    work = read({NOTEBOOK: data} | {f"copy{n}.ipynb": notebook("a") for n in range(120)})
    assert work.answers == answers("a")
    assert len(work.loose_text) <= MAX_ANSWER and len(work.notes) <= 51 and work.unread
