"""Turn a reference module into its stubs."""

import ast
import re
from pathlib import Path

from wordvec.errors import WordvecError

_REGION = re.compile(
    r"^( *)### BEGIN SOLUTION *\n(?:(?!.*(?:BEGIN|END) SOLUTION).*\n)*? *### END SOLUTION *$", re.M
)
_STRAY_MARK = re.compile(r"#.*(BEGIN|END)\W*SOLUTION", re.I)


def stub_source(reference: Path) -> str:
    """The module with each solution region replaced by a `raise` that names its function."""
    source = reference.read_text()
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise WordvecError(f"{reference}, line {error.lineno}: {error.msg}.") from error
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]

    def stub(region: re.Match[str]) -> str:
        indent, line = region[1], source.count("\n", 0, region.start()) + 1
        owners = (f.name for f in functions if f.lineno < line <= (f.end_lineno or 0))
        if name := next(owners, None):
            return f'{indent}raise NotImplementedError("Task {name} is still to do")'
        raise WordvecError(
            f"{reference}, line {line}: this solution region is outside every function. "
            "Move it into the function that needs it."
        )

    stubs = _REGION.sub(stub, source)
    if _STRAY_MARK.search(stubs) or stubs == source:
        raise WordvecError(
            f"The solution marks in {reference} do not pair up, so its stubs could give a "
            "solution away. Put each body between the lines `### BEGIN SOLUTION` and "
            "`### END SOLUTION`."
        )
    return stubs
