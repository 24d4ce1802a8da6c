"""Community users' reports, their reasons and their receipts."""
