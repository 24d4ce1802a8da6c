"""Webhooks, by the Standard Webhooks specification."""

import base64
import json
import secrets
import uuid
from datetime import datetime

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from moderation.api.describe import event_answer
from moderation.connectors.http import HttpConnector, Rejected, retry_after
from moderation.delivery.connector import Gone, Unreachable
from moderation.models import Event


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class Webhook(HttpConnector):
    def task_for(self, event: Event) -> str | None:
        return f"Send {_type(event)}" if event.status or event.sanction else None

    def carry_out(self, event: Event) -> None:
        data = {"community": self.connection.community.slug, **event_answer(event)}
        # With its time, so that it differs from any event of a site that was restored or rebuilt.
        id = f"msg_{event.community_id}_{event.number}_{event.created_at:%Y%m%d%H%M%S%f}"
        self._send(id, _type(event), event.created_at, data)

    def send_test(self) -> None:
        data = {"community": self.connection.community.slug}
        self._send(f"msg_{uuid.uuid4().hex}", "test", timezone.now(), data)

    def _send(self, id: str, type: str, happened: datetime, data: object) -> None:
        connection, now = self.connection, timezone.now()
        body = json.dumps(
            {"type": type, "timestamp": happened, "data": data}, cls=DjangoJSONEncoder
        )
        keys = [connection.secret]
        if connection.old_secret_until and connection.old_secret_until > now:
            keys.append(connection.old_secret)
        headers = {
            "content-type": "application/json",
            "webhook-id": id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(Signer(key).sign(id, now, body) for key in keys),
        }
        answer = self.request("POST", connection.address, 1024, data=body, headers=headers)
        if answer.status == 410:
            raise Gone("It answered 410 Gone, so it was paused.")
        if answer.status == 429 or answer.status >= 500:
            raise Unreachable(f"It answered {answer.status}.", retry_after(answer))
        if answer.status >= 300:
            raise Rejected(answer.status)


def _type(event: Event) -> str:
    if not event.comment:
        return f"author.{event.kind}"
    return f"{'account' if event.comment.is_account else 'comment'}.{event.status}"
