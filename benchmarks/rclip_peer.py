"""Runs rclip's own indexer offline, with a ViT-B/32 of random weights at 256 px."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from timing import seconds

VERSION = "4.0.8"
MODEL_FOLDER = "ViT-B-32-256-datacomp_s34b_b86k"
# rclip downloads whatever is missing, but its indexer reads none of these.
UNREAD = (
    *("LICENSE", "OPENAI-CLIP-MIT.txt", "README.md", "THIRD_PARTY_NOTICES.md"),
    *(f"{MODEL_FOLDER}/textual.onnx", "tokenizer/bpe_simple_vocab_16e6.txt.gz"),
)
INDEX = """
import sys
from rclip.main import init_rclip
init_rclip(sys.argv[1], 8, enable_raw_support=True)[2].close()"""
WIDTH, HEADS, TOKENS = 768, 12, 65


class RclipPeer:
    def __init__(self, folder: Path, python: Path | None) -> None:
        self._data = folder / "data"
        for name in UNREAD:
            (self._data / name).parent.mkdir(parents=True, exist_ok=True)
            (self._data / name).touch()
        (self._data / MODEL_FOLDER / "visual.onnx").write_bytes(random_vit())
        self._python = python or _install(folder / "environment")
        self.count = 0

    def index(self, photos: Path) -> float:
        """Seconds for an index from nothing, at rclip's default batch size."""
        database = self._data / "db.sqlite3"
        database.unlink(missing_ok=True)
        quiet = {"HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1"}
        env = {**os.environ, **quiet, "RCLIP_DATADIR": str(self._data)}
        command = [self._python, "-c", INDEX, photos]
        taken = seconds(lambda: subprocess.run(command, env=env, check=True, capture_output=True))
        with closing(sqlite3.connect(database)) as db:
            (self.count,) = db.execute("SELECT count(*) FROM images").fetchone()
        return taken


def _install(environment: Path) -> Path:
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = [*pyenv.glob("versions/3.12*/bin/python"), *filter(None, [shutil.which("python3.12")])]
    if not found:
        sys.exit("rclip needs Python 3.12. Install it, or name an environment with --rclip.")
    subprocess.run([found[0], "-m", "venv", environment], check=True)
    python = environment / ("Scripts" if os.name == "nt" else "bin") / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", f"rclip=={VERSION}"], check=True)
    return python


def random_vit() -> bytes:
    """The plain operators that an export from PyTorch has; ONNX Runtime fuses what it can."""
    nodes, constants, rng = [], [], np.random.default_rng(0)

    def node(operator: str, *inputs: str | np.ndarray, **attributes: object) -> str:
        names = []
        for each in inputs:
            if not isinstance(each, str):
                constants.append(numpy_helper.from_array(each, f"c{len(constants)}"))
            names.append(each if isinstance(each, str) else constants[-1].name)
        nodes.append(helper.make_node(operator, names, [f"n{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def weights(*shape: int) -> np.ndarray:
        return rng.standard_normal(shape, np.float32) * np.float32(0.02)

    def dense(x: str, inputs: int = WIDTH, outputs: int = WIDTH) -> str:
        return node("Add", node("MatMul", x, weights(inputs, outputs)), weights(outputs))

    def norm(x: str) -> str:
        return node("LayerNormalization", x, 1 + weights(WIDTH), weights(WIDTH))

    def heads(x: str, *order: int) -> str:
        return node("Transpose", node("Reshape", dense(x), np.array([0, 0, HEADS, -1])), perm=order)

    x = node("Conv", "input", weights(WIDTH, 3, 32, 32), strides=[32, 32])
    x = node("Transpose", node("Reshape", x, np.array([0, WIDTH, -1])), perm=[0, 2, 1])
    x = norm(node("Add", node("Pad", x, np.array([0, 1, 0, 0, 0, 0])), weights(TOKENS, WIDTH)))
    for _ in range(12):
        y = norm(x)
        scores = node("MatMul", heads(y, 0, 2, 1, 3), heads(y, 0, 2, 3, 1))
        shares = node("Softmax", node("Mul", scores, np.array(1 / 8, np.float32)))
        y = node("Transpose", node("MatMul", shares, heads(y, 0, 2, 1, 3)), perm=[0, 2, 1, 3])
        x = node("Add", x, dense(node("Reshape", y, np.array([0, 0, WIDTH]))))
        x = node("Add", x, dense(node("Gelu", dense(norm(x), WIDTH, 4 * WIDTH)), 4 * WIDTH))
    output = node("MatMul", norm(node("Gather", x, np.array(0), axis=1)), weights(WIDTH, 512))
    graph = helper.make_graph(
        nodes,
        "vit",
        [helper.make_tensor_value_info("input", TensorProto.FLOAT, ["batch", 3, 256, 256])],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["batch", 512])],
        constants,
    )
    opsets = [helper.make_opsetid("", 20)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
