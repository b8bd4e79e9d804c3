"""`--format sarif`."""

from revsynth.model import Review
from revsynth.reports.formats import View
from revsynth.sarif.merged import write_review


def render(review: Review, view: View) -> str:
    return write_review(review, view.tree, view.category)
