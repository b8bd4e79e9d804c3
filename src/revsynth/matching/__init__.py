"""Do two reviewers mean the same issue?"""
