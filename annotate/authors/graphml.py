"""A community's network as GraphML, which Gephi and Neo4j load."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from django.db.models import Count, F

from ml.authors.graph import CENTRALITIES
from moderation.models import Community

_NUMBERS = ("comments", "removed", *CENTRALITIES)
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_KEYS = [
    *[("node", "name", "string"), ("node", "risk", "double")],
    *(("node", name, "double") for name in _NUMBERS),
    *[("edge", "label", "string"), ("edge", "weight", "double")],
]


def graphml(community: Community) -> Iterator[str]:
    """Yield the document in pieces, as an XML library would hold a million edges in memory."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, name, type in _KEYS:
        yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{type}"/>\n'
    yield '<graph edgedefault="directed">\n'
    nodes = community.standings.values_list("author", "author__external_id", "risk", "features")
    written = set()
    for id, name, risk, features in nodes.iterator():
        written.add(id)
        about = {"name": name, "risk": risk} | {key: features[key] for key in _NUMBERS}
        yield f'<node id="n{id}">{_data(about)}</node>\n'
    ties = community.ties.exclude(source=F("target")).values_list("source", "target", "kind")
    for source, target, kind, count in ties.annotate(Count("pk")).iterator():
        if {source, target} <= written:
            about = {"label": kind, "weight": count}
            yield f'<edge source="n{source}" target="n{target}">{_data(about)}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _data(values: dict[str, object]) -> str:
    return "".join(
        f'<data key="{key}">{escape(_NOT_XML.sub(" ", str(value)))}</data>'
        for key, value in values.items()
    )
