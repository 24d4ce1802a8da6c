import gc
import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()


def _warm_up() -> None:
    """Load the model now, as Coral would give up on a first call that waited for it."""
    from django.urls import resolve

    from ml.serving.files import base_model

    resolve("/healthz")
    base_model().score(["hello, and welcome to the forum"])


_warm_up()
# What is loaded by now stays, so the collector need not walk through it in a request.
gc.freeze()
