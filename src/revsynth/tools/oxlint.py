"""oxlint, whose reports come in shared formats."""

from revsynth.tools.base.tool import Tool

TOOL = Tool("oxlint", rule_shape=r"(eslint|typescript|oxc|unicorn)[\w-]*\(.+\)")
