"""Members who get the cases that are routed to them."""
