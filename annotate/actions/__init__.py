"""Every write. Views, commands and tasks call these."""
