"""Pieces of the regular expressions that describe the lines of a log."""

_PATH = r"(?:file:/{0,2})?(?:/?[A-Za-z]:[\\/])?[^\s:\"`*>|#\[][^:\"`\t\n]{0,500}?"

LINE_AND_COLUMN = r"(?P<line>\d{1,10})(?::(?P<column>\d{1,10}))?"
# These are Microsoft's forms: (3), (3-4), (3,5), (3,5-9) and (3,5,4,9).
POSITION_IN_BRACKETS = (
    r"\((?P<line>\d{1,10})(?:-\d+)?"
    r"(?:, ?(?P<column>\d{1,10})(?:-\d+|,(?P<end_line>\d+),(?P<end_column>\d+))?)?\)"
)


def file_ending_in(extensions: str) -> str:
    """`extensions` is a pattern such as `kts?|java`."""
    return rf"(?P<file>{_PATH}\.(?:{extensions}))"


FILE = file_ending_in(r"[A-Za-z][\w+]{0,12}")
