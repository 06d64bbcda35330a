"""Prior polarities, reversers and ambiguity tags of words and phrases (2010, section 3.1)."""

from sentcore.lexicon.lookup import USER_FILE, Lexicon

__all__ = ["USER_FILE", "Lexicon"]
