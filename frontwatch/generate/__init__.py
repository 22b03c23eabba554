"""A seeded, generated corpus of any size with known answers, for the demo, tests and benchmarks."""

from frontwatch.generate.corpus import GeneratedCorpus, generate_corpus

__all__ = ["GeneratedCorpus", "generate_corpus"]
