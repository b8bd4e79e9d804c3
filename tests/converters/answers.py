"""A model's answer inside each envelope. Written from the command lines' documented output."""

import json

from tests.converters.reading import json_lines
from tests.support import claim

REVIEW = {
    "findings": [
        claim("The name is undefined", 6, "app/greet.py"),
        claim("Shell injection", 10, "app/greet.py"),
    ]
}
TEXT = json.dumps(REVIEW)
FENCED = f"I looked at app/greet.py:6: it has [two] {{problems}}.\n\n```json\n{TEXT}\n```\nThat is all."

CLAUDE_START = {"type": "system", "subtype": "init", "session_id": "s"}
CODEX_START = [{"type": "thread.started", "thread_id": "t"}, {"type": "turn.started"}]
CODEX_END = {"type": "turn.completed", "usage": {"input_tokens": 1}}
GEMINI_START = {"type": "init", "session_id": "s"}


def claude(**fields):
    return {"type": "result", "subtype": "success", "is_error": False, "session_id": "s", **fields}


def codex(text, kind="agent_message"):
    return {"type": "item.completed", "item": {"type": kind, "text": text}}


def gemini(content, role="assistant"):
    return {"type": "message", "role": role, "content": content, "delta": True}


def opencode(kind, **part):
    return {"type": kind, "timestamp": 1, "sessionID": "s", "part": part}


def chat(content, ending="stop", **message):
    return {
        "model": "qwen2.5-coder",
        "choices": [{"finish_reason": ending, "message": {"content": content, **message}}],
    }


# The engine leads each name.
ENVELOPES = {
    "claude structured": claude(result="", structured_output=REVIEW),
    "claude fenced": claude(result=FENCED),
    "claude verbose": [CLAUDE_START, claude(result=TEXT)],
    "claude stream": json_lines(CLAUDE_START, claude(result="[]"), claude(result=TEXT), {"type": "system"}),
    "codex": json_lines(
        *CODEX_START,
        codex('{"findings": []}'),
        {"type": "error", "message": "Reconnecting"},
        codex(TEXT),
        codex("Slow network", "error"),
        CODEX_END,
    ),
    "gemini": {"session_id": "s", "response": FENCED, "stats": {}},
    "gemini stream": json_lines(
        GEMINI_START,
        gemini("[]", "user"),
        gemini(TEXT[:30]),
        gemini(TEXT[30:]),
        {"type": "result", "status": "success"},
    ),
    "opencode": json_lines(
        opencode("step_start"),
        opencode("text", messageID="1", text='{"findings": []}'),
        opencode("text", messageID="2", text=TEXT[:30]),
        opencode("text", messageID="2", text=TEXT[30:]),
        opencode("step_finish", reason="stop"),
    ),
    "qwen server": chat(TEXT),
}

CODEX_PROSE = """Two problems.

Full review comments:

- [P0] Quote it — always — /ci/project/app/greet.py:10-11
  The command reaches a shell.
  ```json
  {"findings": []}
  ```

- [P3] Unused import — /ci/project/app/greet.py:1-1
  Nothing uses it.
"""
PR_AGENT_YAML = """```yaml
review:
  estimated_effort_to_review_[1-5]: |
    2
  key_issues_to_review:
    - relevant_file: |
        app/greet.py
      issue_header: |
        Possible bug
      issue_content: |
        The name is undefined
      start_line: |
        6
      end_line: 7
  security_concerns: |
    No
```"""
