"""Making the ONNX graphs that are served."""
