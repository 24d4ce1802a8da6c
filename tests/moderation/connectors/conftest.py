import pytest

from moderation.connectors.connections import connect


@pytest.fixture
def webhook(community, endpoint, settings):
    settings.PRIVATE_HOSTS = [endpoint.host]
    return connect(community, "webhook", endpoint.url)
