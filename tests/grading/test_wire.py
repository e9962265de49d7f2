import io
import json
import pickle
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from wordvec_autograder.grading.confinement import wire
from wordvec_autograder.grading.confinement.replies import checked_reply, one_line, without_paths

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
dtypes = st.sampled_from(["?", "i1", "u2", "i8", "f4", "f8", ">f8"])
plain = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
shapes = arrays.array_shapes(min_dims=0, min_side=0, max_side=3)
values = st.recursive(
    plain | arrays.arrays(dtypes, shapes) | dtypes.map(np.dtype).flatmap(arrays.from_dtype),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, max_size=3).map(tuple)
        | st.dictionaries(st.integers() | st.text(), inner, max_size=3)
    ),
    max_leaves=8,
)
tags = st.sampled_from(["tuple", "dict", "array", "scalar", "other"])
forgeries = st.recursive(
    plain | st.sampled_from(["<f8", "|O", "<U4", "<i3"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(tags, inner, max_size=2),
)


def frame(text, data=b""):
    return io.BytesIO(struct.pack("<QQ", len(text), len(data)) + text + data)


@quick
@given(values)
def test_a_value_arrives_with_its_types(value):
    assert repr(wire.receive(io.BytesIO(wire.encode(value)))) == repr(value)


def test_an_array_arrives_writable_whatever_its_layout():
    table = np.arange(12.0).reshape(3, 4).T[::-1]
    arrived = wire.receive(io.BytesIO(wire.encode(table)))
    assert arrived.flags.writeable and np.array_equal(arrived, table)


@quick
@given(forgeries, st.binary(max_size=32))
def test_any_json_is_a_checked_reply_or_a_bad_message(forgery, data):
    with pytest.raises(wire.BadMessage):
        checked_reply(wire.receive(frame(json.dumps(forgery).encode(), data)), {"args": ()})


@pytest.mark.parametrize(
    "text",
    [
        pickle.dumps([1]),
        b"[" * 100_000,
        b"9" * 10_000,
        b'{"array":["|O",[1]]}',
        b'{"array":["<f8",[2]]}',
        b'{"array":["<f8",[-1]]}',
        b'{"array":["<f8",[0,1000000000000]]}',
        b'[{"array":["<f8",[1]]},{"array":["<f8",[1]]}]',
        b'{"dict":[[[],1]]}',
    ],
    ids=range(9),
)
def test_forged_frames_are_refused(text):
    with pytest.raises(wire.BadMessage):
        wire.receive(frame(text, bytes(8)))


def test_a_huge_frame_is_refused_before_it_is_read():
    with pytest.raises(wire.BadMessage, match="MB"):
        wire.receive(io.BytesIO(struct.pack("<QQ", 2, 1 << 60)))


@pytest.mark.parametrize(
    "reply",
    [
        {"fault": "full-marks", "message": "", "line": ""},
        {"fault": np.zeros(2), "message": "", "line": ""},
        {"fault": "load", "message": "", "error_types": [[]]},
        {"fault": "load", "message": "", "location": ("toy.py", "1")},
        {"value": 1, "changed": [(5, 0)], "lines": 0},
        {"value": 1, "changed": [1], "lines": 0},
        {"value": 1, "changed": [], "lines": "none"},
    ],
)
def test_a_reply_of_the_wrong_form_is_refused(reply):
    with pytest.raises(wire.BadMessage):
        checked_reply(reply, {"args": (1,)})


def test_text_from_a_module_is_short_and_can_be_saved():
    text = one_line("\x1b[2J\ud800\0" + "x" * 10_000)
    assert text.isprintable() and len(text.encode()) < 500


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("No such file: '/srv/grading/wordvec-1/data.txt'", "No such file: '…/data.txt'"),
        ("from 'numpy' (/opt/lib/numpy/__init__.py)", "from 'numpy' (…/__init__.py)"),
        (r"denied: 'C:\\Users\\ta\\data.txt'", r"denied: '…\\data.txt'"),
        ("1/2/3, (a + b)/c/d, x / y and data/words.txt", None),
        ("See https://numpy.org/doc/stable", None),
    ],
)
def test_paths_are_cut_and_other_slashes_are_not(text, shown):
    assert without_paths(text) == (shown or text)
