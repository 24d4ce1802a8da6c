"""The queue: opening, ranking, claiming and closing cases."""
