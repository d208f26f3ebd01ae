"""Language models: found, converted once, and run on ONNX Runtime or through transformers."""
