"""What is preserved from erasure: sealed, listed, and erased when it is released."""
