import pytest

from moderation.connectors.connections import connect
from tests.moderation.connectors import platforms
from tests.moderation.connectors.fake_discourse import Discourse


@pytest.fixture
def webhook(community, endpoint, settings):
    settings.PRIVATE_HOSTS = [endpoint.host]
    return connect(community, "webhook", endpoint.url)


@pytest.fixture
def blog(wordpress, settings):
    """WordPress with no comments, not yet connected."""
    settings.PRIVATE_HOSTS = [wordpress.host]
    wordpress.clear()
    return wordpress


@pytest.fixture
def homeserver(synapse, settings):
    settings.PRIVATE_HOSTS = [synapse.host]
    return synapse


@pytest.fixture
def discourse(settings):
    with Discourse() as fake:
        settings.PRIVATE_HOSTS = [fake.host]
        yield fake


def connected(platform):
    platform.work()
    return platform


@pytest.fixture
def on_wordpress(blog, as_ada):
    return connected(platforms.OnWordPress(blog, as_ada))


@pytest.fixture
def on_matrix(homeserver, as_ada):
    return connected(platforms.OnMatrix(homeserver, as_ada))


@pytest.fixture
def on_discourse(discourse, as_ada):
    return connected(platforms.OnDiscourse(discourse, as_ada))


@pytest.fixture
def on_a_discourse_first_post(discourse, as_ada):
    return connected(platforms.OnDiscourse(discourse, as_ada, "A new topic"))


@pytest.fixture
def on_discord(transactional_db, as_ada):
    with platforms.OnDiscord(as_ada) as platform:
        yield connected(platform)
