from revsynth.model import Finding


def linted(name, text="Something is wrong", line=10, **more):
    """A finding of the rule "TOOL/RULE"."""
    tool, _, rule = name.partition("/")
    return Finding(
        tool, tool, text, **{"file": "app.py", "line": line, "tool": tool, "rule": rule or None, **more}
    )
