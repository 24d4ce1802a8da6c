"""Kombu's filesystem broker, made safe for a reader and a writer that run at once."""

import time
import uuid
from functools import cached_property
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    # Only remote control fans out, and its routing table is written in place too.
    supports_fanout = False

    @cached_property
    def data_folder_in(self) -> str:
        folder = Path(self.transport_options["folder"])
        folder.mkdir(exist_ok=True)
        return str(folder)

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # Kombu writes in place, and a worker that reads half a file dies.
        draft = Path(self.data_folder_in, f"{time.time_ns()}_{uuid.uuid4()}.draft")
        try:
            draft.write_text(dumps(payload))
            draft.rename(draft.with_suffix(f".{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)


class Transport(filesystem.Transport):
    Channel = Channel
