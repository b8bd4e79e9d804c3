"""The short cuts of glob matching change no answer."""

from hypothesis import given, settings
from hypothesis import strategies as st

from revsynth.source.globs import _compiled, matches, matching


def words(*pieces):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=4).map("".join)


@settings(max_examples=200)
@given(
    st.lists(words("a", "b", ".py", "/"), max_size=8),
    st.lists(words("a", "b", ".py", "/", "./", "*", "**/", "?", "[ab]", "[!a]"), max_size=3),
)
def test_the_search_for_literal_text_rules_out_no_match(paths, patterns):
    expected = [path for path in paths if _compiled(tuple(patterns)).match(path)]
    assert matching(paths, patterns) == [path for path in paths if matches(path, patterns)] == expected
