"""Downloads a small Llama-style chat model, and rewrites it as the GGUF file that llama.cpp reads."""

import json
import os
import struct
import urllib.request
from pathlib import Path

from harness import Json
from install import SetupError

ALIGNMENT = 32
UINT32, INT32, FLOAT32, BOOLEAN, STRING, ARRAY = 4, 5, 6, 7, 8, 9
F32_TENSOR, BF16_TENSOR = 0, 30
NORMAL_TOKEN, CONTROL_TOKEN = 1, 3
RENAMED = {
    "model.layers": "blk",
    "model.embed_tokens": "token_embd",
    "model.norm": "output_norm",
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "ffn_norm",
    "self_attn.o_proj": "attn_output",
    **{f"self_attn.{part}_proj": f"attn_{part}" for part in "qkv"},
    **{f"mlp.{part}_proj": f"ffn_{part}" for part in ("gate", "up", "down")},
}


def download(repository: str, file: str) -> bytes:
    url = f"{os.environ.get('HF_ENDPOINT') or 'https://huggingface.co'}/{repository}/resolve/main/{file}"
    try:
        with urllib.request.urlopen(url, timeout=300) as response:
            return bytes(response.read())
    except OSError as error:
        raise SetupError(f"Downloading {url} failed: {error}") from error


def encoded(value: object) -> tuple[int, bytes]:
    """A value's GGUF type and bytes."""
    match value:
        case bool():
            return BOOLEAN, struct.pack("<?", value)
        case int():
            return UINT32, struct.pack("<I", value)
        case float():
            return FLOAT32, struct.pack("<f", value)
        case str():
            return STRING, struct.pack("<Q", len(value.encode())) + value.encode()
        case list():
            items = [encoded(item) for item in value]
            kind = INT32 if items[0][0] == UINT32 else items[0][0]
            return ARRAY, struct.pack("<IQ", kind, len(items)) + b"".join(data for _, data in items)
    raise TypeError(value)


def metadata(config: Json, tokenizer: Json, chat_template: str) -> Json:
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    return {
        "general.architecture": "llama",
        "llama.context_length": config["max_position_embeddings"],
        "llama.embedding_length": config["hidden_size"],
        "llama.feed_forward_length": config["intermediate_size"],
        "llama.block_count": config["num_hidden_layers"],
        "llama.attention.head_count": config["num_attention_heads"],
        "llama.attention.head_count_kv": config["num_key_value_heads"],
        "llama.attention.layer_norm_rms_epsilon": config["rms_norm_eps"],
        "llama.rope.freq_base": float(config["rope_theta"]),
        "tokenizer.ggml.model": "gpt2",
        "tokenizer.ggml.pre": "smollm",
        "tokenizer.ggml.tokens": tokens,
        "tokenizer.ggml.token_type": [CONTROL_TOKEN if token in special else NORMAL_TOKEN for token in tokens],
        "tokenizer.ggml.merges": [merge if isinstance(merge, str) else " ".join(merge) for merge in merges],
        "tokenizer.ggml.bos_token_id": config["bos_token_id"],
        "tokenizer.ggml.eos_token_id": config["eos_token_id"],
        "tokenizer.ggml.add_bos_token": False,
        "tokenizer.chat_template": chat_template,
    }


def interleaved(data: bytes, rows: int, head_size: int) -> bytes:
    """llama.cpp rotates neighbouring rows of a head, where the publisher pairs its two halves."""
    width = len(data) // rows
    order = (row - row % head_size + row % head_size // 2 + row % 2 * head_size // 2 for row in range(rows))
    return b"".join(data[row * width : (row + 1) * width] for row in order)


def widened(bf16: bytes) -> bytes:
    return b"".join(b"\0\0" + bf16[at : at + 2] for at in range(0, len(bf16), 2))


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % ALIGNMENT)


def convert(repository: str, to: Path) -> None:
    """Writes the GGUF file `to` from a repository whose weights are bfloat16."""
    config, tokenizer, settings = (
        json.loads(download(repository, f"{name}.json")) for name in ("config", "tokenizer", "tokenizer_config")
    )
    weights = download(repository, "model.safetensors")
    start = 8 + int.from_bytes(weights[:8], "little")
    tensors = {name: tensor for name, tensor in json.loads(weights[8:start]).items() if name != "__metadata__"}
    facts = metadata(config, tokenizer, settings["chat_template"])

    head, body = bytearray(b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(facts))), bytearray()
    for key, value in facts.items():
        kind, data = encoded(value)
        head += encoded(key)[1] + struct.pack("<I", kind) + data
    for name, tensor in tensors.items():
        for theirs, ours in RENAMED.items():
            name = name.replace(theirs, ours)
        shape, (first, last) = tensor["shape"], tensor["data_offsets"]
        kind, data = BF16_TENSOR, weights[start + first : start + last]
        if len(shape) == 1:
            kind, data = F32_TENSOR, widened(data)
        elif name.endswith(("attn_q.weight", "attn_k.weight")):
            data = interleaved(data, shape[0], config["hidden_size"] // config["num_attention_heads"])
        head += encoded(name)[1] + struct.pack(f"<I{len(shape)}QIQ", len(shape), *reversed(shape), kind, len(body))
        body += padded(data)
    with to.open("wb") as out:
        out.writelines([padded(bytes(head)), body])
