"""The commands' wiring. Workflows return results and print nothing."""
