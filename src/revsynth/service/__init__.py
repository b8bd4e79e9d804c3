"""The one door for every front end. It returns results and prints nothing."""
