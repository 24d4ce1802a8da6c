import json
import re

import openai
import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError

from moderation.models import ApiKey, Comment
from tests.helpers import AT_RISK, FINE, RUDE, SPANISH, THREAT, later, taught

ANALYZE = "/v1alpha1/comments:analyze"


@pytest.fixture
def key(community):
    return ApiKey.issue(community=community, name="test", scoring_only=True)


@pytest.fixture
def perspective(live_server, settings):
    settings.SITE_URL = live_server.url
    url = f"{live_server.url}/$discovery/rest?version=v1alpha1"
    return lambda key: discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=key,
        discoveryServiceUrl=url,
        static_discovery=False,
    ).comments()


@pytest.fixture
def moderations(live_server):
    options = {"max_retries": 0, "_strict_response_validation": True}
    return lambda key: (
        openai.OpenAI(base_url=f"{live_server.url}/v1", api_key=key, **options).moderations
    )


def asking(text, *attributes, **more):
    requested = {name: {} for name in attributes or ["TOXICITY"]}
    return {"comment": {"text": text}, "requestedAttributes": requested, **more}


def test_googles_client_analyses_and_nothing_is_stored(perspective, key):
    body = asking(f"Good morning 😀. {THREAT}", "TOXICITY", "THREAT", spanAnnotations=True)

    answer = perspective(key).analyze(body=body | {"clientToken": "t"}).execute()

    threat = answer["attributeScores"]["THREAT"]
    assert threat["summaryScore"]["value"] > 0.5
    assert [(s["begin"], s["end"], s["score"]["value"] > 0.5) for s in threat["spanScores"]] == [
        (0, 17, False),
        (17, 17 + len(THREAT), True),
    ]
    assert (answer["languages"], answer["clientToken"]) == (["en"], "t")
    assert not Comment.objects.exists()


def test_a_suggested_score_is_an_annotation_and_needs_a_full_key(perspective, key, community):
    body = {
        "comment": {"text": FINE},
        "attributeScores": {"TOXICITY": {"summaryScore": {"value": 1}}},
    }

    with pytest.raises(HttpError, match="403"):
        perspective(key).suggestscore(body=body).execute()
    for _ in range(2):
        perspective(ApiKey.issue(community=community)).suggestscore(body=body).execute()

    assert (taught(community), community.labels.get().source) == ({FINE: True}, "annotation")
    assert not community.cases.exists()


@pytest.mark.parametrize("text", [RUDE, SPANISH, "gg wp", "nul \0 and half \ud83d"])
def test_corals_request_is_scored_whatever_its_sites_language(client, key, text):
    body = asking(text, doNotStore=True, languages=["de"])

    answer = client.post(f"{ANALYZE}?key={key}", json.dumps(body), "application/json").json()

    assert (answer["attributeScores"]["TOXICITY"]["summaryScore"]["value"] > 0.8) == (text == RUDE)
    assert answer["languages"] == ["en" if text == SPANISH else "de"]


@pytest.mark.parametrize("content_type", ["", "text/plain", "application/x-www-form-urlencoded"])
def test_snake_case_is_read_under_any_content_type(client, key, content_type):
    requested = {"TOXICITY": {}, "THREAT": {"score_threshold": 0.9}}
    body = json.dumps({"comment": {"text": RUDE}, "requested_attributes": requested})

    answer = client.generic("POST", f"{ANALYZE}?key={key}&alt=json", body, content_type)

    assert list(answer.json()["attributeScores"]) == ["TOXICITY"]


@pytest.mark.parametrize(
    ("body", "type", "message"),
    [
        (asking(""), "COMMENT_EMPTY", "Comment must be non-empty."),
        (asking("é" * 10241), "COMMENT_TOO_LONG", "Value (20482) exceeded limit (20480)."),
        ({"comment": {"text": "a"}}, "NO_REQUESTED_ATTRIBUTES", "Missing requested_attributes"),
        (asking("a", "FLIRTATION"), "INVALID_REQUEST", "Unknown requested attribute: FLIRTATION"),
        (asking(SPANISH), "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE", "request languages: es"),
        (asking(7), "INVALID_REQUEST", "Invalid value at 'text'"),
        ([], "INVALID_REQUEST", "Expected an object."),
    ],
)
def test_errors_have_googles_shape(client, key, body, type, message):
    error = client.post(f"{ANALYZE}?key={key}", body, "application/json").json()["error"]

    assert (error["code"], error["details"][0]["errorType"]) == (400, type)
    assert error["message"].endswith(message)


