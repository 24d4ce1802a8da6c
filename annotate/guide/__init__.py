"""What a newcomer sees above the desk: a new community's checklist, or the demo's tour."""
