from django.apps import AppConfig


class AnnotateConfig(AppConfig):
    name = "annotate"

    def ready(self) -> None:
        from annotate.erasure import forget
        from moderation.privacy.signals import erasing

        erasing.connect(forget)
