from revsynth.tools.base.catalog import tool_names
from scripts.tool_table import NEVER_RAN, PAGE, page


def test_the_table_of_tools_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run python -m scripts.tool_table"


def test_the_tools_that_never_ran_exist():
    assert set(tool_names()) >= NEVER_RAN
