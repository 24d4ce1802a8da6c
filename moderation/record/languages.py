"""The names of the languages that the scorer tells apart."""

from django.conf.locale import LANG_INFO

LANGUAGES = {code: str(about["name"]) for code, about in LANG_INFO.items() if code.isalpha()}
LANGUAGES |= {"gu": "Gujarati", "ku": "Kurdish", "tl": "Tagalog", "zh": "Chinese"}


def language_name(code: str) -> str:
    return LANGUAGES.get(code, code)
