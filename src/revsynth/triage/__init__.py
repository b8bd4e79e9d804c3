"""From findings to ranked issues. Nothing here reads or writes a file."""
