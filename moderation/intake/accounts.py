"""An author's name and bio, as a comment of theirs. So an account is scored, reported and decided
as any comment is, and a change of name is an edit.
"""

import regex

from moderation.intake.authors import pseudonym
from moderation.intake.incoming import Incoming
from moderation.models import Author, Community

_GAPS = regex.compile(r"[_.\-\s]+|(?<=\p{Ll})(?=\p{Lu})")
_WORD = regex.compile(r"\p{L}{2,}\d*")


def has_words_to_score(sent: Incoming) -> bool:
    """Whether it tells of its author's name or bio, or their id is words, as "kill_all_x" is."""
    if sent.details and not sent.details.profile.keys().isdisjoint({"name", "bio"}):
        return True
    parts = _GAPS.split(sent.author or "")
    return len(parts) > 1 and all(map(_WORD.fullmatch, parts[:2]))


def account_of(community: Community, author: Author) -> Incoming:
    name = " ".join(filter(None, _GAPS.split(author.display_name))) or author.display_name
    return Incoming(
        # No id of the platform's can be the same.
        id=f"account/{pseudonym(community, f'account {author.pk}')}",
        text="\n".join(filter(None, [name, (author.profile or {}).get("bio")])),
        author=author.external_id,
    )
