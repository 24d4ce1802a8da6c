"""The last stages that recipes add to the cascade, as they are served, and their features."""
