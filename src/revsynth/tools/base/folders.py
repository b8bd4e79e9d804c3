"""Find a tool's settings where it would look for them."""

from pathlib import Path


def find_upwards(folder: Path, *names: str) -> Path | None:
    """The first of these files in `folder` or above it, up to the top of its repository."""
    for each in (folder, *folder.parents):
        if found := next((each / name for name in names if (each / name).is_file()), None):
            return found
        if (each / ".git").exists():
            break
    return None
