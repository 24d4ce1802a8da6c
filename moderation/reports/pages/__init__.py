"""The report form, the receipt, and the admin's settings for them."""
