"""`--format sarif`."""

from revsynth.model import Review
from revsynth.reports.view import View
from revsynth.sarif.merged import write_review


def render(review: Review, view: View) -> bytes:
    is_narrowed = view.change is not None and view.config.filter_mode != "all"
    return write_review(review, view.tree, view.category, diff_only=is_narrowed)
