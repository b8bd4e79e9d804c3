"""Tell the code that a project ships from its tests, examples, docs and vendored code, by the path alone."""

import re
from functools import lru_cache

_FOLDER = re.compile(
    r"""
      (?:.*[-_.])?tests? | tests?[-_]?(?:data|cases|suite|utils) | (?:unit|integration)tests? | testing
    | specs? | e2e | fixtures | __(?:tests?|mocks|fixtures|snapshots)__ | bench(?:es|marks?)?
    | examples? | samples | demos? | docs? | documentation
    | _?vendor(?:ed)? | (?:third|3rd)[-_]?party | extern | node_modules | site-packages
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FILE = re.compile(
    r"""
      (?:tests?|conftest|test[-_].*|.*[-_.](?:tests?|spec)|.*\.(?:stories|min))\.\w+
    | .*[a-z]Tests?\.(?:java|kt|scala|cs|php|swift)
    | .*\.(?:md|mdx|rst|adoc)
    """,
    re.VERBOSE,
)
# Below these, folders spell a package's name, as in `src/main/java/com/example`.
_PACKAGE_ROOT = re.compile(r"(?:^|/)src/main/.*/")


@lru_cache(maxsize=1 << 14)
def is_shipped(path: str) -> bool:
    *folders, name = _PACKAGE_ROOT.sub("/", path).split("/")
    return not _FILE.fullmatch(name) and not any(map(_FOLDER.fullmatch, folders))
