"""Talk to GitHub: code scanning and pull requests."""
