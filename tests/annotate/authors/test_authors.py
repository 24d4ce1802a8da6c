import io
import random
from datetime import timedelta

import networkx as nx
import pytest
from django.utils import timezone

from annotate.authors.ranking import rank_authors
from annotate.authors.ties import follow_comments
from annotate.models import Standing, Tie
from annotate.training.runs import train_here
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.labels.importing import import_labels
from moderation.models import Origin
from moderation.privacy.erase import erase_author
from moderation.scoring.context import contexts
from tests.helpers import FINE, MARKUP, RUDE, chatter, keep, later, remove, score_all

AUTHORS = "/c/forum/authors/"


def page_of(community, name):
    return f"{AUTHORS}{community.authors.get(external_id=name).pk}/"


def context_of(comment):
    return contexts(comment.community, [comment.current_id], records=True)[comment.current_id]


@pytest.fixture
def network(platform):
    link = "https://shop.test/deal"
    comments = [
        {"id": "1", "author": "ann", "text": f"Look: {link}"},
        {"id": "2", "author": "bob", "text": FINE, "parent": "1", "mentions": ["cat", "bob"]},
        {"id": "3", "author": "cat", "text": FINE, "quote": "2", "repost": "1"},
        {"id": "4", "author": MARKUP + "\x01", "text": f"{link}."},
    ]
    platform.post("/api/v1/comments?wait=true", comments)
    follow_comments()
    rank_authors()


def test_an_author_may_be_an_object_and_what_is_left_out_stays_unknown(platform, community, as_ana):
    author = {
        "id": "tom",
        "bio": "I ride",
        "followers": 0,
        "created": "2020-01-01T00:00:00Z",
        "categories": {"avatar": "photo"},
    }
    sent = {"id": "1", "text": FINE, "author": author, "votes": 2, "client": "web"}

    platform.post("/api/v1/comments", sent)
    platform.post("/api/v1/comments", sent | {"votes": 70, "author": {"id": "tom", "followers": 5}})

    known = context_of(community.comments.get(is_account=False))
    assert (known.numbers["followers"], known.votes, "following" in known.numbers) == (0, 2, False)
    assert known.categories == {"client": "web", "category avatar": "photo"}
    page = as_ana.get(page_of(community, "tom")).text
    assert all(said in page for said in ("I ride", "followers: <bdi>5", ">70</strong>", "Joined"))


@pytest.mark.parametrize(
    ("more", "field"),
    [
        ({"author": {"name": "x"}}, "author.id"),
        ({"author": {"id": "a", "posts": -1}}, "author.posts"),
        ({"votes": 2**40}, "votes"),
    ],
)
def test_a_bad_detail_is_named(platform, more, field):
    answer = platform.post("/api/v1/comments", {"id": "1", "text": FINE, **more})

    assert answer.json()["errors"][0]["field"] == field


def test_the_network_has_every_kind_of_tie_and_loads_as_graphml(network, as_ada):
    content = b"".join(as_ada.get(f"{AUTHORS}network.graphml").streaming_content)

    graph = nx.read_graphml(io.BytesIO(content))

    names = nx.get_node_attributes(graph, "name")
    assert sorted(
        (names[a], about["label"], names[b]) for a, b, about in graph.edges(data=True)
    ) == [
        (f"{MARKUP} ", "link", "ann"),
        ("bob", "mention", "cat"),
        ("bob", "reply", "ann"),
        ("cat", "quote", "bob"),
        ("cat", "repost", "ann"),
    ]
    assert {names[n]: d for n, d in graph.nodes(data="degree")}["ann"] == 1


def test_an_erased_person_leaves_the_network(network, community):
    erase_author(community, "ann")
    with later(hours=1):
        rank_authors()

    assert (Tie.objects.count(), Standing.objects.count()) == (2, 3)


def test_repeat_offenders_come_first_and_their_neighbours_get_no_case(forum, ana, as_ana):
    victim = forum.post(FINE, id="v", author="vera")
    for text in chatter(4):
        remove(ana, forum.post(text, author="tom", parent="v"))
    follow_comments()
    rank_authors()

    page = as_ana.get(AUTHORS).text

    assert page.index("tom") < page.index("Repeat offender") < page.index("vera")
    assert (
        page.count("Repeat offender")
        == victim.author.standing.features["offending neighbours"]
        == 1
    )
    assert not forum.post(f"{FINE} Again.", author="vera").open_case


