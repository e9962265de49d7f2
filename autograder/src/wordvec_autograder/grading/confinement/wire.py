"""Messages as JSON and raw array bytes. Decoding one never runs code, unlike a pickle.

A frame is two lengths, the JSON, then the bytes of every array in the order of the JSON. Each
JSON object is a tag: {"tuple": items}, {"dict": pairs}, {"array": [dtype, shape]} or
{"scalar": [dtype, []]}.
"""

import json
import math
import re
import struct
from typing import IO, Any

import numpy as np

MAX_JSON_BYTES = 16 << 20
MAX_ARRAY_BYTES = 128 << 20

_LENGTHS = struct.Struct("<QQ")
_DTYPE = re.compile(r"[<>|][biufc]\d{1,2}")


class BadMessage(Exception):
    """A value that the wire cannot carry, or bytes that are not a message."""


def encode(message: Any) -> bytes:
    arrays: list[bytes] = []

    def tagged(value: Any) -> Any:
        if isinstance(value, np.ndarray | np.number | np.bool_):
            if not _DTYPE.fullmatch(value.dtype.str):
                raise BadMessage(f"an array of {value.dtype}")
            arrays.append(value.tobytes())
            tag = "array" if isinstance(value, np.ndarray) else "scalar"
            return {tag: [value.dtype.str, value.shape]}
        if isinstance(value, list):
            return [tagged(item) for item in value]
        if isinstance(value, tuple):
            return {"tuple": [tagged(item) for item in value]}
        if isinstance(value, dict):
            return {"dict": [[tagged(key), tagged(item)] for key, item in value.items()]}
        return value

    try:
        text = json.dumps(tagged(message), separators=(",", ":")).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise BadMessage("a value that is neither an array nor plain data") from error
    size = sum(map(len, arrays))
    _check_sizes(len(text), size)
    return b"".join([_LENGTHS.pack(len(text), size), text, *arrays])


def send(stream: IO[bytes], message: Any) -> None:
    stream.write(encode(message))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """The next message. Whatever the bytes, the only errors are EOFError and BadMessage."""
    text_size, array_size = _LENGTHS.unpack(_read(stream, _LENGTHS.size))
    _check_sizes(text_size, array_size)
    text, arrays = _read(stream, text_size), _read(stream, array_size)
    try:
        return _decode(text, arrays)
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise BadMessage("bytes that are not a message") from error


def _check_sizes(text_size: int, array_size: int) -> None:
    if text_size > MAX_JSON_BYTES or array_size > MAX_ARRAY_BYTES:
        raise BadMessage(
            f"more than {MAX_ARRAY_BYTES >> 20} MB of arrays or {MAX_JSON_BYTES >> 20} MB of lists"
        )


def _read(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data


def _decode(text: bytes, arrays: bytes) -> Any:
    offset = 0

    def untagged(tag: dict[str, Any]) -> Any:
        nonlocal offset
        match tag:
            case {"tuple": list(items)}:
                return tuple(items)
            case {"dict": list(pairs)}:
                return {key: item for key, item in pairs}
            case {"array": [str(dtype), list(shape)]} | {"scalar": [str(dtype), list(shape)]}:
                # An empty array takes no bytes, however long its other axes are.
                sound = len(shape) <= 32 and all(type(n) is int and n >= 0 for n in shape)
                if not sound or math.prod(max(n, 1) for n in shape) > MAX_ARRAY_BYTES:
                    raise ValueError("shape")
                if not _DTYPE.fullmatch(dtype):
                    raise ValueError("dtype")
                array = np.frombuffer(arrays, dtype, math.prod(shape), offset).reshape(shape)
                offset += array.nbytes
                return array.copy() if "array" in tag else array.copy()[()]
        raise ValueError("tag")

    return json.loads(text, object_hook=untagged)
