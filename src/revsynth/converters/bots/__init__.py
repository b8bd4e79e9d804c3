"""What review bots and scanners have posted on a pull request. `catalog.py` lists the bots, one file each."""
