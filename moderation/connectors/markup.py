"""Turn a platform's HTML into text."""

from html.parser import HTMLParser

_BLOCKS = {"blockquote", "br", "div", "li", "p", "pre", "tr"}


def plain_text(html: str) -> str:
    """Return what a reader would see, with where each link leads."""
    parser = _Text()
    parser.feed(html)
    parser.close()
    text = "".join(parser.parts).strip()
    return " ".join(
        [text, *(link for link in dict.fromkeys(parser.links) if link not in text)]
    ).strip()


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.links: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.parts.append("\n" if tag in _BLOCKS else "")
        if link := dict(attrs).get("href"):
            self.links.append(link)

    def handle_data(self, data: str) -> None:
        self.parts.append(data)
