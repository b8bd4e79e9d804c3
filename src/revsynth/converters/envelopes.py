"""Take a model's answer out of what an AI command line or a chat completions server puts around it."""

from collections.abc import Callable

from msgspec import Struct

from revsynth.model import UNNAMED_ENGINE, engine_leading
from revsynth.system.values import Json, as_object, as_objects, as_text, as_texts

_CUT = "the answer was cut at the token limit"


class Envelope(Struct, frozen=True):
    engine: str
    # Text, or JSON that the command line has parsed already.
    content: object
    error: str | None = None


def unwrap(values: list[object]) -> Envelope | None:
    """`values` are the JSON values of one output: an object, an array of events, or one event a line."""
    events = [event for value in values for event in as_objects(value if type(value) is list else [value])]
    types = {str(event.get("type")) for event in events}
    return next(filter(None, (reader(events, types) for reader in _READERS)), None)


def _of_type(events: list[Json], *types: str) -> list[Json]:
    return [event for event in events if event.get("type") in types]


def _claude(events: list[Json], types: set[str]) -> Envelope | None:
    results = [
        e
        for e in _of_type(events, "result")
        if e.keys() & {"subtype", "is_error", "result", "structured_output"}
    ]
    if not results:
        has_begun = any("session_id" in event for event in _of_type(events, "system", "assistant"))
        return Envelope("claude", None, "the session ended without a result") if has_begun else None
    result = results[-1]
    if result.get("is_error") or result.get("subtype", "success") != "success":
        causes = (
            as_texts(result.get("errors"))
            or as_texts(result.get("result"))
            or as_texts(result.get("subtype"))
        )
        return Envelope("claude", None, "; ".join(causes) or "the engine reported an error")
    cut = _CUT if result.get("stop_reason") == "max_tokens" else None
    structured = result.get("structured_output")
    return Envelope("claude", result.get("result") if structured is None else structured, cut)


def _codex(events: list[Json], types: set[str]) -> Envelope | None:
    if not types & {"thread.started", "turn.started", "item.completed", "turn.completed", "turn.failed"}:
        return None
    messages = _of_type(
        [as_object(event.get("item")) for event in _of_type(events, "item.completed")], "agent_message"
    )
    errors = _of_type(events, "turn.failed")
    # An `error` event does not end the turn by itself.
    if not errors and "turn.completed" not in types:
        errors = _of_type(events, "error") or [{"message": "the turn did not complete"}]
    error = _message_of(errors[-1]) if errors else None
    return Envelope("codex", messages[-1].get("text") if messages else None, error)


def _opencode(events: list[Json], types: set[str]) -> Envelope | None:
    if not types & {"step_start", "text", "step_finish", "error"} or not any(
        "sessionID" in e for e in events
    ):
        return None
    parts = [as_object(event.get("part")) for event in _of_type(events, "text")]
    last = [part.get("text") for part in parts if part.get("messageID") == parts[-1].get("messageID")]
    endings = [as_object(event.get("part")).get("reason") for event in _of_type(events, "step_finish")]
    cut = _CUT if endings[-1:] == ["length"] else None
    errors = _of_type(events, "error")
    return Envelope("opencode", _joined(last), _message_of(errors[-1]) if errors else cut)


def _gemini_stream(events: list[Json], types: set[str]) -> Envelope | None:
    chunks = [event for event in _of_type(events, "message") if "role" in event]
    if not chunks and not any("session_id" in event for event in _of_type(events, "init")):
        return None
    results = _of_type(events, "result")
    error = "the session ended without a result" if not results else None
    if results and results[-1].get("status") != "success":
        error = _message_of(results[-1])
    return Envelope("gemini", _joined([c.get("content") for c in chunks if c["role"] == "assistant"]), error)


def _gemini(events: list[Json], types: set[str]) -> Envelope | None:
    for event in events:
        has_error = "type" in as_object(event.get("error")) and "type" not in event
        has_answer = isinstance(event.get("response"), str) or event.keys() >= {"response", "stats"}
        if (has_answer or has_error) and not event.keys() & {"findings", "file", "description", "issue"}:
            return Envelope(
                "gemini", event.get("response"), _message_of(event) if event.get("error") else None
            )
    return None


def _chat_completion(events: list[Json], types: set[str]) -> Envelope | None:
    for event in events:
        for choice in as_objects(event.get("choices")):
            if message := as_object(choice.get("message")):
                ending = choice.get("finish_reason")
                cut = (
                    _CUT
                    if ending == "length"
                    else "the answer was filtered"
                    if ending == "content_filter"
                    else None
                )
                engine = engine_leading(as_text(event.get("model")) or "") or UNNAMED_ENGINE
                return Envelope(engine, message.get("content"), as_text(message.get("refusal")) or cut)
    return None


def _joined(pieces: list[object]) -> str:
    return "".join(piece for piece in pieces if isinstance(piece, str))


def _message_of(event: Json) -> str:
    error = as_object(event.get("error"))
    causes = (
        as_object(error.get("data")).get("message"),
        error.get("message"),
        event.get("message"),
        error.get("name"),
    )
    return next(filter(None, map(as_text, (*causes, event.get("error")))), "the engine reported an error")


_READERS: tuple[Callable[[list[Json], set[str]], Envelope | None], ...] = (
    _opencode,
    _codex,
    _claude,
    _gemini_stream,
    _gemini,
    _chat_completion,
)
