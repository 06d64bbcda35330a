"""Trains the `papers` model, and repeats the experiments of the 2009 and 2010 papers."""
