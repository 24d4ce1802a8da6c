import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone

from annotate.authors.ranking import rank_authors
from annotate.authors.ties import follow_comments
from annotate.explore.runs import ask_to_explore, explore_waiting
from annotate.labelling.answers import answer
from annotate.labelling.jobs import label_a_sample
from annotate.models import Cluster, TrainingRun
from annotate.training.runs import train_here
from moderation.accounts.members import add_member
from moderation.appeals.file import file_appeal
from moderation.authors.marks import note_author
from moderation.authors.sanctions import sanction
from moderation.connectors.connections import connect
from moderation.intake.incoming import Details
from moderation.models import ApiKey
from moderation.policy.rules import add_rule
from moderation.privacy.evidence.preserve import mark_as_evidence
from moderation.reports.reasons import edit_reason
from moderation.reports.signed_links import report_link
from moderation.review.escalate import escalate
from moderation.teams.teams import add_team
from moderation.web.private_links import private_link
from tests.helpers import MARKUP, RUDE, automate, deliver, keep, remove, spoiler_labels, teach

SETTINGS = [
    "",
    "rules/",
    "reasons/",
    "automations/",
    "automations/new/?from=strikes",
    "support/",
    "reporting/",
    "spot-checks/",
    "alerts/",
    "members/",
    "teams/",
    "evidence/",
    "admin-log/",
    "platform/",
    "privacy/",
    "connections/",
    "connections/new/discord/",
    "connections/new/matrix/",
    "connections/new/wordpress/",
]


@pytest.fixture
def paths(forum, community, settings, live_server, ada, ben, endpoint):
    """Every page, with markup wherever a user can put text."""
    forum.set(name=MARKUP, public_form=True)
    member, rule = add_member(community, MARKUP), add_rule(community, MARKUP, MARKUP)
    automation = automate(community, "review", MARKUP[:80], words=[MARKUP])
    edit_reason(community.reasons.get(slug="abuse"), title=MARKUP)
    ApiKey.issue(community=community, name=MARKUP)
    community.saved_queues.create(name=MARKUP[:40], query="reason=spam")
    TrainingRun.objects.create(community=community, state="failed", message=MARKUP)
    about = {"author": MARKUP, "thread": MARKUP, "url": f"https://forum.test/{MARKUP}"}
    decided = forum.post(MARKUP, id=MARKUP, **about)
    hook = connect(community, "webhook", f"http://{endpoint.host}/{MARKUP}")
    removal = remove(member, decided, rule=rule)
    appealed = forum.post(f"Other {MARKUP}", **about)
    report, _ = forum.report(appealed)
    keep(member, appealed)
    file_appeal(community, report, MARKUP)
    profile = {"name": MARKUP, "bio": MARKUP, "categories": {MARKUP: MARKUP}}
    forum.post(f"#tag {MARKUP}", details=Details(profile, mentions=[f"{MARKUP}2"]), **about)
    note_author(member, decided.author, MARKUP)
    file_appeal(community, ban := sanction(member, decided.author, "ban", MARKUP), MARKUP)
    follow_comments()
    rank_authors()
    deliver()
    forum.post_many([f"{RUDE} {MARKUP}", f"Not {RUDE} {MARKUP}"], **about)
    comment = forum.edit(forum.post("Hello", parent=MARKUP, **about), f"{RUDE} {MARKUP}")
    for number in range(5):
        forum.report(comment, reporter=f"{MARKUP}{number}", note=MARKUP)
    team = add_team(community, MARKUP[:40], [member.pk])
    escalate(member, comment.case_id, comment.version, MARKUP, team.pk)
    files = [{"url": f"https://cdn.test/{MARKUP}", "name": MARKUP, "type": "image/png"}]
    pictured, sealed = (
        forum.reported(MARKUP, details=Details(attachments=files), metadata={"a": MARKUP}, **about)
        for _ in range(2)
    )
    evidence = mark_as_evidence(ada, sealed.pk, sealed.version, MARKUP, timezone.now())
    job = label_a_sample(community, 9, name=MARKUP, guidelines=MARKUP, people=2)
    for person, value in [(member, True), (ben, False)]:
        answer(person, job.items.order_by("pk").first(), value)
    teach(community, spoiler_labels(150) | {f"{RUDE} {MARKUP} {n}": False for n in "abcdef"})
    train_here(community, "default")
    ask_to_explore(community, "meaning")
    explore_waiting()
    return [
        *["explore/", f"explore/{Cluster.objects.first().pk}/"],
        *["labelling/", "labelling/new/", f"labelling/{job.pk}/", f"labelling/{job.pk}/label/"],
        f"labelling/{job.pk}/edit/",
        *[f"settings/automations/{automation.pk}/", f"settings/rules/{rule.key}/teach/"],
        *["labelling/spot-checks/", "model/0/", "model/1/", "model/thresholds/", "model/doubted/"],
        *["", "?reason=spam", f"comments/{decided.pk}/", "history/", "overview/", "model/"],
        *["comments/", "comments/?everything=on&reason=abuse", f"comments/?q={MARKUP}"],
        *[f"comments/{one.pk}/" for one in (pictured, sealed)],
        *[f"settings/evidence/{evidence.pk}/", f"settings/evidence/comments/{pictured.pk}/"],
        *[f"settings/teams/{team.pk}/", f"settings/members/{member.pk}/remove/", "/reset/"],
        *[f"/account/{name}/" for name in ("password/new", "email", "two-factor", "confirm")],
        *["wellness/", "report/", "/account/", "/communities/", "/sign-in/"],
        *["/nowhere/", report_link(community, MARKUP).removeprefix(settings.SITE_URL)],
        *[f"settings/connections/{hook.pk}/", "model/recipes/", "transparency/"],
        *[f"comments/{appealed.pk}/", "authors/", f"authors/{decided.author_id}/"],
        private_link("sanction-statement", ban.pk).removeprefix(settings.SITE_URL),
        private_link("statement", removal.pk).removeprefix(settings.SITE_URL),
        private_link("receipt", report.pk).removeprefix(settings.SITE_URL),
        *(f"settings/{name}" for name in SETTINGS),
    ]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
def test_every_page_is_accessible_fits_its_screen_and_keeps_text_as_text(
    visit, page, paths, scheme, width
):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    faults = []

    for path in paths:
        visit(path)
        faults += [
            (path, fault["id"], fault["nodes"][0]["html"])
            for fault in Axe().run(page).response["violations"]
            if fault["impact"] in ("serious", "critical")
        ]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((path, "too wide"))
        if page.locator("img[src=x], script:not([src], [type])").count():
            faults.append((path, "markup"))

    assert faults == []


def test_the_policy_allows_no_inline_script(client, db):
    policy = client.get("/sign-in/").headers["Content-Security-Policy"]

    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_a_picture_loads_only_when_it_is_asked_for(visit, page, forum, endpoint):
    forum.reported("", details=Details(attachments=[{"url": f"{endpoint.url}/cat.png"}]))
    visit()
    page.wait_for_load_state("networkidle")
    assert endpoint.calls == []

    with page.expect_response("**/cat.png"):
        page.get_by_text("Show the picture").click()

    assert [(call.path, "Referer" in call.headers) for call in endpoint.calls] == [
        ("/cat.png", False)
    ]
