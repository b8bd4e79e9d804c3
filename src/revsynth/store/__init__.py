"""What revsynth keeps on disk between runs."""
