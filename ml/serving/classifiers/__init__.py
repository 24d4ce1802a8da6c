"""The last stages that recipes other than the default train, as they are served."""
