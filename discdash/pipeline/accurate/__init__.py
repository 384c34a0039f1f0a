"""The accurate tier: roberta-base with the project's adapters and heads, on ONNX Runtime."""
