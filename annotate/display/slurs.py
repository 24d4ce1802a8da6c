"""English slurs, for moderators who ask not to read them."""

import codecs
import re
from collections.abc import Iterator

from ml.scores import Span
from ml.text.disguises import words

# In ROT13, so that nobody has to read them here either.
_LIST = """
    nob ornare puvanzna puvax pbba pevccyr qnexvr qnexl qlxr snt snttbg snttvg sntbg tbbx tlccb
    urro ubzb wnc wvtnobb xvxr xlxr yrfob zbat zbatbybvq zhmmvr avt avttn avttnu avttnm avttre
    avtyrg cnxv cvxrl cbbs cbbsgre enturnq erqfxva ergneq ergneqrq furznyr fcnm fcnfgvp fcvp
    fcvpx gneq gbjryurnq genaavr genaal jrgonpx jbt jbc lvq mvccreurnq
"""
_SLUR = re.compile(rf"\b(?:{'|'.join(codecs.decode(_LIST, 'rot13').split())})[sz]?\b")


def slurs(text: str) -> Iterator[Span]:
    """Yield the place of each word that is one, disguised or not."""
    return (span for span, word in words(text) if _SLUR.search(word))
