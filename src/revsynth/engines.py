"""Tell which engine a reviewer ran on."""

import re

_KNOWN = re.compile(
    r"(claude|codex|gemini|opencode|copilot|cursor|gpt|qwen|llama|mistral|deepseek|grok)(?![a-z])",
    re.IGNORECASE,
)


def engine_leading(*names: str) -> str | None:
    """The first known AI engine whose name starts one of `names`."""
    return next((match[1].lower() for name in names if (match := _KNOWN.match(name))), None)
