import string

import pytest

from tests.local.frameworks import CHAT, for_inspect, for_lm_eval

SPECIAL = [
    *("<|endoftext|>", "<pad>", "<end_of_turn>", "[TOOL_CALLS]", "[THINK]", "[/THINK]"),
    *("<think>", "</think>", "<|start|>", "<|channel|>", "<|message|>", "<|end|>"),
]


@pytest.fixture(scope="session")
def smol():
    """The real model."""
    return "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def tokenizer():
    """A token for each character, and the special tokens of several real models."""
    import tokenizers
    import transformers

    vocabulary = {token: number for number, token in enumerate([*SPECIAL, *string.printable])}
    characters = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    characters.decoder = tokenizers.decoders.Fuse()
    characters.add_special_tokens(SPECIAL)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=characters, eos_token=SPECIAL[0], pad_token=SPECIAL[1], chat_template=CHAT
    )


@pytest.fixture(scope="session")
def checkpoint(tokenizer, tmp_path_factory):
    """Saves a small random model of an architecture, and gives it with its folder."""
    import transformers

    def save(architecture, **settings):
        sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2}
        heads = {"num_attention_heads": 2, "num_key_value_heads": 2}
        tokens = {"vocab_size": len(tokenizer), "bos_token_id": None, "eos_token_id": 0}
        config = transformers.AutoConfig.for_model(
            architecture, **sizes | heads | tokens | settings
        )
        folder = tmp_path_factory.mktemp(architecture)
        transformers.set_seed(0)
        model = transformers.AutoModelForCausalLM.from_config(config).eval()
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return model, str(folder)

    return save


@pytest.fixture(scope="session")
def tiny(checkpoint):
    """For tests of the plumbing. Its weights are large, so that replies depend on the prompt."""
    return checkpoint("llama", max_position_embeddings=2048, initializer_range=0.3)[1]


@pytest.fixture(params=["inspect", "lm-eval"])
def load(request):
    """Gives the transformers model that a framework loads."""
    if request.param == "inspect":
        return lambda name, **arguments: for_inspect(name, **arguments).api.model
    return lambda name, **arguments: for_lm_eval(name, **arguments).model
