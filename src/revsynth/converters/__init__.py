"""Read reviewers' output, whatever its format. `formats.py` lists the formats; `reading.py` is the way in."""
