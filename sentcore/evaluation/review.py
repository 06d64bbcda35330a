"""What `sentcore evaluate` prints: the figures, the confusion matrix and the worst errors."""

import numpy as np

from sentcore.corpora.example import Example
from sentcore.evaluation.accuracy import Outcomes
from sentcore.polarity import POLARITIES
from sentcore.terminal import one_line


def figures(found: Outcomes) -> str:
    return f"macro-F1 {100 * found.macro_f1:.1f}, accuracy {100 * found.accuracy:.1f}"


def review(examples: list[Example], found: Outcomes, errors: int) -> str:
    shown = [one_line(e.text, 140) for e in examples if e.polarity is not None]
    shown += [
        f"[{one_line(e.text[t.start : t.end])}] in: {one_line(e.text, 140)}"
        for e in examples
        for t in e.targets
    ]
    lines = [f"{len(shown):,} labels: {figures(found)}", ""]
    lines.append(f"{'label / answer':<15}" + "".join(f"{polarity:>10}" for polarity in POLARITIES))
    lines += [
        f"{polarity:<15}" + "".join(f"{count:>10,}" for count in row)
        for polarity, row in zip(POLARITIES, found.confusion, strict=True)
    ]
    answer = found.probabilities.argmax(1)
    wrong = np.flatnonzero(answer != found.gold)
    worst = wrong[np.argsort(-found.probabilities[wrong, answer[wrong]], kind="stable")][:errors]
    if len(worst):
        lines += ["", "The surest errors:"]
    for row in worst:
        said = f"{POLARITIES[answer[row]]} {found.probabilities[row].max():.2f}"
        lines.append(f"  {POLARITIES[found.gold[row]]:<8} read as {said:<13}  {shown[row]}")
    return "\n".join(lines)
