"""Find which regular expressions a text matches, in time that is linear in its length."""

from collections.abc import Iterable

import re2


class Patterns:
    """Raises ValueError for a pattern that RE2 does not take. Case does not matter."""

    def __init__(self, patterns: Iterable[str]) -> None:
        options = re2.Options()
        options.case_sensitive, options.log_errors, options.max_mem = False, False, 2**27
        self._patterns, self._set = list(patterns), re2.Set.SearchSet(options)
        try:
            for pattern in self._patterns:
                self._set.Add(pattern)
            self._set.Compile()
        except re2.error as error:
            raise ValueError(str(error)) from None

    def found_in(self, text: str) -> set[str]:
        found = self._set.Match(text) if self._patterns else None
        return {self._patterns[index] for index in found or ()}
