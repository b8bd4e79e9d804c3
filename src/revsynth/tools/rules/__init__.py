"""What linters' rules mean: the built-in tables, under the user's settings."""
