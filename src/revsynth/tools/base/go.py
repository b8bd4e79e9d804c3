"""What the Go linters share: an offline toolchain, its build, and the compiler's errors that they pass on."""

import os
import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from revsynth.model import Finding
from revsynth.source.locator import Locator
from revsynth.tools.base.layouts import LINE_AND_COLUMN, file_ending_in
from revsynth.tools.base.tool import Build

GO_FILES = ("*.go",)
GO_MANIFESTS = ("go.mod", "go.sum")
GO_UNIT = ("go.mod",)
ALL_PACKAGES = ("./...",)
# Without the last one, modules under GOPRIVATE would still be fetched.
OFFLINE = (("GOTOOLCHAIN", "local"), ("GOPROXY", "off"), ("GONOPROXY", "none"))
# The code may be sound: its dependencies have not been downloaded.
MODULE_MISSING = rb"module lookup disabled by GOPROXY=off"
NO_PACKAGES = r"matched no packages|no go files to analyze"

GO_PLACE = file_ending_in("go|s|mod") + f":{LINE_AND_COLUMN}"
# The compiler indents the details of an error with a tab.
GO_MESSAGE = rf"^(?P<vet>vet(?:\.exe)?: )?{GO_PLACE}: (?P<message>.+(?:\n\t.*)*)"

_TAGS = re.compile(r"--?(?:build-)?tags=([^=]*).*")
_EACH_FILE = "".join(
    "{{range ." + kind + '}}{{$.Dir}}/{{.}}{{"\\n"}}{{end}}'
    for kind in ("GoFiles", "CgoFiles", "TestGoFiles", "XTestGoFiles", "InvalidGoFiles")
)


def build(tags_in_settings: Callable[[Path], list[str]] = lambda unit: []) -> Build:
    """`go list` names the files that this platform and the linter's build tags select."""

    def command(own: list[str], unit: Path) -> list[str]:
        flags = (_TAGS.fullmatch(f"{word}={following}") for word, following in pairwise([*own, ""]))
        tags = [tag for flag in flags if flag for tag in re.findall(r"[\w.]+", flag[1])]
        tags += tags_in_settings(unit)
        # Even an empty flag would replace the tags in GOFLAGS.
        chosen = [f"-tags={','.join(tags)}"] if tags else []
        return ["go", "list", "-e", "-find", "-f", _EACH_FILE, *chosen, *ALL_PACKAGES]

    return Build(command, lambda answer, unit: [Path(os.fsdecode(line)) for line in answer.splitlines()])


def compile_errors(tool: str, rule: str, text: str, locator: Locator) -> list[Finding]:
    """Each error in the compiler's output for a package."""
    return [go_finding(tool, rule, match, locator) for match in re.finditer(GO_MESSAGE, text, re.MULTILINE)]


def quoted_errors(tool: str, rule: str, message: str, locator: Locator) -> list[Finding]:
    """The same, if a linter's one message quotes all of that output, which starts with the package's name."""
    return compile_errors(tool, rule, message, locator) if re.match(r"(?:-?: )?# ", message) else []


def go_finding(tool: str, rule: str | None, match: re.Match[str], locator: Locator) -> Finding:
    place = locator.place(locator.file(match["file"]), match["line"], match["column"], unit="utf-8")
    return Finding(tool, tool, match["message"].replace("\n\t", "\n"), tool=tool, rule=rule, **place)
