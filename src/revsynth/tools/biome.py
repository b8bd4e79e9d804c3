"""Biome, whose reports come in shared formats."""

from revsynth.tools.base.tool import Tool

TOOL = Tool("biome", rule_shape=r"lint/[a-z1]+/(no|use)[A-Z]\w+")
