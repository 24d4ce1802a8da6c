import pytest

from moderation.web.outbound import is_allowed


@pytest.mark.parametrize(
    ("listed", "url", "allowed"),
    [
        ("forum:443", "https://forum/", True),
        ("forum", "https://FORUM:443/", True),
        ("forum:443", "http://forum/", False),
        ("forum:80", "http://forum:8080/", False),
        ("forum:80", "http://forum:80@other/", False),
        ("forum:80", "http://forum:port/", False),
    ],
)
def test_a_private_host_is_matched_by_name_and_port(settings, listed, url, allowed):
    settings.PRIVATE_HOSTS = [listed]
    assert is_allowed(url) == allowed
