"""Language models: found, converted once, and run on ONNX Runtime or through transformers."""

from rondel.models.cache import cache_folder
from rondel.models.generator import load_generator
from rondel.models.load import LanguageModel, load_model

__all__ = ["LanguageModel", "cache_folder", "load_generator", "load_model"]
