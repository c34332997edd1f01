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
    """Maps patches to the middle block's mean patch token, then all the last block's tokens."""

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
    tokens = graph.node("Add", tokens, _positions(graph, positions[0, 1:]))
    tokens = graph.node(
        "Concat", weights["embeddings.cls_token"] + positions[:, :1], tokens, axis=1
    )
    blocks = [block(f"encoder.layer.{n}") for n in range(LAYERS)]
    halfway = graph.encoder(tokens, blocks[: LAYERS // 2])
    last = graph.norm(graph.encoder(halfway, blocks[LAYERS // 2 :]), layer("layernorm"))
    patches = graph.node("Slice", halfway, np.array([1]), np.array([2**30]), np.array([1]))
    scene = graph.node("ReduceMean", graph.norm(patches, layer("layernorm")), np.array([1]))
    return graph.serialise(graph.node("Concat", scene, last, axis=1))


def siglip_image_graph(weights: Weights, *, quantised: bool = True) -> bytes:
    """Maps patches to a vector for each window, given the log of the window's share of each."""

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
    probe = weights["vision_model.head.probe"].ravel() @ query.weight.T + query.bias
    # The query is a constant, so the keys fold into one logit a head.
    logit = np.einsum("hd,hde->eh", probe.reshape(12, 64), key.weight.reshape(12, 64, -1)) / 8
    logits = graph.node("Transpose", graph.node("MatMul", tokens, logit), perm=[2, 0, 1])
    windows = graph.input("windows", np.float32, ["windows", words.GRID**2])
    shares = graph.node("Softmax", graph.node("Add", logits, windows))
    values = graph.node("Reshape", graph.dense(tokens, value), np.array([-1, 12, 64]))
    pooled = graph.node("MatMul", shares, graph.node("Transpose", values, perm=[1, 0, 2]))
    pooled = graph.node("Transpose", pooled, perm=[1, 0, 2])
    pooled = graph.node("Reshape", pooled, np.array([-1, 12 * 64]))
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


def _positions(graph: Graph, trained: np.ndarray) -> str:
    """Resample the square grid of position vectors, with weights that `subject.tokens` gives."""
    side, size = subject.TRAINED_GRID, trained.shape[-1]
    down = graph.input("down", np.float32, ["rows", side])
    across = graph.input("across", np.float32, ["columns", side])
    rows = graph.node("MatMul", down, trained.reshape(side, -1))
    grid = graph.node("MatMul", across, graph.node("Reshape", rows, np.array([-1, side, size])))
    return graph.node("Reshape", grid, np.array([-1, size]))


def subject_files(sources: Mapping[str, Path]) -> Files:
    yield subject.GRAPH, dinov2_graph(load_file(sources["model.safetensors"]))


def words_files(sources: Mapping[str, Path]) -> Files:
    weights = load_file(sources["model.safetensors"])
    yield words.IMAGE_GRAPH, siglip_image_graph(weights)
    yield words.TEXT_GRAPH, siglip_text_graph(weights)
    yield words.VOCABULARY, sources["spiece.model"].read_bytes()
