from django.apps import AppConfig


class ModerationConfig(AppConfig):
    name = "moderation"

    def ready(self) -> None:
        # Makes the project's app the one that tasks are sent through.
        import config.celery  # noqa: F401
