"""Members, signing in, passwords, two-factor codes and personal tokens."""