def test_discords_users_are_not_profiled(community, as_ana):
    sent = [
        Incoming("1", RUDE, author="7"),
        Incoming("2", RUDE, author="8", parent="1"),
        Incoming("3", RUDE, author="8"),
    ]
    last = receive(community, sent, Origin.DISCORD)[-1]
    score_all()

    follow_comments()
    rank_authors()

    assert (Tie.objects.count(), Standing.objects.count(), context_of(last).numbers) == (0, 0, {})
    assert "there is no profile" in as_ana.get(page_of(community, "8")).text


def test_a_pile_on_is_shown_once_and_a_popular_post_is_none(forum, community, as_ana):
    for id in ("victim", "popular"):
        forum.post(FINE, id=id, author=id)
    for number in range(6):
        forum.post(RUDE, author=f"a{number}", parent="victim")
        forum.post(FINE, author=f"a{number}", parent="popular")
        follow_comments()

    assert [(notice.author.name, notice.count) for notice in community.notices.all()] == [
        ("victim", 6)
    ]
    assert "Pile-on:</strong> 6 authors" in as_ana.get("/c/forum/").text
    assert "aimed at them" in as_ana.get(page_of(community, "victim")).text


def test_neither_a_comments_own_label_nor_later_events_reach_its_features(forum, ana):
    about = {"author": "tom", "thread": "t"}
    first, second = forum.post(RUDE, **about), forum.post(FINE, **about)
    remove(ana, first)
    comment = forum.post("Third", **about)
    before = context_of(comment)

    remove(ana, comment)
    remove(ana, second)
    forum.edit(second, RUDE)
    forum.post(RUDE, **about)

    assert context_of(comment) == before
    assert (before.numbers["comments"], before.numbers["removed"]) == (2, 1)


def test_the_default_recipe_reads_the_record_when_that_helps_but_removes_by_text_alone(
    forum, community
):
    rng, start = random.Random(0), timezone.now() - timedelta(days=30)
    authors = [rng.randrange(12) for _ in range(400)]
    rows = [
        (
            Incoming(text, text, author=f"a{author}", created_at=start + timedelta(hours=hour)),
            author == 0,
        )
        for hour, (text, author) in enumerate(zip(chatter(400), authors, strict=True))
    ]
    import_labels(community, rows)

    run = train_here(community, "default")
    forum.set(remove_threshold=0.7)

    assert (run.state, run.version.manifest["stages"][-1]["name"]) == ("promoted", "context")
    offender, regular = (forum.post(chatter(1, seed=9)[0], author=name) for name in ("a0", "a9"))
    assert regular.score.value < 0.5 < 0.7 < offender.score.value
    assert (offender.status, bool(offender.open_case)) == ("visible", True)


def test_a_watched_author_always_gets_a_case_and_a_trusted_one_seldom(forum, community, as_ana):
    forum.set(review_threshold=0.01)
    mild = "That is a rather silly idea."
    assert forum.post(mild, author="tom").open_case

    as_ana.post(f"{page_of(community, 'tom')}mark/", {"mark": "trusted"})
    assert [bool(forum.post(text, author="tom").open_case) for text in (mild, RUDE)] == [
        False,
        True,
    ]

    forum.set(review_threshold=0.5)
    as_ana.post(f"{page_of(community, 'tom')}mark/", {"mark": "watched"})
    assert forum.post(FINE, author="tom").open_case.cause == "watched"


def test_an_authors_page_opens_with_the_strikes_that_stand(forum, ana, ben, as_ana):
    first, second = (forum.post(f"{RUDE} {n}", author="al") for n in ("one", "two"))
    remove(ana, first), remove(ana, second), keep(ben, second)

    page = as_ana.get(f"/c/forum/authors/{first.author_id}/").text

    assert page.index('1</strong> <span class="help">strike in') < page.index("Recent comments")
    assert page.index("Recent comments") < page.index("Sentiment")
