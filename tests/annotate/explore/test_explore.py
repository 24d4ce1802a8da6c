import io
import re

import pytest
from django.core.management import CommandError, call_command

from annotate.explore.labels import label_cluster, texts_of
from annotate.explore.runs import ask_to_explore, explore_waiting
from annotate.models import Cluster, Exploration
from annotate.training.splits import assign_splits
from ml.explore.findings import METHODS
from ml.explore.summary import explore
from moderation.models import Event, Label
from moderation.privacy.erase import erase_author
from tests.helpers import MARKUP, chatter, fresh, remove, taught

PAGE = "/c/forum/explore/"
INSULTS = [f"you stupid idiot, {word}" for word in sorted(set(" ".join(chatter(30)).split()))]
SPOILERS = [f"the butler poisoned the duke in episode {number}" for number in range(40)]
GAME = [
    f"go {act} {whom}"
    for act in ("kill", "push", "gank")
    for whom in ("him mid", "top", "the tower")
]
TEXTS = [*sorted([*chatter(150), *INSULTS, *GAME], key=lambda text: text[::-1]), *SPOILERS]


def holding(text):
    return Cluster.objects.get(members__revision__text=text)


def label(member, cluster, value, exceptions=0):
    shown = [id for id, _ in texts_of(cluster)[:12]]
    return label_cluster(member, cluster, value, set(shown), set(shown[exceptions:]))


@pytest.fixture
def explored(forum, community, as_ada, monkeypatch):
    monkeypatch.setattr("ml.explore.by_meaning.CLUSTERS", 4)
    forum.post_many(TEXTS[:-40])
    forum.post_many(SPOILERS, author="spoiler")
    as_ada.post(PAGE, {"method": "meaning"})
    explore_waiting()


@pytest.mark.parametrize("method", METHODS)
def test_each_method_puts_abuse_on_top_of_game_talk(model, method):
    found = explore(model, TEXTS, method, clusters=6)

    top = [TEXTS[row] for row in found.clusters[0].members]
    assert sum(text in INSULTS for text in top) >= 0.9 * len(top)
    assert "idiot" in found.clusters[0].name
    assert found.clusters[-1].is_catch_all
    assert all(0 <= point.x <= 1 for point in found.points)


@pytest.mark.parametrize("method", METHODS)
def test_abuse_is_never_the_catch_all_however_common(model, method):
    texts = [*INSULTS, *chatter(10)]

    found = explore(model, texts, method, clusters=2)

    assert {texts[row] for row in found.clusters[0].members} == set(INSULTS)


def test_a_new_kind_that_the_model_does_not_know_stands_out(explored, as_ada):
    spoilers = holding(SPOILERS[0])

    assert (
        spoilers.is_rising,
        spoilers.is_catch_all,
        bool({"butler", "duke", "episode", "poisoned"} & set(re.findall(r"\w+", spoilers.name))),
    ) == (
        True,
        False,
        True,
    )
    assert "Rising" in as_ada.get(PAGE).text


def test_decisions_count_in_the_rank(explored, community, ana):
    before = holding(SPOILERS[0]).rank
    for comment in community.comments.filter(author__isnull=False)[:10]:
        remove(ana, comment)

    ask_to_explore(community, "meaning")
    explore_waiting()

    assert before < 0.3 < 0.6 < holding(SPOILERS[0]).rank
    assert Exploration.objects.count() == 1


def test_a_labelled_cluster_gives_weak_labels_that_are_withdrawn_as_one(
    explored, community, ada, as_ada
):
    cluster, events = holding(SPOILERS[0]), Event.objects.count()

    verdict = label(ada, cluster, True, exceptions=1)

    weak = Label.objects.filter(source="cluster")
    assert weak.count() == cluster.size - 12 > 0
    assert set(weak.values_list("value", "trains_only", "weight")) == {(True, True, 0.3)}
    assert list(taught(community).values()).count(False) == 1
    assert Event.objects.count() == events

    as_ada.post(f"{PAGE}verdicts/{verdict.pk}/withdraw/")
    assert (taught(community), fresh(cluster).verdict) == ({}, None)


def test_weak_labels_train_but_never_gate(explored, community, ada):
    for cluster in Cluster.objects.all():
        label(ada, cluster, cluster in (holding(SPOILERS[0]), holding(INSULTS[0])))

    assign_splits(community)

    assert "training" in (
        sides := set(Label.objects.filter(source="cluster").values_list("split", flat=True))
    )
    assert "gate" not in sides


def test_a_labelled_cluster_keeps_its_name_through_another_exploration(
    explored, community, ada, as_ada
):
    cluster = Cluster.objects.filter(is_catch_all=False).exclude(name="").first()
    label(ada, cluster, True)

    ask_to_explore(community, "meaning")
    explore_waiting()

    assert [verdict.name for verdict in as_ada.get(PAGE).context["verdicts"]] == [cluster.name]


def test_a_mixed_cluster_is_split_instead(explored, ada):
    mixed = holding(chatter(1)[0])
    others = set(Cluster.objects.exclude(pk=mixed.pk))

    label(ada, mixed, False, exceptions=5)
    explore_waiting()

    parts = set(Cluster.objects.all()) - others
    assert (len(parts), sum(part.size for part in parts)) == (3, mixed.size)
    assert set(Label.objects.values_list("source", flat=True)) == {"annotation"}


def test_an_erasure_takes_a_persons_words_out_of_the_clusters(explored, community, as_ada):
    erase_author(community, "spoiler")

    assert "pills" not in as_ada.get(PAGE).text + str(Cluster.objects.values_list("name"))


def test_too_few_comments_get_a_plain_message(forum, as_ada):
    forum.post_many(chatter(3))
    as_ada.post(PAGE, {"method": "meaning"})

    explore_waiting()

    assert "at least 20 different comments" in as_ada.get(PAGE).text


def test_the_report_of_a_chat_log_is_one_page_that_keeps_text_as_text(tmp_path, page):
    texts = [*TEXTS, f"you stupid idiot {MARKUP}".replace('"', "")]
    lines = [f'7,{n - 20},{n % 10},"{text}"' for n, text in enumerate(texts)]
    (tmp_path / "chat.csv").write_text("\n".join(["match,time,slot,text", *lines]))
    asked = []
    page.on("request", asked.append)

    call_command(
        "explore", tmp_path / "chat.csv", out=tmp_path / "report.html", stderr=io.StringIO()
    )

    page.goto((tmp_path / "report.html").as_uri())
    page.locator(".map .high circle").last.dispatch_event("click")
    assert page.locator(".cluster:target").count() == len(asked) == 1
    assert page.locator("img, script").count() == 0
    with pytest.raises(CommandError, match="must end in"):
        call_command("explore", tmp_path / "chat.csv", out=tmp_path / "chat.csv")
