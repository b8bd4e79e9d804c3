"""An engine behind an OpenAI-compatible chat completions API."""

import os
import queue
import threading
import time
from dataclasses import dataclass

import msgspec

from revsynth.config import EngineSettings
from revsynth.errors import RevsynthError
from revsynth.reviewers.runner import Runner
from revsynth.system.process import Finished
from revsynth.system.values import Json, as_list, as_number, as_object, as_text

_LARGEST_REPLY = 2**26
# Code comes to three or four characters a token. Far more means that the server dropped part of the prompt.
_MOST_CHARS_PER_TOKEN = 7
_SMALLEST_CONTEXT = 500


@dataclass(frozen=True)
class ServerEngine:
    name: str
    settings: EngineSettings

    @property
    def max_prompt_chars(self) -> int:
        return self.settings.max_prompt_chars or 48_000

    def ask(self, prompt: str, schema: Json, runner: Runner) -> Finished:
        body = {
            "model": self.settings.model,
            "messages": [{"role": "user", "content": prompt}],
            "stream": False,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "review", "strict": True, "schema": schema},
            },
        }
        reply = self._await(body, self._key(), runner)
        choice = as_object(next(iter(as_list(reply.get("choices"))), None))
        message = as_object(choice.get("message"))
        content = as_text(message.get("content"))
        if content is None:
            raise RevsynthError(
                f"the model gave no answer: {as_text(message.get('refusal')) or 'it is empty'}"
            )
        return Finished(0, content.encode(), b"", _shortfall(prompt, choice, as_object(reply.get("usage"))))

    def _key(self) -> str | None:
        variable = self.settings.api_key_env
        if variable and not os.environ.get(variable, "").strip():
            raise RevsynthError(f"the environment variable {variable}, which should hold its key, is not set")
        return os.environ[variable].strip() if variable else None

    def _await(self, body: Json, key: str | None, runner: Runner) -> Json:
        """A request cannot be interrupted, so it runs on a thread that can be left behind."""
        outcomes: queue.SimpleQueue[Json | RevsynthError] = queue.SimpleQueue()
        threading.Thread(target=lambda: outcomes.put(self._post(body, key)), daemon=True).start()
        deadline = time.monotonic() + self.settings.timeout
        while outcomes.empty():
            if runner.cancel.wait(0.01):
                raise RevsynthError("cancelled")
            if time.monotonic() > deadline:
                raise RevsynthError(f"timed out after {self.settings.timeout:g} s")
        outcome = outcomes.get()
        if isinstance(outcome, RevsynthError):
            raise RevsynthError(str(outcome).replace(key, "***") if key else str(outcome))
        return outcome

    def _post(self, body: Json, key: str | None) -> Json | RevsynthError:
        import httpx

        try:
            url = httpx.URL(self.settings.url or "")
            url = url.copy_with(path=f"{url.path.rstrip('/') or '/v1'}/chat/completions")
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            content = bytearray()
            with httpx.stream(
                "POST", url, json=body, headers=headers, timeout=self.settings.timeout + 1
            ) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > _LARGEST_REPLY:
                        return RevsynthError("the server sent more than the limit of 64 MiB")
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            return RevsynthError(f"cannot reach the server: {error}")
        try:
            reply = as_object(msgspec.json.decode(content))
        except (ValueError, RecursionError):
            reply = {}
        if response.is_success and "choices" in reply:
            return reply
        cause = as_text(as_object(reply.get("error")).get("message")) or content[:200].decode(
            errors="replace"
        )
        return RevsynthError(f"the server answered {response.status_code}: {cause}")


def _shortfall(prompt: str, choice: Json, usage: Json) -> str | None:
    if choice.get("finish_reason") == "length":
        return "the answer was cut at the token limit"
    if choice.get("finish_reason") == "content_filter":
        return "the answer was cut by a content filter"
    tokens = as_number(usage.get("prompt_tokens")) or 0
    if tokens >= _SMALLEST_CONTEXT and len(" ".join(prompt.split())) > tokens * _MOST_CHARS_PER_TOKEN:
        return f"the server read only {tokens:.0f} tokens of the prompt: raise its context or lower max-prompt-chars"
    return None
