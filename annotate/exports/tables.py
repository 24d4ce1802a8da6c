"""A community's labels and history, as lines of CSV or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Case, QuerySet, TextField, Value, When
from django.db.models.functions import Coalesce

from annotate.labelling.items import given_answers
from annotate.models import LabellingJob
from moderation.labels.standing import standing_labels, with_drawn_chance
from moderation.models import Community
from moderation.models.origin import MAY_TRAIN
from moderation.record.batches import in_batches
from moderation.record.text import for_spreadsheet

FORMATS = {"csv": "text/csv", "jsonl": "application/jsonl"}
_UPLOAD = re.compile(r"^upload/[0-9a-f]{20}-\d+/(?=.)")


@dataclass(frozen=True)
class Export:
    rows: QuerySet
    # Each column's name, and the field that fills it.
    columns: dict[str, str]

    def lines(self, format: str) -> Iterator[str]:
        stored = chain.from_iterable(in_batches(self.rows, *self.columns.values()))
        # The id is always first. An upload's ends in the one that its own file gave it.
        rows = ((_UPLOAD.sub("", str(id)), *rest) for id, *rest in stored)
        if format == "jsonl":
            named = (dict(zip(self.columns, row, strict=True)) for row in rows)
            return (json.dumps(row, cls=DjangoJSONEncoder) + "\n" for row in named)
        return csv_lines(self.columns, rows)


def csv_lines(header: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    # Without the byte-order mark, Excel reads UTF-8 as a local code page.
    return chain(["\ufeff" + _csv_line(header)], map(_csv_line, rows))


def labels(community: Community) -> Export:
    about = {name: name for name in ("source", "chance", "weight", "trains_only")}
    about |= {"chance": "drawn_chance", "side": "split", "rule": "decision__rule__key"}
    return Export(
        with_drawn_chance(standing_labels(community)),
        _text("revision") | {"label": "value", "by": "by__username", "at": "created_at"} | about,
    )


def history(community: Community) -> Export:
    about = {"verdict": "verdict", "rule": "rule__title", "by": "by__username", "at": "created_at"}
    return Export(
        # With its verdicts this is a training set too, so it has no text that may not train.
        community.decisions.annotate(
            text=Case(
                When(
                    revision__origin__in=MAY_TRAIN,
                    then=Coalesce("removed_for__text", "revision__text"),
                ),
                default=Value(""),
                output_field=TextField(),
            )
        ),
        _text("revision")
        | {"text": "text"}
        | about
        | {"with_wave": "with_wave", "undone_at": "undone_at"},
    )


def answers(job: LabellingJob) -> Export:
    about = {"label": "value", "by": "by__username", "at": "at", "outcome": "item__value"}
    return Export(given_answers(job), _text("item__revision") | about)


def admin_log(community: Community) -> Export:
    about = {name: name for name in ("area", "action", "before", "after")}
    return Export(community.admin_log.all(), {"id": "id", "at": "created_at", "by": "who"} | about)


EXPORTS = {"labels": labels, "history": history, "admin-log": admin_log}


def _text(revision: str) -> dict[str, str]:
    return {"id": f"{revision}__comment__external_id", "text": f"{revision}__text"}


def _csv_line(row: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, row))
    return line.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False) if value else ""
    if isinstance(value, str):
        return for_spreadsheet(value)
    return int(value) if isinstance(value, bool) else value
