"""The transformer that reads each sentence once, for its tree, names and sentiment."""
