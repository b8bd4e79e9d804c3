"""What to say on a pull request: curation, comment bodies, the preview and the follow-up."""
