"""The earlier comments of a revision's author and thread, as they stood when it was posted."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import batched

from django.db.models import Q, QuerySet
from django.db.models.functions import Left

from ml.authors.record import BY_AUTHOR, IN_THREAD, REVIEW_SECONDS, Post, describe
from ml.authors.traits import READ
from ml.scores import Context
from moderation.models import Comment, Community, Label, Revision
from moderation.models.origin import MAY_PROFILE, MAY_TRAIN

_BATCH_SIZE = 5000


def with_records(
    community: Community, revisions: Sequence[Revision], contexts: dict[int, Context]
) -> dict[int, Context]:
    """Add authors' and threads' records to the contexts. Load `comment` with the revisions."""
    revisions = [revision for revision in revisions if revision.origin in MAY_PROFILE]
    ids = {r.pk: _earlier(community, r.comment) for r in revisions}
    posts = _posts({id for own, thread in ids.values() for id in own + thread})

    def described(revision: Revision) -> Context:
        comment, facts = revision.comment, (revision.facts or {}).get("features", {})
        post = Post("", comment.created_at.timestamp(), comment.author_id, facts=facts)
        own, thread = ([posts[id] for id in some if id in posts] for some in ids[revision.pk])
        return describe(post, own, thread, contexts[revision.pk])

    return contexts | {revision.pk: described(revision) for revision in revisions}


def known_at(source: str, labelled_at: datetime, posted_at: datetime) -> float:
    """Return when a label became known: for an import, an estimate."""
    is_imported = source == Label.Source.IMPORT
    return posted_at.timestamp() + REVIEW_SECONDS if is_imported else labelled_at.timestamp()


def _earlier(community: Community, comment: Comment) -> tuple[list[int], list[int]]:
    at = comment.created_at
    before = community.comments.filter(
        Q(created_at__lt=at) | Q(pk__lt=comment.pk), created_at__lte=at
    )

    def last(comments: QuerySet[Comment], count: int) -> list[int]:
        return list(comments.order_by("-created_at", "-pk").values_list("pk", flat=True)[:count])[
            ::-1
        ]

    return (
        last(before.filter(author=comment.author_id), BY_AUTHOR) if comment.author_id else [],
        last(before.filter(thread=comment.thread), IN_THREAD) if comment.thread else [],
    )


def _posts(comment_ids: set[int]) -> dict[int, Post]:
    """Return each comment with its first text and first label, which were what was known then."""
    posts = {}
    for ids in batched(sorted(comment_ids), _BATCH_SIZE, strict=False):
        firsts = Revision.objects.filter(
            comment__in=ids,
            number=1,
            origin__in=MAY_TRAIN,
            state=Revision.State.STORED,
        )
        labels = Label.objects.filter(
            revision__in=firsts, withdrawn_at=None, trains_only=False
        ).order_by("-pk")
        verdicts = {label.revision_id: label for label in labels}
        fields = ("pk", "comment", Left("text", READ), "comment__created_at", "comment__author")
        for id, comment_id, text, at, author in firsts.values_list(*fields):
            post = Post(text, at.timestamp(), author)
            if label := verdicts.get(id):
                post = replace(
                    post,
                    judged_at=known_at(label.source, label.created_at, at),
                    removed=label.value,
                )
            posts[comment_id] = post
    return posts