@pytest.mark.parametrize(("query", "status"), [("", 403), ("?key=wrong", 400)])
def test_analysing_needs_a_key(client, db, query, status):
    assert client.post(ANALYZE + query, asking("a"), "application/json").status_code == status


def test_the_openai_sdk_accepts_the_answer_in_strict_mode(moderations, key):
    results = moderations(key).create(input=[FINE, THREAT, SPANISH], model="any").results

    assert [(r.flagged, r.categories.violence) for r in results[:2]] == [(False,) * 2, (True,) * 2]
    assert [r.category_applied_input_types.hate for r in results] == [["text"], ["text"], []]
    assert results[0].category_applied_input_types.illicit == []


def test_self_harm_is_flagged_and_is_no_harassment(moderations, key):
    (result,) = moderations(key).create(input=AT_RISK).results

    assert (result.flagged, result.categories.self_harm, result.categories.harassment) == (
        True,
        True,
        False,
    )


def test_toxicity_stays_about_abuse(client, key):
    scam = "Congratulations! Claim your free gift card now at gift-cards4u.xyz"
    asked = {"comment": {"text": scam}, "requestedAttributes": {"TOXICITY": {}, "SPAM": {}}}

    scores = client.post(f"{ANALYZE}?key={key}", asked, "application/json").json()[
        "attributeScores"
    ]

    assert (
        scores["TOXICITY"]["summaryScore"]["value"] < 0.5 < scores["SPAM"]["summaryScore"]["value"]
    )


def test_parts_get_one_result_and_an_image_is_refused(moderations, key):
    parts = [{"type": "text", "text": FINE}, {"type": "text", "text": RUDE}]

    assert [result.flagged for result in moderations(key).create(input=parts).results] == [True]
    with pytest.raises(openai.BadRequestError, match="Images are not checked"):
        moderations(key).create(
            input=[*parts, {"type": "image_url", "image_url": {"url": "data:,"}}]
        )
    with pytest.raises(openai.AuthenticationError):
        moderations("wrong").create(input=FINE)


def test_a_key_over_its_limit_is_told_when_to_come_back(client, key, platform, settings):
    settings.REQUESTS_A_MINUTE = 2

    answers = [
        client.post(f"{ANALYZE}?key={key}", asking("a"), "application/json") for _ in range(5)
    ]

    refused = next(answer for answer in answers if answer.status_code == 429)
    assert 0 < int(refused.headers["Retry-After"]) <= 60
    assert refused.json()["error"]["details"][0]["reason"] == "RATE_LIMIT_EXCEEDED"
    assert platform.get("/api/v1/events").status_code == 200


def test_a_rotated_key_works_for_a_day_beside_the_new_one(as_ada, client, key, community):
    page = as_ada.post(f"/c/forum/settings/platform/{community.keys.get().pk}/rotate/", follow=True)

    def work():
        keys = [key, re.search(r"fdk_\w+", page.text)[0]]
        return [
            client.post(f"{ANALYZE}?key={k}", asking("a"), "application/json").status_code
            for k in keys
        ]

    assert work() == [200, 200]
    with later(hours=25):
        assert work() == [400, 200]
    assert all(community.keys.values_list("scoring_only", flat=True))


def test_corals_one_key_scores_and_suggests_and_does_no_more(perspective, community, client):
    key = ApiKey.issue(community=community, scoring_only=True, suggests=True)
    body = {
        "comment": {"text": FINE},
        "attributeScores": {"TOXICITY": {"summaryScore": {"value": 1}}},
    }
    perspective(key).analyze(body=asking(FINE)).execute()
    perspective(key).suggestscore(body=body).execute()
    assert taught(community) == {FINE: True}
    assert (
        client.get("/api/v1/events", headers={"Authorization": f"Bearer {key}"}).status_code == 403
    )


def test_a_language_that_the_model_cannot_read_is_not_echoed_as_checked(perspective, key):
    answer = perspective(key).analyze(body=asking(SPANISH, languages=["es"])).execute()
    assert (answer["languages"], answer["detectedLanguages"]) == (["en"], ["es"])
