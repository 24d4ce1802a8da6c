"""A small made-up forum, to try Flagdesk on. Every person and comment in it is fiction."""
