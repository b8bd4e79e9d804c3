"""Start a program on Windows so that nothing in the reviewed folder decides what runs."""

import ntpath
import os
import re
from collections.abc import Mapping, Sequence

# Without this variable, Windows looks for a program in the current folder before it tries PATH.
_SKIP_CURRENT_FOLDER = {"NoDefaultCurrentDirectoryInExePath": "1"}


def prepare(
    command: Sequence[str], env: Mapping[str, str] | None
) -> tuple[Sequence[str] | str, Mapping[str, str] | None]:
    """The arguments and the environment for `subprocess.Popen`."""
    # Our own variable governs the search for this program, and the child's a shim's search for `node`.
    os.environ.update(_SKIP_CURRENT_FOLDER)
    is_batch = command[0].rstrip(". ").lower().endswith((".cmd", ".bat"))
    return batch_command_line(command) if is_batch else command, env and {**env, **_SKIP_CURRENT_FOLDER}


def batch_command_line(command: Sequence[str]) -> str:
    """npm installs programs as `.cmd` files, which only `cmd.exe` can run.

    Python quotes arguments for other programs, so a file named `a&calc.js` would start `calc.js`.
    """
    shell = ntpath.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "cmd.exe")
    return f'"{shell}" /d /e:on /v:off /s /c "{" ".join(map(_quoted, command))}"'


def _quoted(argument: str) -> str:
    if "\n" in argument or "\r" in argument:
        raise ValueError("a .cmd file cannot take an argument that holds a line break")
    # The program behind the shim takes backslashes before a quotation mark for escapes.
    text = re.sub(r'(\\+)(?="|$)', r"\1\1", argument).replace('"', '""')
    # Variables expand even within quotation marks. An empty slice of %cd% after each sign breaks up their names.
    return '"' + text.replace("%", "%%cd:~,%") + '"'
