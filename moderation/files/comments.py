"""A file's rows, checked as the API checks a comment."""

import hashlib
import re
from collections import Counter
from datetime import timedelta

from django.utils import timezone
from rest_framework.exceptions import ValidationError

from ml.authors.record import DAY
from moderation.files.cells import DateOrder, number, parse_count, parse_time
from moderation.files.tables import BadFile, Row
from moderation.intake.incoming import Incoming
from moderation.intake.problems import problems, sentence
from moderation.intake.serializers import IncomingCommentSerializer

_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d\d")
COLUMNS = list(IncomingCommentSerializer().fields)


class CommentRows:
    def __init__(self, dates: DateOrder = None) -> None:
        self._serializer = IncomingCommentSerializer()
        self._repeats: Counter[str] = Counter()
        self._dates = dates
        # A chat log counts seconds from the start of a match, and does not say when that was.
        self._match_start = timezone.now() - timedelta(days=1)

    def parse(self, row: Row) -> Incoming:
        """Raise ValueError, naming the column, if the row is no comment."""
        sent = {name: row[name] for name in COLUMNS if row.get(name, "") != ""}
        for name in ("id", "author", "thread", "parent"):
            if _ROUNDED.fullmatch(cell := str(sent.get(name))):
                raise BadFile(
                    f"the {name} {cell} has been rounded, as Excel does with a long number. "
                    "Export the file again, with that column as text"
                )
        if isinstance(sent.get("mentions"), str):
            sent["mentions"] = re.findall(r"[^\s,;\[\]\"']+", sent["mentions"])
        if isinstance(listed := sent.get("attachments"), str):
            sent["attachments"] = [{"url": url} for url in re.findall(r"\w+://[^\s\"']+", listed)]
        if "id" not in row:
            # From its content, so that loading the file again adds nothing.
            content = hashlib.sha256(ascii(sent).encode()).hexdigest()[:20]
            self._repeats[content] += 1
            sent["id"] = f"{content}-{self._repeats[content]}"
        for name in ("votes", "reposts"):
            if isinstance(sent.get(name), str):
                sent[name] = parse_count(sent[name])
        for name in ("created_at", "edited_at"):
            if sent.get(name) is not None:
                sent[name] = parse_time(sent[name], self._dates)
        if (
            "match" in row
            and (seconds := number(row.get("time"))) is not None
            and abs(seconds) < DAY
        ):
            sent.setdefault("created_at", self._match_start + timedelta(seconds=seconds))
        try:
            incoming: Incoming = self._serializer.run_validation(sent)
        except ValidationError as error:
            raise ValueError(sentence(next(problems(error.detail)))) from None
        return incoming
