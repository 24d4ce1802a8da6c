"""The folder that holds a site's state."""

import os
import secrets
from pathlib import Path

from platformdirs import user_data_path

from ml.file_lock import file_lock


def open_data_folder(source: Path) -> Path:
    """Return FLAGDESK_DATA; else `data` in a checkout; else the user's data folder."""
    default = source / "data" if (source / "manage.py").exists() else user_data_path("flagdesk")
    folder = Path(os.environ.get("FLAGDESK_DATA") or default).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """Return the site's key, made on first use."""
    file = folder / "secret_key"
    with file_lock(folder / "secret_key.lock"):
        file.touch(mode=0o600)
        if not file.read_text():
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text()


def last_address(folder: Path) -> str:
    """Return where `serve` last listened, so that other commands print links that work."""
    file = folder / "address"
    return file.read_text() if file.exists() else "http://127.0.0.1:8000"
