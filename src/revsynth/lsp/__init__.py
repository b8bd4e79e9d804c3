"""The language server. `server.py` is the way in."""
