"""Authors' profiles, their network and their risk."""
