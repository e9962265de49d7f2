"""LaTeX as students type it in Jupyter."""

import re
import threading
from unicodedata import normalize

import pytest
from bs4 import BeautifulSoup

from wordvec.workspace import MODULES
from wordvec_autograder.course import Course
from wordvec_autograder.gradebook.spec import course_notebook
from wordvec_autograder.reports.formulae import mathml
from wordvec_autograder.reports.markup import rendered


def soup(latex):
    return BeautifulSoup(rendered(f"$${latex}$$"), "html.parser")


def signs(element):
    """Without spaces, and the invisible characters that MathML has."""
    return re.sub(r"[\s\u2061-\u2064\ufe00\ufe01]", "", normalize("NFC", element.get_text()))


SIGNS = {
    r"a \not= b \ne c": "a≠b≠c",
    r"w \not\in V \not\subset W": "w∉V⊄W",
    r"a \not\approx b \not< c \not\Rightarrow d": "a≉b≮c⇏d",
    r"a \not\propto b": "a∝\u0338b",
    r"\mathbb{R} \mathbb E \mathbb{1} \mathds{1}": "ℝ𝔼𝟙𝟙",
    r"\mathbf{u} \mathbf v {\bf w} \mathbf{0}": "𝐮𝐯𝐰𝟎",
    r"\boldsymbol{\theta} \bm{v} \pmb{x} \mathcal{L}": "𝜽𝒗𝒙ℒ",
    r"\operatorname{PMI}(w, c)": "PMI(w,c)",
    r"\operatorname*{arg\,max}_w \mathop{\arg\min}\limits_c": "argmaxwargminc",
    r"\left| a \right| \lvert b \rvert \|c\| \lVert d \rVert": "|a||b|‖c‖‖d‖",
    r"\text{grad_output} \texttt{a\_b} \textbf{c} \mbox{词向量}": "grad_outputa_bc词向量",
    r"\text{if $x_{1} > 0$ and a<b}": "ifx1>0anda<b",
    r"1{,}184 + 50\% + \$5": "1,184+50%+$5",
    r"θ ≤ α \textcolor{white}{y}": "θ≤αy",
    r"\begin{equation} a \label{eq:a} \end{equation}": "a",
    r"x \tag{*}": "x(*)",
    r"\begin{aligned} a &= b \end{aligned} \tag{2.1}": "a=b(2.1)",
}


@pytest.mark.parametrize("latex", SIGNS)
def test_every_sign_is_shown_and_no_other(latex):
    assert signs(soup(latex).math) == SIGNS[latex]


@pytest.mark.parametrize(
    "latex",
    [
        r"a = b \\ c = d",
        r"a = b \newline c = d",
        r"\begin{cases} a & = b \\ c & = d \end{cases}",
        r"\begin{bmatrix} a & = b \\ c & = d \end{bmatrix}",
        r"\begin{smallmatrix} a & = b \\ c & = d \end{smallmatrix}",
        r"\begin{array}{c|l} a & = b \\ \hline c & = d \end{array}",
        r"\begin{aligned} a &= b \\[4pt] c &= d \end{aligned}",
        r"\begin{align} a &= b \nonumber \\ c &= d \end{align}",
        r"\begin{equation}\begin{split} a &= b \\ c &= d \end{split}\end{equation}",
        r"\begin{eqnarray} a &=& b \\ c &=& d \end{eqnarray}",
        r"\sum_{\substack{a = b \\ c = d}}",
    ],
)
def test_lines_stay_apart_and_get_no_numbers(latex):
    assert [signs(row) for row in soup(latex)("mtr") if not row.mtr] == ["a=b", "c=d"]


def test_text_keeps_its_spaces():
    assert " ".join(soup(r"\text{# pairs, 5\% of all}").get_text().split()) == "# pairs, 5% of all"


@pytest.mark.parametrize(
    "latex",
    [
        "50% of x",
        "x_i_j",
        r"\frac{a}{b",
        r"\norm{x}",
        r"\eqref{a}",
        r"\left( a \\ b \right)",
        r"\href{https://example.org}{a}",
        r"\def\a{\a\a}\a",
        r"\newcommand{\a}[1]{\a{#1#1}}\a x",
    ],
)
def test_what_cannot_be_set_rightly_is_shown_as_typed(latex):
    assert soup(latex).code.string == f"$${latex}$$"


def test_no_nesting_fills_a_small_stack():
    def convert():
        for depth in (100, 200, 399, 700):
            for start, end in (("{", "}"), ("x^{", "}"), (r"\sqrt ", ""), (r"\hat ", "")):
                mathml(f"{start * depth}x{end * depth}", display=True)

    usual = threading.stack_size(1 << 20)
    thread = threading.Thread(target=convert)
    thread.start()
    threading.stack_size(usual)
    thread.join()


@pytest.mark.parametrize("assignment", MODULES)
def test_every_formula_of_the_course_is_set(assignment):
    for cell in course_notebook(Course.find(), assignment).cells:
        if cell.cell_type == "markdown":
            assert "$" not in rendered(cell.source)
