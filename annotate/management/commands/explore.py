import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.core.management import CommandError
from django.template.loader import render_to_string

from annotate.explore.atlas import atlas
from annotate.explore.clusters import build_cluster, build_member
from ml.explore.findings import DEFAULT, METHODS, CannotExplore
from ml.explore.summary import explore
from ml.serving.files import base_model
from moderation.management.files import FileCommand, text_of
from moderation.models import Member


class Command(FileCommand):
    help = "Find the kinds of comment in a file, and write them as one self-contained page."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--out", type=Path, required=True, metavar="REPORT.html")
        parser.add_argument("--method", choices=METHODS, default=DEFAULT)
        parser.add_argument("--clusters", type=int, choices=range(2, 501), metavar="2..500")

    def handle(self, out: Path, method: str, clusters: int | None, **options: Any) -> None:
        if out.suffix.lower() not in (".html", ".htm") or not out.parent.is_dir():
            raise CommandError("--out must end in .html, in a folder that exists.")
        # Chat repeats itself, and one copy of each text is enough to keep.
        texts = [sys.intern(text) for text in self.read(options, text_of) if text.strip()]
        try:
            with self.progress_bar() as on_progress:
                found = explore(
                    base_model(), texts, method, clusters=clusters, on_progress=on_progress
                )
        except CannotExplore as error:
            raise CommandError(error) from None

        points = {point.row: point for point in found.points}
        shown = [
            (build_member(cluster, row, points.get(row), cluster_id=number), texts[row])
            for number, cluster in enumerate(found.clusters)
            for row in {
                *cluster.typical,
                *cluster.borderline,
                *points.keys() & cluster.members.tolist(),
            }
        ]
        context = {
            "name": options["file"].name,
            "count": len(texts),
            "method": method,
            "entries": atlas(
                (
                    build_cluster(cluster, pk=number)
                    for number, cluster in enumerate(found.clusters)
                ),
                shown,
            ),
            "member": Member(),
            "styles": [
                Path(str(finders.find(name))).read_text() for name in ("base.css", "explore.css")
            ],
        }
        out.write_text(render_to_string("explore/report.html", context), "utf-8", "replace")
        self.stdout.write(
            f"Wrote {len(found.clusters)} clusters of {len(texts):,} comments to {out}."
        )
