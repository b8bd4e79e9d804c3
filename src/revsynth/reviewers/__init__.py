"""Run reviewers' programs, side by side and within limits."""
