"""A BPE tokenizer and a transformer, trained from nothing. After bleach_bot."""

from collections.abc import Iterable

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import BertConfig, BertModel

from ml.serving.classifiers.neural import NeuralClassifier
from ml.text.disguises import clean
from ml.training.community.behaviour import unjudged_samples
from ml.training.recipes import Job
from ml.training.recipes.bert import head
from ml.training.recipes.neural import train_network

_VOCABULARY = 8000
_SPECIAL_TOKENS = ["[CLS]", "[SEP]"]


def train(job: Job) -> NeuralClassifier:
    samples = job.data.split()[0] + unjudged_samples(job.data)
    tokenizer = _tokenizer(clean(sample.text) for sample in samples)
    encoder = new_encoder(tokenizer.get_vocab_size(), job.options.tokens)
    return train_network(job, encoder, tokenizer, head, learning_rate=3e-4, passes=3)


def new_encoder(vocabulary: int, tokens: int) -> BertModel:
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=vocabulary,
        num_hidden_layers=8,
        hidden_size=256,
        num_attention_heads=4,
        intermediate_size=1024,
        max_position_embeddings=tokens,
        attention_probs_dropout_prob=0.0,
    )
    encoder = BertModel(config, add_pooling_layer=False)
    encoder.set_attn_implementation("eager")
    return encoder


def _tokenizer(texts: Iterable[str]) -> Tokenizer:
    """Train a BPE tokenizer on bytes, so that no character is unknown to it."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=_VOCABULARY,
        min_frequency=3,
        special_tokens=["[PAD]", *_SPECIAL_TOKENS],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]",
        special_tokens=[(mark, tokenizer.token_to_id(mark)) for mark in _SPECIAL_TOKENS],
    )
    return tokenizer
