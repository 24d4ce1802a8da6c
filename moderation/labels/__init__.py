"""Which labels stand; importing and withdrawing them."""
