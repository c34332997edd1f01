"""DINOv2 and SigLIP, put together from their makers' weights."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from . import subject, words
from .graph import Affine, Block, Graph

Weights = Mapping[str, np.ndarray]
Files = Iterator[tuple[str, bytes]]
LAYERS = 12
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
IMAGENET_SPREAD = np.array([0.229, 0.224, 0.225], np.float32)


def dinov2_graph(weights: Weights, *, quantised: bool = True) -> bytes:
    """Maps patches to the last block's class token, then the middle block's patch tokens."""

    def layer(name: str) -> Affine:
        return Affine.named(weights, name)

    def block(at: str) -> Block:
        return Block(
            layer(f"{at}.norm1"),
            layer(f"{at}.attention.attention.query"),
            layer(f"{at}.attention.attention.key"),
            layer(f"{at}.attention.attention.value"),
            layer(f"{at}.attention.output.dense").scaled(weights[f"{at}.layer_scale1.lambda1"]),
            layer(f"{at}.norm2"),
            layer(f"{at}.mlp.fc1"),
            layer(f"{at}.mlp.fc2").scaled(weights[f"{at}.layer_scale2.lambda1"]),
        )

    graph = Graph(heads=6, gelu="none", quantised=quantised)
    positions = weights["embeddings.position_embeddings"]
    projection = layer("embeddings.patch_embeddings.projection")
    tokens = _embed_patches(graph, projection, IMAGENET_MEAN, IMAGENET_SPREAD)
    tokens = graph.node("Add", tokens, _resample(positions[0, 1:], subject.GRID))
    tokens = graph.node(
        "Concat", weights["embeddings.cls_token"] + positions[:, :1], tokens, axis=1
    )
    blocks = [block(f"encoder.layer.{n}") for n in range(LAYERS)]
    halfway = graph.encoder(tokens, blocks[: LAYERS // 2])
    whole = graph.encoder(halfway, blocks[LAYERS // 2 :], only=0)
    patches = graph.node("Gather", halfway, np.arange(subject.GRID**2) + 1, axis=1)
    return graph.serialise(
        graph.norm(graph.node("Concat", whole, patches, axis=1), layer("layernorm"))
    )


def siglip_image_graph(weights: Weights, *, quantised: bool = True) -> bytes:
    def layer(name: str) -> Affine:
        return Affine.named(weights, f"vision_model.{name}")

    graph = Graph(heads=12, gelu="tanh", quantised=quantised)
    half = np.full(3, 0.5, np.float32)
    tokens = _embed_patches(graph, layer("embeddings.patch_embedding"), half, half)
    tokens = graph.node("Add", tokens, weights["vision_model.embeddings.position_embedding.weight"])
    tokens = graph.encoder(tokens, _siglip_blocks(weights, "vision_model"), spiky=True)
    tokens = graph.norm(tokens, layer("post_layernorm"))

    packed = (weights[f"vision_model.head.attention.in_proj_{kind}"] for kind in Affine._fields)
    query, key, value = map(Affine, *(np.split(each, 3) for each in packed))
    probe = weights["vision_model.head.probe"] @ query.weight.T + query.bias
    pooled = graph.attention(probe, graph.dense(tokens, key), graph.dense(tokens, value))
    pooled = graph.dense(pooled, layer("head.attention.out_proj"))
    hidden = graph.dense(graph.norm(pooled, layer("head.layernorm")), layer("head.mlp.fc1"))
    change = graph.dense(graph.gelu(hidden), layer("head.mlp.fc2"))
    return graph.serialise(graph.node("Add", pooled, change))


def siglip_text_graph(weights: Weights, *, quantised: bool = True) -> bytes:
    graph = Graph(heads=12, gelu="tanh", quantised=quantised)
    pieces = graph.input("pieces", np.int64, [1, words.TEXT_LENGTH])
    tokens = graph.node("Gather", weights["text_model.embeddings.token_embedding.weight"], pieces)
    tokens = graph.node("Add", tokens, weights["text_model.embeddings.position_embedding.weight"])
    last = graph.encoder(tokens, _siglip_blocks(weights, "text_model"), spiky=True, only=-1)
    last = graph.norm(last, Affine.named(weights, "text_model.final_layer_norm"))
    return graph.serialise(graph.dense(last, Affine.named(weights, "text_model.head")))


def _siglip_blocks(weights: Weights, tower: str) -> list[Block]:
    attention = (f"self_attn.{part}_proj" for part in ("q", "k", "v", "out"))
    names = ("layer_norm1", *attention, "layer_norm2", "mlp.fc1", "mlp.fc2")
    return [
        Block(*(Affine.named(weights, f"{tower}.encoder.layers.{n}.{name}") for name in names))
        for n in range(LAYERS)
    ]


def _embed_patches(graph: Graph, projection: Affine, mean: np.ndarray, spread: np.ndarray) -> str:
    """Take patches as `runtime.patches` cuts them, with the makers' normalising folded in."""
    weight = projection.weight.transpose(0, 2, 3, 1) / spread
    bias = projection.bias - (weight * mean).sum(axis=(1, 2, 3))
    weight = weight.reshape(len(weight), -1) / 255
    pixels = graph.input("pixels", np.float32, [1, "patches", weight.shape[1]])
    return graph.dense(pixels, Affine(weight, bias))


def _resample(positions: np.ndarray, side: int) -> np.ndarray:
    """Fit a square grid of position vectors to another side, as DINOv2 does: bicubically."""
    weights = _bicubic(round(len(positions) ** 0.5), side)
    return np.kron(weights, weights) @ positions


def _bicubic(source: int, target: int) -> np.ndarray:
    """Keys' cubic weights (target, source) with a = -0.75 and no smoothing."""
    centres = (np.arange(target)[:, None] + 0.5) * source / target - 0.5
    taps = np.floor(centres).astype(int) + np.arange(-1, 3)
    gap = np.abs(centres - taps)
    weights = np.where(
        gap <= 1, (1.25 * gap - 2.25) * gap**2 + 1, -0.75 * (gap - 1) * (gap - 2) ** 2
    )
    matrix = np.zeros((target, source), np.float32)
    np.add.at(matrix, (np.arange(target)[:, None], np.clip(taps, 0, source - 1)), weights)
    return matrix


def subject_files(sources: Mapping[str, Path]) -> Files:
    yield subject.GRAPH, dinov2_graph(load_file(sources["model.safetensors"]))


def words_files(sources: Mapping[str, Path]) -> Files:
    weights = load_file(sources["model.safetensors"])
    yield words.IMAGE_GRAPH, siglip_image_graph(weights)
    yield words.TEXT_GRAPH, siglip_text_graph(weights)
    yield words.VOCABULARY, sources["spiece.model"].read_bytes()
