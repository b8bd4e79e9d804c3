"""What linters' rules mean, and the vocabulary of concepts that links them to AI reviewers' words."""
