"""Users' text as HTML: escaped, with words marked, masked or compared."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from annotate.display.slurs import slurs

_TOKEN = re.compile(r"[\w']+|\s+|[^\w\s']+")
# Comparing costs up to the product of the two lengths.
_MOST_TOKEN_PAIRS = 4_000_000


def marked(text: str, highlights: Iterable[Sequence[int]] = (), *, mask: bool) -> SafeString:
    marks, masks = list(highlights), list(slurs(text)) if mask else []
    is_marked, is_masked = _covered(marks), _covered(masks)
    # A masked word stays in one piece, so that one touch shows it.
    edges = {min(edge, len(text)) for span in marks for edge in span} - is_masked
    cuts = sorted({0, len(text), *edges, *(edge for span in masks for edge in span)})
    pieces = []
    for start, end in pairwise(cuts):
        piece = escape(text[start:end])
        if start in is_masked:
            piece = format_html('<span class="slur" tabindex="-1"><span>{}</span></span>', piece)
        pieces.append(format_html("<mark>{}</mark>", piece) if start in is_marked else piece)
    return mark_safe("".join(pieces))


def compared(before: str, after: str, *, mask: bool) -> SafeString:
    """Return `after`, with what was taken out and put in."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    steps: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(old), 0, len(new))]
    if len(old) * len(new) <= _MOST_TOKEN_PAIRS:
        steps = SequenceMatcher(str.isspace, old, new).get_opcodes()
    pieces = []
    for step, old_start, old_end, new_start, new_end in steps:
        put_in = marked("".join(new[new_start:new_end]), mask=mask)
        if step == "equal":
            pieces.append(put_in)
            continue
        if taken_out := "".join(old[old_start:old_end]):
            pieces.append(format_html("<del>{}</del>", marked(taken_out, mask=mask)))
        if put_in:
            pieces.append(format_html("<ins>{}</ins>", put_in))
    return mark_safe("".join(pieces))


def _covered(spans: Iterable[Sequence[int]]) -> set[int]:
    return {offset for start, end in spans for offset in range(start, end)}
