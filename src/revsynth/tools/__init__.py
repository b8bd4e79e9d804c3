"""Every module in this folder is one linter or scanner, and exports its `TOOL`.

`base/` has what they are made of, and `rules/` what their rules mean.
"""
