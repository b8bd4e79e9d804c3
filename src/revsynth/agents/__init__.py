"""The front ends for coding agents: a Model Context Protocol server, and their hooks."""
