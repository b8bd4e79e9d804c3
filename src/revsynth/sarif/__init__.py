"""SARIF 2.1.0, the common form of all reviewers' output."""
