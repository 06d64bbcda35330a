"""Input files, and the records in them."""
