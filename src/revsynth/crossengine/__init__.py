"""Compare what several AI engines answered: reviews, research and plans."""
