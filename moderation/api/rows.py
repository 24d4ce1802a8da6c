"""A file's rows, checked as the API checks a comment."""

import hashlib
import re
from collections import Counter

from rest_framework.exceptions import ValidationError

from ml.tables import Row
from moderation.actions.receive import Incoming
from moderation.api.errors import problems, sentence
from moderation.api.requests import IncomingCommentSerializer

COLUMNS = list(IncomingCommentSerializer().fields)


class CommentRows:
    def __init__(self) -> None:
        self._serializer = IncomingCommentSerializer()
        self._repeats: Counter[str] = Counter()

    def parse(self, row: Row) -> Incoming:
        """Raise ValueError, naming the column, if the row is no comment."""
        sent = {name: row[name] for name in COLUMNS if row.get(name, "") != ""}
        if isinstance(sent.get("mentions"), str):
            sent["mentions"] = re.findall(r"[^\s,;\[\]\"']+", sent["mentions"])
        if "id" not in row:
            # From its content, so that loading the file again adds nothing.
            content = hashlib.sha256(ascii(sent).encode()).hexdigest()[:20]
            self._repeats[content] += 1
            sent["id"] = f"{content}-{self._repeats[content]}"
        try:
            incoming: Incoming = self._serializer.run_validation(sent)
        except ValidationError as error:
            raise ValueError(sentence(next(problems(error.detail)))) from None
        return incoming
