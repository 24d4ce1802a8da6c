"""Cut a long text into the windows that the models read."""

import re

from ml.text.contacts import spell_out
from ml.text.disguises import clean

LENGTH = 400
# A cut inside a sentence repeats this many characters, so that no phrase is lost to it.
_OVERLAP = 50
_TO_LAST_SENTENCE_END = re.compile(r".{120,}(?:[.!?] |\n)", re.DOTALL)
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?= )|$)", re.MULTILINE)
_QUOTES = re.compile(r'^>|["“”]')


def passages(text: str) -> list[str]:
    """Return cleaned passages that cover the whole text. There is always one."""
    # Cleaning leaves a link's host as it is, so that one which imitates another still shows.
    text = clean(spell_out(text)).replace("http://", "link: ")
    found = []
    start = 0
    while len(text) - start > LENGTH:
        end = start + LENGTH
        if sentences := _TO_LAST_SENTENCE_END.match(text, start, end):
            found.append(sentences[0].rstrip())
            start = sentences.end()
        else:
            end = max(text.rfind(" ", end - _OVERLAP, end), 0) or end
            found.append(text[start:end])
            start = text.find(" ", end - _OVERLAP, end) + 1 or end - _OVERLAP
    return [*found, text[start:]]


def own_sentences(passage: str) -> list[str]:
    """Return the passage's sentences, but for those that quote someone."""
    return [one for one in _SENTENCE.findall(passage) if " " in one and not _QUOTES.search(one)]
