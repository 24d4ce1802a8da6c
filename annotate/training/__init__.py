"""Training runs, their schedule, and the pages for versions and thresholds."""
