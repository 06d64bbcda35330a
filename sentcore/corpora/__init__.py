"""Readers of the public data sets that train and measure the models."""
