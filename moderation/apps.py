from django.apps import AppConfig


class ModerationConfig(AppConfig):
    name = "moderation"

    def ready(self) -> None:
        # Makes the project's app the one that tasks are sent through.
        import config.celery  # noqa: F401
        from moderation.policy.apply import after_decisions
        from moderation.review.signals import judged

        judged.connect(after_decisions)
