"""Review a pull request and post one review. `review.py` tells the story from start to finish."""
