"""The context of each of a file's rows, from its columns and from the rows before it."""

from ml.authors.record import Memory, Post
from ml.scores import Context
from moderation.files.cells import number
from moderation.files.tables import Row
from moderation.models.comment import TEXT_LENGTH
from moderation.record.text import storable

# Rows are taken to be in order, and this many seconds apart.
_PACE = 60


class Contexts:
    def __init__(self, *, records: bool) -> None:
        self._memory = Memory() if records else None

    def of(self, row: Row) -> Context:
        votes, depth, seconds = (
            number(row.get(c)) for c in ("votes", "depth", "seconds_since_parent")
        )
        parent = storable(str(row.get("parent_text") or "")[:TEXT_LENGTH])
        context = Context(parent, votes, depth, seconds)
        if not self._memory:
            return context
        author, thread = (str(row.get(column) or "") or None for column in ("author", "thread"))
        post = Post(storable(row["text"]), _PACE * row["#"], author, facts={"votes": votes})
        return self._memory.describe_next(post, thread, context)
