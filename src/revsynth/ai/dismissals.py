"""Choose the dismissals that a model should know of, so that it does not raise again what was answered."""

import json
import posixpath
from collections import defaultdict
from collections.abc import Sequence

from revsynth.source.diff import Change
from revsynth.source.secrets import Secrets
from revsynth.store.baseline import Dismissal

_MOST_OF_FILE, _MOST_OF_FOLDER = 20, 5
_LONGEST_TEXT = 300


def dismissals_by_file(
    change: Change, dismissals: Sequence[Dismissal], secrets: Secrets
) -> dict[str, list[str]]:
    """For each changed file, its own dismissals and then a few from its folder and the project as a whole.

    Each is one line of JSON, so that its text cannot pass for a part of the prompt.
    """
    by_file: dict[str | None, list[str]] = defaultdict(list)
    by_folder: dict[str, list[str]] = defaultdict(list)
    for dismissal in dismissals:
        if dismissal.reason.strip():
            fields = {"file": dismissal.file, "finding": dismissal.description, "reason": dismissal.reason}
            entry = json.dumps(
                {name: secrets.mask(text)[:_LONGEST_TEXT] for name, text in fields.items() if text},
                ensure_ascii=False,
            )
            by_file[dismissal.file].append(entry)
            by_folder[posixpath.dirname(dismissal.file or "")].append(entry)

    def entries_for(path: str, old_path: str) -> list[str]:
        own = dict.fromkeys([*by_file[path], *by_file[old_path]])
        nearby = dict.fromkeys([*by_file[None], *by_folder[posixpath.dirname(path)]])
        return [
            *list(own)[:_MOST_OF_FILE],
            *[entry for entry in nearby if entry not in own][:_MOST_OF_FOLDER],
        ]

    return {path: entries_for(path, file.old_path or path) for path, file in change.items()}
