"""Reading comments and labels from CSV, Excel and JSON Lines files."""
