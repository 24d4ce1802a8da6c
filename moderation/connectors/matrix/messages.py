"""What a Matrix message says. Its sender wrote all of its content, so nothing in it is trusted."""

import re
from typing import Any

from ml.text.duplicates import wording
from moderation.connectors.markup import plain_text
from moderation.connectors.reading import Json

_QUOTE = re.compile(r"\A(?:>.*\n)+\n?")
_HTML_QUOTE = re.compile(r"\A<mx-reply>(.*?)</mx-reply>", re.DOTALL)
_QUOTED_SENDER = re.compile(r"\A> (\* )?<[^>]+>|\A\s*In reply to\s+\S+|https://matrix\.to/\S+")


def part(within: Any, *names: str, kind: type = str) -> Any:
    """Return the value at that path if it is of that kind, or else an empty one."""
    for name in names:
        within = within.get(name) if isinstance(within, dict) else None
    return within if isinstance(within, kind) else kind()


def is_redacted(event: Json) -> bool:
    return "redacted_because" in event.get("unsigned", {})


def text_of(content: Json, parent: str = "") -> str:
    """Return all that any client would show of it, less a true quote of its parent."""
    body, html = part(content, "body"), part(content, "formatted_body")
    if (quote := _QUOTE.match(body)) and _is_from(quote[0], parent):
        body = body[quote.end() :]
    if (quote := _HTML_QUOTE.match(html)) and _is_from(plain_text(quote[1]), parent):
        html = html[quote.end() :]
    # A file's name is its body unless it has a caption.
    if part(content, "url") and part(content, "filename") in ("", body):
        body = ""
    texts = [body, plain_text(html)]
    if new := part(content, "m.new_content", kind=dict):
        shown = text_of({name: new[name] for name in new if name != "m.new_content"})
        texts = [shown, *(text.removeprefix("* ") for text in texts)]
    return _each_once(texts)


def attachments_of(content: Json) -> list[Json]:
    content = part(content, "m.new_content", kind=dict) or content
    url = part(content, "url") or part(content, "file", "url")
    name = part(content, "filename") or part(content, "body")
    kind = part(content, "info", "mimetype")[:100]
    return [{"url": url[:2000], "name": name[:255], "type": kind}] if url else []


def _is_from(quote: str, parent: str) -> bool:
    return set(wording(_QUOTED_SENDER.sub("", quote))) <= set(wording(parent))


def _each_once(texts: list[str]) -> str:
    """Join the texts, but for those that add no word."""
    kept: list[str] = []
    seen: set[str] = set()
    for text in filter(None, texts):
        if not (kept and set(wording(text)) <= seen):
            kept.append(text)
            seen.update(wording(text))
    return "\n".join(kept)
