"""A community's policy as a TOML file: write it, check it whole, and put it in force."""

import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import tomlkit
from django import forms

from moderation.communities.settings import change_settings
from moderation.models import Automation, Community, Rule
from moderation.policy import actions
from moderation.policy.automation_forms import Names, WhenForm
from moderation.policy.automations import retire_automation, save_automation
from moderation.policy.conditions import CONDITIONS
from moderation.policy.forms import RuleForm, check_order
from moderation.policy.rules import add_rule, change_rule, retire_rule, rules_named
from moderation.record.admin_log import Area
from moderation.record.errors import Refused
from moderation.record.locks import writing

_THRESHOLDS = {name: f"{name}_threshold" for name in ("review", "hold", "remove")}
_THRESHOLDS |= {"removal_cap": "removal_cap"}
_RULE = ("key", "title", "text", "breaks", "fine", "opens_cases", "threshold")
_AUTOMATION = ("name", "when", "then", "trial")


@dataclass(frozen=True)
class PolicyFile:
    """A part that the file leaves out is None."""

    thresholds: dict[str, Any] | None
    rules: list[dict[str, Any]] | None
    automations: list[Automation] | None


class _ThresholdsForm(forms.ModelForm):
    class Meta:
        model = Community
        fields = list(_THRESHOLDS.values())

    def clean(self) -> None:
        check_order(self)


class _RuleForm(RuleForm):
    class Meta(RuleForm.Meta):
        fields = list(_RULE)


def write_policy(community: Community) -> str:
    values = {name: getattr(community, field) for name, field in _THRESHOLDS.items()}
    document = tomlkit.document()
    document["thresholds"] = {name: value for name, value in values.items() if value is not None}
    document["rule"] = list(community.rules.filter(retired=False).values(*_RULE))
    automations = []
    for one in community.automations.filter(retired=False):
        when = tomlkit.inline_table()
        when.update({name: one.when[name] for name in CONDITIONS if name in one.when})
        automations.append(
            {"name": one.name, "when": when, "then": one.then, "trial": one.is_trial}
        )
    document["automation"] = automations
    return tomlkit.dumps(document)


def read_policy(text: str, community: Community) -> PolicyFile:
    """Check the file against the community. Raise Refused, naming every bad line."""
    try:
        given = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Refused(f"This is not TOML: {error}.") from None
    reader = _Reader(text)
    reader.check_names(given, ("thresholds", "rule", "automation"), "", 0)
    thresholds = (
        reader.thresholds(given["thresholds"], community) if "thresholds" in given else None
    )
    rules = list(reader.rules(given["rule"])) if "rule" in given else None
    standing = community.rules.filter(retired=False).values("key", "title")
    titles = {rule["key"]: rule["title"] for rule in (standing if rules is None else rules)}
    automations, names = None, replace(Names.of(community), rules=titles)
    if "automation" in given:
        automations = list(reader.automations(given["automation"], names))
    else:
        for kept in community.automations.filter(retired=False):
            if lost := rules_named(kept) - titles.keys():
                reader.refuse(
                    "rule", 0, "", f"the automation “{kept.name}” needs the rule {min(lost)}."
                )
    if reader.problems:
        lines = (f"line {line}: {problem}" for line, problem in sorted(reader.problems))
        raise Refused("\n".join(["Nothing was changed.", *lines]))
    return PolicyFile(thresholds, rules, automations)


def put_in_force(community: Community, file: PolicyFile) -> None:
    """Make each part that the file has the community's own, in one transaction."""
    with writing(community.pk):
        rules = {rule.key: rule for rule in community.rules.filter(retired=False)}
        automations = {one.name: one for one in community.automations.filter(retired=False)}
        wanted = (
            automations if file.automations is None else {one.name: one for one in file.automations}
        )
        changed = {
            name
            for name in automations.keys() | wanted
            if _said(automations.get(name)) != _said(wanted.get(name))
        }
        for name in changed & automations.keys():
            retire_automation(community, automations[name].pk, by=None)
        if file.rules is not None:
            for key in rules.keys() - {rule["key"] for rule in file.rules}:
                retire_rule(community, rules[key].pk)
            for rule in file.rules:
                if rule["key"] in rules:
                    change_rule(rules[rule["key"]], **rule)
                else:
                    add_rule(community, **rule)
        for name in sorted(changed & wanted.keys()):
            save_automation(community, wanted[name], None, by=None)
        change_settings(community, None, Area.POLICY, **(file.thresholds or {}))


