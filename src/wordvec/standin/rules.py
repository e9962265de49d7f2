"""Where CuPy 14 differs from NumPy, as tables. The names come from comparing the two modules."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


MISSING = {
    "numpy": _names(
        "block errstate frompyfunc geomspace insert ma matrix matvec nanpercentile nanquantile "
        "ndenumerate nditer seterr spacing unstack vecdot vecmat"
    ),
    "numpy.linalg": _names("diagonal matrix_norm multi_dot outer svdvals trace vecdot vector_norm"),
}
"""NumPy has these and CuPy does not."""

MISSING_KEYWORDS = _names("initial stable where")
HAS_WHERE = _names("copyto")
"""CuPy's functions lack those keywords, except that these have `where`."""

UFUNC_METHODS = {
    "reduce": _names("add multiply minimum maximum"),
    "accumulate": _names("add multiply"),
    "reduceat": _names("add"),
    "at": _names("add subtract minimum maximum bitwise_and bitwise_or bitwise_xor"),
}
"""The ufuncs that have each method."""

TRANSFERS = _names(
    "array asanyarray asarray ascontiguousarray empty_like full_like ones_like zeros_like"
)
"""These make a device array from a host array."""

INDEXING = _names("at put take")
"""These work on a device array, and copy its indices and values from the host if need be."""

WAITING = _names(
    "argwhere bincount flatnonzero isin item nonzero tolist unique unique_counts unique_inverse"
)
"""The host must wait for the device to learn these results, or their size."""

GENERATOR_METHODS = _names(
    "beta binomial exponential gamma geometric integers poisson random standard_exponential "
    "standard_gamma standard_normal uniform"
)
