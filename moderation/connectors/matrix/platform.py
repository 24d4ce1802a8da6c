"""How an admin sets up a Matrix connection."""

import re

from django import forms

from moderation.connectors.forms import Address, ConnectionForm, Secret
from moderation.connectors.matrix.connector import Matrix
from moderation.connectors.platform import Platform

_MOST_ROOMS = 50
_ROOM = re.compile(r"(#[^:]+:.+|!.+)")


class MatrixForm(ConnectionForm):
    address = Address("The homeserver's address", help_text="Such as https://matrix.example.org")
    secret = Secret("The bot's access token", help_text="Of an account that no person uses.")
    rooms = forms.CharField(
        widget=forms.Textarea({"rows": 3, "placeholder": "#general:example.org"}),
        max_length=255 * _MOST_ROOMS,
        help_text="One a line. Invite the bot to any that is private, and give it power level 50.",
    )

    def clean_rooms(self) -> str:
        rooms = dict.fromkeys(self.cleaned_data["rooms"].replace(",", " ").split())
        if len(rooms) > _MOST_ROOMS or not all(map(_ROOM.fullmatch, rooms)):
            raise forms.ValidationError(
                f"Give up to {_MOST_ROOMS}, each as #name:server or as its id, which begins with !."
            )
        return "\n".join(rooms)


MATRIX = Platform(
    "matrix",
    "Matrix",
    "Connect Matrix",
    MatrixForm,
    Matrix,
    note="A redaction is final, so a moderator's Remove waits 15 seconds for an undo. Matrix "
    "cannot hide a message for a while, and the bot cannot read an encrypted room.",
    panel="connectors/matrix.html",
)
