from argparse import ArgumentParser
from collections import Counter, defaultdict
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotate.training.runs import train_here
from ml.scores import VERDICTS
from ml.serving.files import BASES, ENGLISH, base_model, pack, write_folder
from ml.training import recipes
from ml.training.dataset import CannotTrain, Dataset, Sample
from ml.training.recipes.chain import PRESETS, read_configuration
from moderation.files.cells import parse_label
from moderation.files.contexts import Contexts
from moderation.files.tables import Row, column_name
from moderation.management.base import find_community
from moderation.management.files import FileCommand, text_of

_MAX_CLASSES = 50


class Command(FileCommand):
    help = (
        "Retrain a community's model from its labels; it goes live if it passes its checks. "
        "Or train on a file, and write the model to a folder."
    )
    file_argument = "--data"

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--community", metavar="SLUG")
        add("--recipe", choices=recipes.RECIPES, default=recipes.DEFAULT)
        add("--encoder", metavar="NAME", help="for the bert recipes: a hub model or a folder")
        add("--frozen", action="store_true", help="train the head alone")
        add("--passes", type=int, choices=range(1, 101), metavar="1..100")
        add("--tokens", type=int, choices=range(32, 513), metavar="32..512", help="in a window")
        add("--tiers", metavar="FILE", help=f"for tiered: TOML, or one of {', '.join(PRESETS)}")
        super().add_arguments(parser)
        add("--out", type=Path, metavar="DIR", help="where the model from --data goes")
        add("--base", choices=BASES, default=ENGLISH, help="gives its categories")
        self.add_label_arguments(parser, default="label")
        add("--class-column", type=column_name, metavar="C", help="learn these named classes")
        add("--flag", action="append", metavar="CLASS", help="a class that counts as abuse")

    def handle(self, community: str | None, recipe: str, **options: Any) -> None:
        if bool(community) == bool(options["data"]) or bool(community) == bool(options["out"]):
            raise CommandError("Give either --community, or --data and --out.")
        chosen = {f.name: options[f.name] for f in fields(recipes.Options) if options.get(f.name)}
        try:
            recipes.check_options(recipe, chosen)
            if "tiers" in chosen:
                chosen["tiers"] = read_configuration(chosen["tiers"])
            if community:
                self._retrain(community, recipe, chosen)
            else:
                self._train_on_file(recipe, chosen, options)
        except CannotTrain as error:
            raise CommandError(error) from None

    def _retrain(self, slug: str, recipe: str, chosen: dict[str, Any]) -> None:
        run = train_here(find_community(slug), recipe, self.progress, chosen)
        if run.state in (run.State.FAILED, run.State.CANCELLED):
            raise CommandError(run.message or "An admin cancelled the run.")
        if not run.version:
            self.stdout.write(f"No model was trained. {run.message}")
        else:
            outcome = "went live" if run.state == run.State.PROMOTED else "did not go live"
            self.stdout.write(f"{run.version.name} {outcome}. {run.message}")

    def _train_on_file(self, recipe: str, chosen: dict[str, Any], options: dict[str, Any]) -> None:
        out, data = (
            options["out"],
            self._dataset(options, Contexts(records=recipe == "social-bert")),
        )
        _check_folder(out)
        self.progress(f"Learning from {len(data.samples):,} rows; flags {', '.join(data.flagged)}.")
        with self.progress_bar() as on_progress:
            job = recipes.Job(
                base_model(options["base"]), data, recipes.Options(**chosen), on_progress
            )
            cascade = recipes.train(recipe, job).cascade
        write_folder(out, *pack(cascade, recipe=recipe, options=chosen, **data.about()))
        self.stdout.write(f"Wrote the model to {out}.")

    def _dataset(self, options: dict[str, Any], contexts: Contexts) -> Dataset:
        named = options["class_column"]
        removals: dict[str, list[bool]] = defaultdict(list)

        def parse(row: Row) -> Sample:
            remove = (
                None
                if options["flag"] and named
                else parse_label(row.get(label_column), options["remove_values"])
            )
            if named:
                label = "" if row.get(named) is None else str(row[named]).strip()
            else:
                label = "" if remove is None else VERDICTS[remove]
            if not label:
                raise ValueError(f"it has no {'class' if named else 'label'}")
            removals[label] += [] if remove is None else [remove]
            return Sample(text_of(row), label, contexts.of(row))

        label_column = options["label_column"]
        samples = list(self.read(options, parse, named or label_column))
        if not 2 <= len(removals) <= _MAX_CLASSES:
            raise CannotTrain(
                f"It takes 2 to {_MAX_CLASSES} classes; the file has {len(removals)}."
            )
        if not named:
            return Dataset(samples)
        removed = [name for name, given in removals.items() if sum(given) > len(given) / 2]
        rarest = Counter(sample.label for sample in samples).most_common()[-1][0]
        flagged = options["flag"] or removed or [rarest]
        if not set(flagged) < removals.keys():
            raise CannotTrain(f"Use --flag for some, not all, of: {', '.join(sorted(removals))}.")
        return Dataset(samples, tuple(sorted(removals)), tuple(sorted(set(flagged))))


def _check_folder(out: Path) -> None:
    """Make the output folder, or refuse it, before any time is spent on training."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CommandError(f"Cannot make {out}: {error.strerror}") from None
    if any(out.iterdir()) and not (out / "adapter.safetensors").exists():
        raise CommandError(f"{out} holds other files. Give an empty folder, or an earlier model's.")
