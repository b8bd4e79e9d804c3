"""Neovim and Helix, each set up with the very lines that the manual gives."""

import fcntl
import json
import os
import re
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

from tests.support import BIN, PROJECT

PROGRAMS = PROJECT / ".tools/editors/bin"
NEOVIM_SCRIPT = """
vim.cmd.edit("shop/accounts.py")
local function unused()
  return vim.iter(vim.diagnostic.get(0)):find(function(each) return each.code == "F401" end)
end
assert(vim.wait(60000, unused), "no diagnostic came")
local seen = unused()
vim.api.nvim_win_set_cursor(0, { seen.lnum + 1, seen.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
assert(vim.wait(60000, function() return not unused() end), "the diagnostic stayed")
vim.cmd("silent write")
io.stdout:write(vim.json.encode({ seen.lnum, seen.col, seen.end_col }))
"""


def from_manual(language):
    return re.search(f"```{language}\n(.*?)```", (PROJECT / "docs/editors.md").read_text(), re.DOTALL)[1]


def test_neovim_shows_a_diagnostic_and_applies_its_fix(shop, home, tmp_path):
    shop.write("shop/accounts.py", shop.read("shop/accounts.py").replace("import os", "'😀é'; import os"))
    shop.write("revsynth.toml", "[reviewers.ruff]\n")
    shop.run("check", "shop/accounts.py", code=None)
    (tmp_path / "drive.lua").write_text(from_manual("lua") + NEOVIM_SCRIPT)

    done = subprocess.run(
        [PROGRAMS / "nvim", "--clean", "--headless", "-n", "-l", tmp_path / "drive.lua"],
        cwd=shop.root,
        env=home | {"PATH": f"{BIN}:{os.defpath}"},
        capture_output=True,
        text=True,
        timeout=150,
        check=False,
    )

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [1, 17, 19]  # Neovim counts bytes.
    assert "import os" not in shop.read("shop/accounts.py")


def test_helix_shows_a_diagnostic(shop, home):
    settings = Path(home["HOME"], ".config/helix/languages.toml")
    settings.parent.mkdir(parents=True)
    settings.write_text(from_manual("toml"))
    screen, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 30, 160, 0, 0))
    helix = subprocess.Popen(
        [PROGRAMS / "hx", "shop/accounts.py:9:20"],
        cwd=shop.root,
        env=home | {"PATH": f"{BIN}:{os.defpath}", "TERM": "xterm-256color"},
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        start_new_session=True,
    )
    drawn, deadline = b"", time.monotonic() + 60
    try:
        while b"injection" not in drawn:
            assert time.monotonic() < deadline, drawn[-2000:]
            if select.select([screen], [], [], 0.2)[0]:
                drawn += os.read(screen, 2**16)
    finally:
        helix.kill()
        helix.wait()
        os.close(screen)
        os.close(terminal)
