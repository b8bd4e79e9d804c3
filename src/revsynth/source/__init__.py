"""The tree under review: its paths, diffs, edits and snapshots."""
