from django.apps import AppConfig


class AnnotateConfig(AppConfig):
    name = "annotate"

    def ready(self) -> None:
        from annotate.actions.erasure import forget
        from moderation.signals import erasing

        erasing.connect(forget)
