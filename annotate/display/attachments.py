"""Which attachments can be shown."""

import mimetypes
from collections.abc import Mapping


def is_a_picture(attachment: Mapping[str, str]) -> bool:
    """Whether it is on the web or a Matrix server, and is a picture or may be one."""
    url = attachment["url"]
    name = attachment.get("name") or url.partition("?")[0]
    kind = attachment.get("type") or mimetypes.guess_file_type(name)[0] or "image"
    return url.lower().startswith(("http://", "https://", "mxc://")) and kind.lower().startswith(
        "image"
    )
