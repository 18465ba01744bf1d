"""Turns SmolVLM's safetensors into the two GGUF files that llama.cpp loads: convert-vision.py SOURCE MODEL PROJECTOR

llama.cpp's own converter needs PyTorch, and comes with neither its conda-forge package nor `gguf`.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray

Weights = NDArray[np.float32]

# The side of the square that the model sees, in pixels. It was trained on 512, which costs almost three times as
# much. It reads large words from 320 up, and names colours from 384 up. Must be a multiple of 64, one token's side.
SIDE = 320
# F16 is five times as slow in conda-forge's build, which uses nothing newer than SSE3.
MATRICES = gguf.GGMLQuantizationType.Q8_0


def load(source: Path) -> dict[str, Weights]:
    weights = {}
    with SafetensorsLocal(source / "model.safetensors") as tensors:
        for name, tensor in tensors.items():
            if tensor.dtype != "BF16":
                sys.exit(f"{name} is {tensor.dtype}, not BF16")
            weights[name] = gguf.dequantize(tensor.mmap_bytes(), gguf.GGMLQuantizationType.BF16).reshape(tensor.shape)
    return weights


def is_visual(name: str) -> bool:
    return name.startswith(("model.vision_model.", "model.connector."))


def add(writer: gguf.GGUFWriter, names: gguf.TensorNameMap, name: str, values: Weights) -> None:
    known_as = names.get_name(name, try_suffixes=(".weight", ".bias"))
    if known_as is None:
        sys.exit(f"llama.cpp has no name for {name}")
    if values.ndim == 2 and "position" not in name:
        writer.add_tensor(known_as, gguf.quantize(values, MATRICES), raw_dtype=MATRICES)
    else:
        writer.add_tensor(known_as, values)


def save(writer: gguf.GGUFWriter) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_vocabulary(writer: gguf.GGUFWriter, source: Path) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    settings = json.loads((source / "tokenizer_config.json").read_bytes())
    control = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | control
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])


def write_model(path: Path, source: Path, config: dict[str, Any], weights: dict[str, Weights]) -> None:
    text = config["text_config"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(text["num_hidden_layers"])
    writer.add_context_length(text["max_position_embeddings"])
    writer.add_embedding_length(text["hidden_size"])
    writer.add_feed_forward_length(text["intermediate_size"])
    writer.add_head_count(text["num_attention_heads"])
    writer.add_head_count_kv(text["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(text["rms_norm_eps"])
    writer.add_rope_dimension_count(text["head_dim"])
    writer.add_rope_freq_base(text["rope_theta"])
    writer.add_vocab_size(text["vocab_size"])
    add_vocabulary(writer, source)

    # Rotary embedding pairs a row with the one half a head away in the source, and with its neighbour in llama.cpp.
    neighbours = np.arange(text["head_dim"]).reshape(2, -1).T.ravel()
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, text["num_hidden_layers"])
    for name, values in weights.items():
        if is_visual(name):
            continue
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            values = values.reshape(-1, text["head_dim"], text["hidden_size"])[:, neighbours].reshape(values.shape)
        add(writer, names, name.replace("text_model.", ""), values)
    save(writer)


def resample(positions: Weights, old: int, new: int) -> Weights:
    """Of a square grid's position embeddings, those nearest to the centres of a coarser grid's cells."""
    nearest = ((np.arange(new) + 0.5) * old / new).astype(int)
    return np.asarray(positions[np.add.outer(nearest * old, nearest).ravel()], dtype=np.float32)


def write_projector(path: Path, source: Path, config: dict[str, Any], weights: dict[str, Weights]) -> None:
    vision = config["vision_config"]
    pixels = json.loads((source / "preprocessor_config.json").read_bytes())
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_type(gguf.GGUFType.MMPROJ)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_image_mean(pixels["image_mean"])
    writer.add_vision_image_std(pixels["image_std"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_size(SIDE)
    # With no `preproc_image_size`, llama.cpp encodes the whole picture once and cuts no tiles from it.

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, vision["num_hidden_layers"])
    for name, values in weights.items():
        if not is_visual(name):
            continue
        if "position" in name:
            values = resample(values, vision["image_size"] // vision["patch_size"], SIDE // vision["patch_size"])
        add(writer, names, name, values)
    save(writer)


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    source, model, projector = map(Path, sys.argv[1:])
    config = json.loads((source / "config.json").read_bytes())
    weights = load(source)
    write_model(model, source, config, weights)
    write_projector(projector, source, config, weights)


if __name__ == "__main__":
    main()
