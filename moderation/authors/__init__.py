"""What moderators do about an author: marks, notes and sanctions."""
