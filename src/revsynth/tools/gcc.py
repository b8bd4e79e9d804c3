"""GCC, whose columns count as a terminal shows them."""

from revsynth.tools.base.tool import LogStyle, Tool

TOOL = Tool("gcc", aliases=("g++",), log_style=LogStyle(column_unit=lambda rule: "screen"))
