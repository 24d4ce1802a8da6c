"""What all pages share: access, forms, errors, private links and outbound calls."""
