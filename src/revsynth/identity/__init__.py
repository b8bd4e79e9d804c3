"""Is this the issue that was seen before?"""
