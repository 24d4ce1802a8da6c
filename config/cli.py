"""The `flagdesk` command."""

import os
import sys

from django.core.management import execute_from_command_line

USAGE = """\
usage: flagdesk COMMAND [options]

  serve           run the site and its workers
  add_community   create a community and print its API key
  add_member      add a moderator or admin, and print their sign-in link and token
  reset_two_factor
                  turn off two-factor sign-in for someone who has lost their app
  ingest          load comments from a file
  score           print a score for each row of a file
  evaluate        measure a model on a labelled file
  train           retrain a community's model from its labels, or train on a file
  policy          export, import or try a community's thresholds, rules and automations
  explore         find the kinds of comment in a file
  backup          write the whole site to one file
  restore         load a backup into a new site
  discord         run the Discord bots
  export          print a community's labels, history or admin log

`flagdesk COMMAND --help` explains one. `flagdesk help` lists Django's commands too."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE)
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    execute_from_command_line(["flagdesk", *sys.argv[1:]])
