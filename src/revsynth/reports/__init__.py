"""Turn a review into text for people or for other programs. `formats.py` lists the outputs."""
