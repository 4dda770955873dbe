import pytest


@pytest.fixture(scope="session")
def smol():
    """The real model."""
    return "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def tiny(smol, tmp_path_factory):
    """Its tokenizer and architecture with two small random layers, for tests of the plumbing."""
    import transformers

    sizes = {"hidden_size": 64, "intermediate_size": 128, "head_dim": 32, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2}
    config = transformers.AutoConfig.from_pretrained(
        smol, **sizes, **heads, max_position_embeddings=2048, initializer_range=0.3
    )
    folder = tmp_path_factory.mktemp("tiny")
    transformers.set_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(smol).save_pretrained(folder)
    return str(folder)
