"""Pages for running a job and for labelling its items."""