def _said(automation: Automation | None) -> object:
    return automation and (automation.when, automation.then, automation.is_trial)


class _Reader:
    """Checks a file's tables with the pages' forms, and collects what is wrong by line."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.problems: list[tuple[int, str]] = []

    def thresholds(self, table: Any, community: Community) -> dict[str, Any]:
        if not self.check_names(table, _THRESHOLDS, "thresholds", 0):
            return {}
        # A hold or a removal that is left out is off.
        data = {name: getattr(community, name) for name in ("review_threshold", "removal_cap")}
        form = _ThresholdsForm(data | {_THRESHOLDS[name]: value for name, value in table.items()})
        self._collect(form, "thresholds", 0)
        return form.cleaned_data

    def rules(self, tables: Any) -> Iterator[dict[str, Any]]:
        for index, table in self._each(tables, "rule", _RULE, unique="key"):
            form = _RuleForm({"threshold": Rule().threshold} | table)
            self._collect(form, "rule", index)
            # Even a bad one, so that the automations which name it are not blamed too.
            yield {"key": str(table.get("key")), "title": ""} | form.cleaned_data

    def automations(self, tables: Any, names: Names) -> Iterator[Automation]:
        for index, table in self._each(tables, "automation", _AUTOMATION, unique="name"):
            if not self.check_names(when := table.get("when", {}), CONDITIONS, "automation", index):
                continue
            form = WhenForm(names, table | when)
            if is_valid := self._collect(form, "automation", index):
                for name in when.keys() - form.when.keys():
                    self.refuse("automation", index, name, "This is empty.")
            try:
                then = actions.checked(table.get("then", []), names.rules, names.teams)
            except forms.ValidationError as error:
                self.refuse("automation", index, "then", error.messages[0])
            else:
                yield from [form.automation(then)] if is_valid else []

    def check_names(self, table: Any, known: Collection[str], part: str, index: int) -> bool:
        if not isinstance(table, dict):
            self.refuse(part, index, "", "A table is needed here.")
            return False
        for name in table.keys() - known:
            near = ", ".join(get_close_matches(name, known) or known)
            self.refuse(part, index, name, f"No such name. Use: {near}.")
        # Django's checkbox would take any text for true.
        for name in table.keys() & {"trial", "opens_cases"}:
            if not isinstance(table[name], bool):
                self.refuse(part, index, name, "Give true or false.")
        return table.keys() <= set(known)

    def refuse(self, part: str, index: int, name: str, problem: str) -> None:
        """Note the problem at the name's line in that table, as tomllib keeps no places."""
        starts = [
            found.start() for found in re.finditer(rf"(?m)^[ \t]*\[\[?\s*{part}\s*\]", self._text)
        ]
        start = starts[index] if index < len(starts) else 0
        end = starts[index + 1] if index + 1 < len(starts) else len(self._text)
        named = re.compile(rf"(?m)^[^#\n]*?(?<![\w-]){re.escape(name)}\"?\s*[=\].]")
        found = named.search(self._text, start, end) if name else None
        line = self._text.count("\n", 0, found.start() if found else start) + 1
        self.problems.append((line, f"{name}: {problem}" if name else problem))

    def _each(
        self, tables: Any, part: str, known: Collection[str], unique: str
    ) -> Iterator[tuple[int, Any]]:
        if not isinstance(tables, list):
            self.refuse(part, 0, "", f"Write [[{part}]], with two brackets.")
            return
        seen = set()
        for index, table in enumerate(tables):
            if self.check_names(table, known, part, index):
                if (name := str(table.get(unique)).strip()) in seen and unique in table:
                    self.refuse(part, index, unique, f"Another {part} has this.")
                seen.add(name)
                yield index, table

    def _collect(self, form: forms.BaseForm, part: str, index: int) -> bool:
        for field, errors in form.errors.items():
            name = "" if field == "__all__" else field.removesuffix("_threshold")
            self.refuse(part, index, name, str(errors[0]))
        return form.is_valid()
