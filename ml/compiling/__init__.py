"""Turning a torch network into the ONNX graph that is served."""
