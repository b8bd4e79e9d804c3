"""Run linters and AI reviewers."""
