"""Language models: found, converted once, and run on ONNX Runtime or through transformers."""

from rondel.runtime.generator import load_generator
from rondel.runtime.load import LanguageModel, load_model
from rondel.runtime.source import cache_folder

__all__ = ["LanguageModel", "cache_folder", "load_generator", "load_model"]
