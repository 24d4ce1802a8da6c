"""torch and transformers are an extra, which only some ways of training need."""

from importlib.util import find_spec

NEEDS_THE_EXTRA = "This needs torch. The operator installs it with: pip install '.[neural]'"


def has_the_extra() -> bool:
    return all(map(find_spec, ("onnxscript", "torch", "transformers")))
