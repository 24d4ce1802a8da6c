"""What connectors share in carrying out a sanction."""

from moderation.models import Event, Sanction
from moderation.web.private_links import private_link


def sanction_task(event: Event, id_prefix: str) -> str | None:
    """Name what to do about a sanction, if its author wrote on the platform with these ids."""
    assert event.sanction
    kind, author, lifted = (
        event.sanction.kind,
        event.sanction.author,
        event.kind == Event.Kind.LIFTED,
    )
    if kind not in (Sanction.LASTING if lifted else (*Sanction.LASTING, Sanction.Kind.WARN)):
        return None
    if author.erased or not author.comments.filter(external_id__startswith=id_prefix).exists():
        return None
    return f"Lift the author's {kind}" if lifted else f"{kind.capitalize()} the author"


def warning(sanction: Sanction) -> str:
    link = private_link("sanction-statement", sanction.pk)
    return f"The moderators have given you a warning. The reason, and how to appeal: {link}"
