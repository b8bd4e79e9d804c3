"""What the Go linters share: an offline toolchain, and the compiler's errors that they pass on."""

import re

from revsynth.model import Finding
from revsynth.source.locator import Locator
from revsynth.tools.base.layouts import LINE_AND_COLUMN, file_ending_in

GO_FILES = ("*.go",)
GO_MANIFESTS = ("go.mod", "go.sum")
GO_UNIT = ("go.mod",)
# Without the last one, modules under GOPRIVATE would still be fetched.
OFFLINE = (("GOTOOLCHAIN", "local"), ("GOPROXY", "off"), ("GONOPROXY", "none"))
# The code may be sound: its dependencies have not been downloaded.
MODULE_MISSING = rb"module lookup disabled by GOPROXY=off"
NO_PACKAGES = r"matched no packages|no go files to analyze"

GO_PLACE = file_ending_in("go|s|mod") + f":{LINE_AND_COLUMN}"
# The compiler indents the details of an error with a tab.
GO_MESSAGE = rf"^(?P<vet>vet(?:\.exe)?: )?{GO_PLACE}: (?P<message>.+(?:\n\t.*)*)"


def compile_errors(tool: str, rule: str, text: str, locator: Locator) -> list[Finding]:
    """Each error in the compiler's output for a package."""
    return [go_finding(tool, rule, match, locator) for match in re.finditer(GO_MESSAGE, text, re.MULTILINE)]


def quoted_errors(tool: str, rule: str, message: str, locator: Locator) -> list[Finding]:
    """The same, if a linter's one message quotes all of that output, which starts with the package's name."""
    return compile_errors(tool, rule, message, locator) if re.match(r"(?:-?: )?# ", message) else []


def go_finding(tool: str, rule: str | None, match: re.Match[str], locator: Locator) -> Finding:
    place = locator.place(locator.file(match["file"]), match["line"], match["column"], unit="utf-8")
    return Finding(tool, tool, match["message"].replace("\n\t", "\n"), tool=tool, rule=rule, **place)
