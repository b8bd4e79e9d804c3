"""What `gh api` prints for a pull request's comments, reviews, alerts or annotations, paged or not."""

from revsynth.model import Run
from revsynth.system.values import Json, as_list, as_object, as_objects
from revsynth.tools.base.output import InputSource


def detect(content: object) -> bool:
    return _is_refusal(as_object(content)) or any(
        _is_post(item) or _is_alert(item) or _is_annotation(item) for item in _items(content)[:10]
    )


def convert(content: object, source: InputSource) -> list[Run]:
    if _is_refusal(refusal := as_object(content)):
        return [source.run("failed", f"GitHub answered: {refusal['message']}")]
    # The Markdown parser is slow to load, and other inputs do not need it.
    from revsynth.converters.bots.comments import read_posts
    from revsynth.converters.bots.scanners import read_alerts, read_annotations

    items, locator = _items(content), source.locator
    runs = [
        *read_posts(filter(_is_post, items), locator),
        *read_alerts(filter(_is_alert, items), locator),
        *read_annotations(filter(_is_annotation, items), source.stem, None, locator),
    ]
    return runs or [source.run("ok")]


def _items(content: object) -> list[Json]:
    """`--slurp` prints a list of pages."""
    pages = as_list(content)
    return (
        [item for page in pages for item in as_objects(page)]
        if pages and type(pages[0]) is list
        else as_objects(pages)
    )


def _is_refusal(item: Json) -> bool:
    """`gh api` prints this after the pages that it got, if a later one fails."""
    is_http = "documentation_url" in item or str(item.get("status")).isdecimal()
    return (
        is_http and "message" in item and item.keys() <= {"message", "documentation_url", "status", "errors"}
    )


def _is_post(item: Json) -> bool:
    """The user is null once an account is deleted."""
    return item.keys() >= {"user", "body"} and (item["user"] is None or "login" in as_object(item["user"]))


def _is_alert(item: Json) -> bool:
    return item.keys() >= {"rule", "tool", "most_recent_instance"}


def _is_annotation(item: Json) -> bool:
    return item.keys() >= {"annotation_level", "path", "message"}
