"""These tests also run from a bare checkout on Python 3.12, with NumPy, SciPy, CuPy and pytest."""

import pytest

from wordvec.backend import device_module
from wordvec.errors import WordvecError


@pytest.fixture(params=["standin", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    try:
        device_module(request.param)
    except WordvecError:
        pytest.skip("needs CuPy and an NVIDIA GPU")
    return request.param
