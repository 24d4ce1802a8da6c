"""The forms that check an automation, from a page or from a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, cast

from django import forms

from moderation.models import Automation, Community
from moderation.policy import actions, fields
from moderation.policy.conditions import CONDITIONS


@dataclass(frozen=True)
class Names:
    """What an automation may refer to."""

    # Titles, by key.
    rules: Mapping[str, str]
    teams: Sequence[str]
    reasons: Sequence[str]

    @classmethod
    def of(cls, community: Community) -> Self:
        return cls(
            dict(community.rules.filter(retired=False).values_list("key", "title")),
            list(community.teams.filter(retired=False).values_list("name", flat=True)),
            list(community.reasons.values_list("slug", flat=True)),
        )


class WhenForm(forms.Form):
    """An automation's name and conditions, from a page or from a file."""

    name = forms.CharField(max_length=80, help_text="Moderators and authors read this.")
    trial = forms.BooleanField(
        label="Run it as a trial: count its hits, and do nothing", required=False
    )

    def __init__(self, names: Names, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, condition in CONDITIONS.items():
            field = self.fields[name] = condition.field(label=condition.says, required=False)
            if isinstance(field, fields.RuleChances):
                field.offer(names.rules.items())
            if isinstance(field, fields.Reasons):
                field.slugs = names.reasons

    @property
    def when(self) -> dict[str, Any]:
        given = {name: self.cleaned_data.get(name) for name in CONDITIONS}
        return {name: value for name, value in given.items() if value not in (None, "", [])}

    def clean(self) -> None:
        if not self.when and not self.errors.keys() & CONDITIONS.keys():
            raise forms.ValidationError("Say when it should act.")

    def automation(self, then: list[str]) -> Automation:
        sent = self.cleaned_data
        return Automation(name=sent["name"], when=self.when, then=then, is_trial=sent["trial"])


class AutomationForm(WhenForm):
    action = forms.ChoiceField(required=False)
    urgent = forms.BooleanField(label=actions.SAID[actions.URGENT], required=False)
    route = forms.ChoiceField(required=False)
    sanction = forms.ChoiceField(
        choices=[
            ("", "do nothing to its author"),
            (actions.WARN, actions.SAID[actions.WARN]),
            (actions.MUTE, f"{actions.SAID[actions.MUTE]} for"),
        ],
        required=False,
    )
    length = fields.Period(required=False, initial="1h")

    def __init__(self, names: Names, data: Any, start: Automation | None) -> None:
        super().__init__(
            names, data, initial=_initial(start) if start else {"action": actions.REVIEW}
        )
        self.names, rule_titles = names, names.rules
        routes = [f"{actions.ROUTE}:{team}" for team in names.teams]
        cast(forms.ChoiceField, self.fields["route"]).choices = [
            ("", "leave its cases to anyone"),
            *((one, actions.sentence([one], {})) for one in routes),
        ]
        plain = (actions.REVIEW, actions.HOLD, actions.REMOVE)
        every = [*plain, *(f"{actions.REMOVE}:{key}" for key in rule_titles), actions.LEAVE_ALONE]
        choices = [(one, actions.sentence([one], rule_titles)) for one in every]
        cast(forms.ChoiceField, self.fields["action"]).choices = [
            *choices,
            ("", "treat it as usual"),
        ]

    @property
    def conditions(self) -> list[tuple[forms.BoundField, bool]]:
        """Each condition's field, and whether it is in use."""
        used = {*self._added(), *self.when} if self.is_bound else self.initial
        return [(self[name], name in used or bool(self[name].errors)) for name in CONDITIONS]

    def _added(self) -> list[str]:
        return [name for name in CONDITIONS if f"uses_{name}" in self.data]

    def clean(self) -> None:
        # Dropping an empty one would make the automation wider than it reads.
        for name in self._added():
            if name not in self.when and name not in self.errors:
                self.add_error(name, "Fill this in, or drop it.")
        sent = self.cleaned_data
        mute = f"{actions.MUTE}:{sent.get('length') or ''}"
        then = [
            sent.get("action"),
            sent.get("urgent") and actions.URGENT,
            sent.get("route"),
            mute if sent.get("sanction") == actions.MUTE else sent.get("sanction"),
        ]
        super().clean()
        self.then = actions.checked(list(filter(None, then)), self.names.rules, self.names.teams)


def _initial(automation: Automation) -> dict[str, Any]:
    then = actions.parsed(automation.then)
    others = (actions.URGENT, actions.ROUTE, actions.WARN, actions.MUTE)
    return {
        **automation.when,
        "name": automation.name,
        "trial": automation.is_trial,
        "action": next((one for one in automation.then if not one.startswith(others)), ""),
        "urgent": actions.URGENT in then,
        "route": f"{actions.ROUTE}:{then.get(actions.ROUTE)}",
        "sanction": next((name for name in others[2:] if name in then), ""),
        "length": then.get(actions.MUTE, "1h"),
    }
