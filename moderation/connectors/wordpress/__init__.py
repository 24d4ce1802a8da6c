"""WordPress's comments, through its REST API."""
