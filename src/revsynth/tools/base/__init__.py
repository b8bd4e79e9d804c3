"""What a tool is made of, and the catalog that finds one by its name."""
