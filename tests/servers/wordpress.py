"""Debian's WordPress, on a scratch MariaDB. It calls nothing and sends no mail."""

import getpass
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import requests

from tests.running import free_port
from tests.servers import installed, listens, running

CONFIG = """<?php
define('DB_NAME', 'test'); define('DB_USER', 'root'); define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:{socket}'); define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '{url}'); define('WP_SITEURL', '{url}');
define('WP_ENVIRONMENT_TYPE', 'local'); define('DISABLE_WP_CRON', true);
define('WP_HTTP_BLOCK_EXTERNAL', true); define('AUTOMATIC_UPDATER_DISABLED', true);
if (file_exists(__DIR__ . '/no-trash')) define('EMPTY_TRASH_DAYS', 0);
$table_prefix = 'wp_';
if (!defined('ABSPATH')) define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
"""
QUIET = """<?php
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_http_request', fn() => new WP_Error('offline'));
add_filter('comment_flood_filter', '__return_false', 99);
add_filter('duplicate_comment_id', '__return_false');
"""
INSTALL = """
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Blog', 'admin', 'admin@blog.test', false, '', 'password');
update_option('comment_previously_approved', 0);
$editor = wp_insert_user(['user_login' => 'flagdesk', 'user_pass' => 'pw', 'role' => 'editor']);
$made = WP_Application_Passwords::create_new_application_password($editor, ['name' => 'Flagdesk']);
echo WP_Application_Passwords::chunk_password($made[0]);
"""


class WordPress:
    def __init__(self, folder):
        self.root, self.port = folder / "site", free_port()
        self.host, self._serving = f"127.0.0.1:{self.port}", ExitStack()
        self.url = f"http://{self.host}"

    def start(self):
        command = ["php", "-d", "opcache.enable_cli=1", "-S", self.host, "-t", self.root]
        self._serving.enter_context(running(command, lambda: listens(self.port)))

    def stop(self):
        self._serving.close()

    def php(self, code, before=""):
        """Run code inside WordPress, as its own pages would, and return what it prints."""
        line = ["php", "-r", f"{before} require 'wp-load.php'; {code}"]
        return subprocess.check_output(line, cwd=self.root, text=True)

    def write(self, text, name="Tom", **more):
        """Comment as a visitor does, and return the comment's id."""
        form = {"comment_post_ID": 1, "comment": text, "author": name, "email": "tom@blog.test"}
        answer = requests.post(
            f"{self.url}/wp-comments-post.php",
            form | more,
            headers={"User-Agent": "Visitor"},
            allow_redirects=False,
        )
        return int(answer.headers["Location"].rpartition("#comment-")[2])

    def read(self, id):
        query = {"rest_route": f"/wp/v2/comments/{id}", "context": "edit"}
        return requests.get(self.url, query, auth=("flagdesk", self.password)).json()

    def is_public(self, id):
        return requests.get(self.url, {"rest_route": f"/wp/v2/comments/{id}"}).ok

    def clear(self):
        self.php("$wpdb->query('DELETE FROM wp_comments');")


@contextmanager
def wordpress():
    source = installed("/usr/share/wordpress")
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as scratch:
        site, socket = WordPress(Path(scratch)), Path(scratch, "socket")
        subprocess.run(["cp", "--recursive", "--dereference", source, site.root], check=False)
        (site.root / "wp-config.php").write_text(CONFIG.format(socket=socket, url=site.url))
        (plugins := site.root / "wp-content" / "mu-plugins").mkdir(exist_ok=True)
        (plugins / "quiet.php").write_text(QUIET)
        options = ["--no-defaults", f"--datadir={scratch}/data", f"--user={getpass.getuser()}"]
        subprocess.run(["mariadb-install-db", *options], check=True, capture_output=True)
        options += [f"--socket={socket}", "--skip-networking", "--skip-grant-tables"]
        with running(["/usr/sbin/mariadbd", *options], socket.exists):
            site.password = site.php(INSTALL, before="define('WP_INSTALLING', true);")
            site.start()
            try:
                yield site
            finally:
                site.stop()
