"""Stand-ins for the AI command lines, which refuse any call that is not read-only and well formed.

Installed under an engine's name. They flag each added line that holds the word BAD.
"""

import argparse
import json
import os
import re
import sys
import tomllib
from pathlib import Path


def need_strict(schema):
    """The rules of structured output that the engines share."""
    assert schema.keys() <= {
        "type",
        "properties",
        "required",
        "additionalProperties",
        "items",
        "enum",
        "description",
    }
    if schema["type"] == "object":
        assert schema["additionalProperties"] is False
        assert schema["required"] == list(schema["properties"])
    for child in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        need_strict(child)


def review(prompt):
    findings = []
    for section in prompt.split("\n## Change to ")[1:]:
        for number, code in re.findall(r"^ *(\d+) \+(.*BAD.*)$", section, re.MULTILINE):
            place = {"file": section.partition("\n")[0], "line_start": int(number), "quote": code}
            findings.append(
                place | {"issue": "The sentinel value leaks to callers", "severity": "high", "confidence": 70}
            )
    return {"findings": findings}


def claude(parser, answer):
    parser.add_argument("-p", action="store_true", required=True)
    parser.add_argument("--output-format", choices=["json"], required=True)
    parser.add_argument("--json-schema", type=json.loads, required=True)
    parser.add_argument("--tools", choices=["", "Read,Grep,Glob"], required=True)
    parser.add_argument("--permission-mode", choices=["dontAsk"], required=True)
    parser.add_argument("--setting-sources", choices=["user"], required=True)
    parser.add_argument("--strict-mcp-config", action="store_true", required=True)
    parser.add_argument("--no-session-persistence", action="store_true", required=True)
    need_strict(parser.parse_args().json_schema)
    assert os.environ["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"
    assert "CLAUDECODE" not in os.environ
    return [
        {"type": "result", "subtype": "success", "is_error": False, "result": "", "structured_output": answer}
    ]


def codex(parser, answer):
    assert (sys.argv.pop(1), sys.argv.pop()) == ("exec", "-")
    for flag in ("--json", "--ephemeral", "--skip-git-repo-check"):
        parser.add_argument(flag, action="store_true", required=True)
    parser.add_argument("--sandbox", choices=["read-only"], required=True)
    parser.add_argument("--output-schema", type=Path, required=True)
    parser.add_argument("-c", "--config", action="append", required=True)
    options = parser.parse_args()
    need_strict(json.loads(options.output_schema.read_text()))
    settings = tomllib.loads("\n".join(options.config))
    assert (settings["approvals_reviewer"], settings["approval_policy"]) == ("user", "never")
    message = {"type": "agent_message", "text": json.dumps(answer)}
    return [
        {"type": "thread.started"},
        {"type": "item.completed", "item": message},
        {"type": "turn.completed"},
    ]


def gemini(parser, answer):
    parser.add_argument("--output-format", choices=["json"], required=True)
    parser.add_argument("--approval-mode", choices=["default"], required=True)
    parser.add_argument("-e", choices=["none"], required=True)
    parser.add_argument("-p", required=True)
    parser.add_argument("--skip-trust", action="store_true")
    parser.add_argument("--policy", type=Path, required=True)
    options = parser.parse_args()
    if not options.skip_trust:
        sys.exit(55)
    assert options.policy.suffix == ".toml"
    # The rule of the highest priority wins, and 999 is the highest there is.
    rules = tomllib.loads(options.policy.read_text())["rule"]
    assert rules == [{"toolName": "*", "decision": "deny", "priority": 999}]
    return [{"session_id": "1", "response": f"Here it is:\n```json\n{json.dumps(answer)}\n```"}]


def opencode(parser, answer):
    parser.add_argument("command", choices=["run"])
    parser.add_argument("--format", choices=["json"], required=True)
    parser.parse_args()
    permissions = json.loads(os.environ["OPENCODE_PERMISSION"])
    assert [permissions[tool] for tool in ("edit", "bash", "webfetch")] == ["deny"] * 3
    parts = {
        "step_start": {},
        "text": {"messageID": "m", "text": json.dumps(answer)},
        "step_finish": {"reason": "stop"},
    }
    return [{"type": kind, "sessionID": "1", "part": part} for kind, part in parts.items()]


def with_mentioned_files(prompt):
    """Claude Code and Gemini put the content of each `@path` into the prompt, whatever tools are allowed."""
    paths = re.findall(r'(?<!\\)@"?([^\s"]+)', prompt)
    return prompt + "".join(Path(path).read_text() for path in paths if os.path.isfile(path))


def main():
    name, prompt = Path(sys.argv[0]).name, sys.stdin.buffer.read().decode()
    if name in ("claude", "gemini"):
        assert not prompt.startswith("/")
        prompt = with_mentioned_files(prompt)
    with open(f"{sys.argv[0]}.log", "a") as log:
        print(json.dumps({"prompt": prompt, "args": sys.argv[1:], "files": os.listdir()}), file=log)
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--model")
    engine = {"claude": claude, "codex": codex, "gemini": gemini, "opencode": opencode}.get(name)
    for event in engine(parser, review(prompt)) if engine else [review(prompt)]:
        print(json.dumps(event))


if __name__ == "__main__":
    main()
