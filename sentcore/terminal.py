"""Users' text, made fit to print."""


def one_line(text: str, width: int = 72) -> str:
    """Without line breaks or control characters, and with its middle left out if it is too long."""
    text = " ".join("".join(c if c.isprintable() or c == "\u200d" else " " for c in text).split())
    half = (width - 3) // 2
    return text if len(text) <= width else f"{text[:half]} … {text[-half:]}"
