"""Mail, webhooks and Redis over TLS, with a private CA."""

import ssl
import subprocess

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.endpoint import Endpoint
from tests.running import FLAGDESK, Site, free_port
from tests.servers import installed, listens, running

ALERT = """
from moderation.alerts.send import send_alert
to = Community(pk=1, slug="forum", {})
print(send_alert(to, "Hello."), to.alert_error)
"""


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    made, folder = trustme.CA(), tmp_path_factory.mktemp("tls")
    made.file, made.server = folder / "ca.pem", folder / "server.pem"
    made.cert_pem.write_to_path(made.file)
    made.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(made.server)
    made.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    made.context.load_cert_chain(made.server)
    return made


def without_and_with_the_ca(site, authority, code):
    site.run("add_community", "forum")
    line = [*FLAGDESK, "shell", "--verbosity", "0", "--command", code]
    for trust in ({}, {"SSL_CERT_FILE": str(authority.file)}):
        yield subprocess.run(line, env=site.environment | trust, capture_output=True, text=True)


def test_mail_goes_through_a_real_server_that_wants_tls_and_a_password(tmp_path, authority):
    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):
            self.append(envelope)
            return "250 OK"

    server = Controller(
        inbox := Inbox(),
        hostname="127.0.0.1",
        port=(port := free_port()),
        tls_context=authority.context,
        require_starttls=True,
        auth_required=True,
        authenticator=lambda *given: AuthResult(success=given[-1].password == b"p@ss"),
    )
    site = Site(tmp_path, EMAIL_URL=f"smtp+tls://me:p%40ss@localhost:{port}")
    server.start()
    try:
        refused, sent = without_and_with_the_ca(
            site, authority, ALERT.format('alert_email="a@b.test"')
        )
    finally:
        server.stop()
    assert ("not trusted" in refused.stdout, sent.stdout.strip()) == (True, "True")
    assert [(mail.rcpt_tos, b"Hello." in mail.content) for mail in inbox] == [(["a@b.test"], True)]


def test_a_private_ca_can_be_trusted_for_a_webhook(tmp_path, authority):
    endpoint = Endpoint()
    endpoint.socket = authority.context.wrap_socket(endpoint.socket, server_side=True)
    host = f"localhost:{endpoint.server_port}"
    with endpoint:
        code = ALERT.format(f'alert_webhook="https://{host}/"')
        site = Site(tmp_path, FLAGDESK_PRIVATE_HOSTS=host)
        refused, sent = without_and_with_the_ca(site, authority, code)
    assert ("not trusted" in refused.stdout, sent.stdout.strip()) == (True, "True")


def test_rediss_checks_the_certificate(tmp_path, authority):
    port, pem = free_port(), authority.server
    command = [installed("/usr/bin/redis-server"), "--bind", "127.0.0.1", "--port", 0, "--save", ""]
    command += ["--tls-port", port, "--tls-auth-clients", "no"]
    command += ["--tls-cert-file", pem, "--tls-key-file", pem]
    code = "from config.celery import app; app.connection().ensure_connection(max_retries=0)"
    with running(command, lambda: listens(port), cwd=tmp_path):
        site = Site(tmp_path, redis_url=f"rediss://localhost:{port}/0")
        refused, connected = without_and_with_the_ca(site, authority, code)
    assert ("certificate verify failed" in refused.stderr, connected.returncode) == (True, 0)
