"""Quoting for `cmd.exe`, against a model of its documented parsing. None of this has run on Windows."""

import os
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from revsynth.system import windows


def as_the_program_gets_them(command_line):
    line = command_line.partition(" /s /c ")[2][1:-1]
    # A name that is no variable stays as it is, and its closing sign may open the next.
    line = re.sub(r"%(cd:~,|PATH)%", lambda name: "EXPANDED" if name[1] == "PATH" else "", line)
    assert not re.search(r"[&|<>^()]", "".join(line.split('"')[::2]))
    words = re.findall(r'"((?:\\+(?!["\\])|(?:\\\\)+(?=")|""|[^"\\])*)"(?: |$)', line)
    return [re.sub(r'(\\+)\1(?="|$)', r"\1", word).replace('""', '"') for word in words]


@given(st.lists(st.lists(st.sampled_from([*'a &|<>^()!"\\%', "%PATH%"])).map("".join), max_size=4))
@example(["a&calc.js", "%PATH%.js", '{"type": "object"}', "", "folder\\"])
def test_arguments_stay_text_through_a_shim(arguments):
    command = [r"C:\Program Files\eslint.cmd", *arguments]
    assert as_the_program_gets_them(windows.batch_command_line(command)) == command


def test_a_line_break_is_refused_since_it_would_end_the_command():
    with pytest.raises(ValueError, match="line break"):
        windows.batch_command_line(["eslint.cmd", "a\nb.js"])


def test_only_a_shim_goes_through_the_shell_and_nothing_searches_the_current_folder(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    skip = {"NoDefaultCurrentDirectoryInExePath": "1"}
    assert windows.prepare(["ruff.exe", "a&b.py"], {"A": "1"}) == (["ruff.exe", "a&b.py"], {"A": "1"} | skip)
    assert os.environ == skip
    assert windows.prepare(["eslint.CMD"], None)[0].startswith(r'"C:\Windows\System32\cmd.exe" /d')
