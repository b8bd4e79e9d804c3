"""Ask AI engines for reviews: the engines, the prompts and their context."""
