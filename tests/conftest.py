"""A fixed cast: one forum, its admin Ada, its moderators Ana and Ben, and its platform."""

import os
import shutil

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright
from rest_framework.test import APIClient

from ml.serving.files import base_model
from moderation.accounts.members import add_member
from moderation.communities.create import create_community
from moderation.models import ApiKey
from tests.endpoint import Endpoint
from tests.helpers import Forum, signed_in
from tests.servers.synapse import synapse as real_synapse
from tests.servers.wordpress import wordpress as real_wordpress

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_itemcollected(item):
    if {"wordpress", "synapse"} & set(item.fixturenames) and item.path.parent.name != "site":
        item.add_marker(pytest.mark.slow)
        item.add_marker(pytest.mark.xdist_group("servers"))
    if {"browser", "site", "breakable_site", "tiny_encoder"} & set(
        item.fixturenames
    ) or item.path.parent.name == "site":
        item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def model():
    base_model().bert.prepare()
    return base_model()


@pytest.fixture(scope="session")
def tiny_encoder(model, tmp_path_factory):
    """The base encoder's first layer alone, as an operator's folder."""
    from transformers import AutoModel, AutoTokenizer

    source, folder = model.bert.encoder.fetch(), tmp_path_factory.mktemp("encoder")
    AutoModel.from_pretrained(source, num_hidden_layers=1).save_pretrained(folder)
    AutoTokenizer.from_pretrained(source).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def community(db):
    return create_community("forum", "The forum")


@pytest.fixture
def forum(community):
    return Forum(community)


@pytest.fixture
def elsewhere(db):
    return Forum(create_community("elsewhere"))


@pytest.fixture
def ada(community):
    return add_member(community, "ada", "admin")


@pytest.fixture
def ana(community):
    return add_member(community, "ana")


@pytest.fixture
def ben(community):
    return add_member(community, "ben")


@pytest.fixture
def platform(community):
    key = ApiKey.issue(community=community, name="test")
    return APIClient(headers={"Authorization": f"Bearer {key}"})


@pytest.fixture
def as_ada(ada):
    return signed_in(ada)


@pytest.fixture
def as_ana(ana):
    return signed_in(ana)


@pytest.fixture
def as_ben(ben):
    return signed_in(ben)


@pytest.fixture
def endpoint():
    with Endpoint() as endpoint:
        yield endpoint


@pytest.fixture(scope="session")
def wordpress():
    with real_wordpress() as server:
        yield server


@pytest.fixture(scope="session")
def synapse():
    with real_synapse() as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    # Playwright runs an event loop in this thread, which Django takes for asynchronous code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright:
        # Without one on the path, Playwright looks for the one that it installs.
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A tab that fails its test on any script error or breach of the content security policy."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert faults == []
