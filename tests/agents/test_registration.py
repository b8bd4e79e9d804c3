"""`revsynth init --agent`."""

import json
import tomllib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from revsynth.system.json_edit import parse_settings, with_added

ALL = ("--agent", "claude", "--agent", "codex", "--agent", "gemini", "--agent", "cursor")
SERVER = {"command": "revsynth", "args": ["mcp"]}


def files_of(repo):
    names = repo.git("ls-files", "--others", "--cached").splitlines()
    return {name: repo.read(name) for name in names}


def hook(agent, timeout, **matcher):
    return [
        {
            **matcher,
            "hooks": [{"type": "command", "command": f"revsynth agent-hook {agent}", "timeout": timeout}],
        }
    ]


def test_each_agent_gets_the_server_the_hooks_and_the_skill_once(repo):
    assert '+++ .mcp.json\n@@ -0,0 +1,10 @@\n+{\n+  "mcpServers": {\n' in repo.run("init", *ALL).stdout
    files = files_of(repo)
    assert "No file was changed" in repo.run("init", *ALL).stderr
    assert files_of(repo) == files

    assert tomllib.loads(files.pop(".codex/config.toml"))["mcp_servers"]["revsynth"].items() >= SERVER.items()
    for folder in (".claude", ".agents"):
        _, front_matter, body = files.pop(f"{folder}/skills/revsynth/SKILL.md").split("---\n")
        assert yaml.safe_load(front_matter)["name"] == "revsynth"
        assert not any(word in body for word in ("dismiss", "ignore", "noqa", "baseline"))
    servers, cursor = {"mcpServers": {"revsynth": SERVER}}, [{"command": "revsynth agent-hook cursor"}]
    assert {name: json.loads(text) for name, text in files.items()} == {
        ".mcp.json": servers,
        ".claude/settings.json": {
            "hooks": {
                "PostToolUse": hook("claude", 300, matcher="Edit|Write|NotebookEdit"),
                "Stop": hook("claude", 300),
            }
        },
        ".codex/hooks.json": {
            "hooks": {"PostToolUse": hook("codex", 300, matcher="apply_patch"), "Stop": hook("codex", 300)}
        },
        ".gemini/settings.json": servers
        | {
            "hooks": {
                "AfterTool": hook("gemini", 300_000, matcher="write_file|replace"),
                "AfterAgent": hook("gemini", 300_000),
            }
        },
        ".cursor/mcp.json": servers,
        ".cursor/hooks.json": {"version": 1, "hooks": {"postToolUse": cursor, "stop": cursor}},
    }


def test_the_rest_of_each_file_is_kept(repo):
    own_hook = '{"hooks": [{"type": "command", "command": "uv run revsynth agent-hook gemini"}]}'
    lines = [
        "{",
        '\t"hooks": {',
        f'\t\t"AfterAgent": [{own_hook}]',
        "\t},",
        '\t"url": "https://é.example" // Ours.',
        "}",
        "",
    ]
    repo.write(".gemini/settings.json", "\r\n".join(lines).encode("utf-8-sig"))
    repo.write(".codex/config.toml", '# Ours.\nmodel = "large"')
    repo.write(".agents/skills/revsynth/SKILL.md", "Our own words.")
    repo.run("init", "--agent", "gemini", "--agent", "codex")
    text = repo.read(".gemini/settings.json")
    assert '\t"url": "https://é.example", // Ours.\r\n\t"mcpServers": {\r\n\t\t"revsynth"' in text
    assert parse_settings(text)["hooks"]["AfterAgent"] == [json.loads(own_hook)]
    assert repo.read(".codex/config.toml").startswith('# Ours.\nmodel = "large"\n\n[mcp_servers.revsynth]\n')
    assert repo.read(".agents/skills/revsynth/SKILL.md") == "Our own words."


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        (".claude/settings.json", '{"hooks": ', "line 1 column 11"),
        (".claude/settings.json", '{"hooks": {"Stop": {}}}', "'Stop' is not a list"),
        (".cursor/mcp.json", '{"mcpServers": []}', "'mcpServers' is not an object"),
        (".codex/config.toml", "mcp_servers = {}", "line 3"),
    ],
)
def test_a_file_that_cannot_be_added_to_stops_everything(repo, file, text, cause):
    repo.write(file, text)
    message = repo.run("init", *ALL, code=2).stderr
    assert (file in message, cause in message, files_of(repo)) == (True, True, {file: text})


VALUES = st.recursive(
    st.text('a"/*\\},', max_size=4),
    lambda inner: st.lists(inner) | st.dictionaries(st.text("ab/"), inner),
    max_leaves=6,
)


@given(
    st.dictionaries(st.text("ab/"), VALUES, max_size=3),
    st.lists(VALUES, max_size=2),
    st.sampled_from([None, 2, "\t"]),
)
def test_adding_changes_nothing_else(settings, present, indent):
    text = json.dumps({"hooks": {"Stop": present}} | settings, indent=indent)
    added = with_added(with_added(text, ("hooks", "Stop"), ["ours"]), ("servers", "ours"), {})
    assert json.loads(added) == {"hooks": {"Stop": [*present, "ours"]}, "servers": {"ours": {}}} | settings
