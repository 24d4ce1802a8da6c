"""A browser tab without scripts: it keeps the page that it loaded, however stale that gets."""

from bs4 import BeautifulSoup


class Tab:
    def __init__(self, client, url=None, response=None):
        self.client = client
        self.response = response or client.get(url, follow=True)
        request = self.response.request
        self.url = f"{request['PATH_INFO']}?{request['QUERY_STRING']}".rstrip("?")
        self.html = BeautifulSoup(self.response.text, "html.parser")
        self.text = " ".join(self.html.main.get_text(" ").split())

    def press(self, label, nth=0, **typed):
        """Submit the form of the button whose text starts with `label`. Return the next page."""
        buttons = self.html.select("button:not([data-opens])")
        button = [one for one in buttons if one.text.strip().startswith(label)][nth]
        form = button.find_parent("form")
        fields = {}
        for field in [*form.select("input, textarea, select"), button]:
            unticked = field.get("type") in ("checkbox", "radio") and not field.has_attr("checked")
            if field.get("name") and not unticked and not field.has_attr("disabled"):
                fields.setdefault(field["name"], []).append(_value(field))
        named = (button.get("hx-post"), button.get("formaction"), form.get("hx-post"))
        target = next(filter(None, [*named, form.get("action")]), self.url)
        answer = self.client.post(
            target, fields | typed, follow=True, headers={"Referer": self.url}
        )
        return Tab(self.client, response=answer)

    def rows(self, *texts):
        """Return the values that tick the list's rows with these texts."""
        rows = self.html.select(".list-row")
        return [row.input["value"] for row in rows if any(text in row.text for text in texts)]


def _value(field):
    if field.name == "textarea":
        return field.text.removeprefix("\n")
    if field.name == "select":
        return (field.select_one("[selected]") or field.option)["value"]
    return field.get("value", "on" if field.get("type") == "checkbox" else "")
