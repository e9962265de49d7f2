"""Running one submission against the checks: the judge, its sandbox and the worker pools."""
