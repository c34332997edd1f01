"""Kernels: loops that numba compiles once for each computer. They are serial and free of the GIL.

Importing numba takes longer than a whole search, so the machine code is kept in the cache folder,
and later processes load it with llvmlite alone. Without numba's runtime, a kernel cannot allocate
or return anything: it writes into the arrays that it is given.
"""

import ctypes
import inspect
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, update_wrapper
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar, cast
from zlib import crc32

import numpy as np

from ..cache import cache_folder

ENTRY = "morelike_kernel"
_SCALARS = {"int64": ctypes.c_int64, "float64": ctypes.c_double}
_loading = threading.Lock()

Function = TypeVar("Function", bound=Callable[..., None])


class Parameter(NamedTuple):
    dtype: np.dtype
    dimensions: int  # 0 for a number


def kernel(signature: str) -> Callable[[Function], Function]:
    """`signature` is like "uint8[:,:], int64". Arrays are C-contiguous, and no index is checked.

    A kernel may call `prefetch` and the plain functions of its own file. It is compiled again when
    that file changes, so constants from other files must not.
    """
    found = re.findall(r"(\w+)(\[.*?\])?", signature)
    parameters = [Parameter(np.dtype(name), shape.count(":")) for name, shape in found]
    return lambda function: cast(Any, Kernel(function, parameters))


def prefetch(array: np.ndarray, index: int) -> None:
    """In a kernel, starts to bring the memory of `array.flat[index]` into the processor's cache."""


def load_kernels_of(*modules: ModuleType) -> None:
    for module in modules:
        for each in vars(module).values():
            if isinstance(each, Kernel):
                each.load()


class Kernel:
    def __init__(self, function: Callable[..., None], parameters: list[Parameter]) -> None:
        update_wrapper(self, function)
        self._function, self._parameters = function, parameters
        self._entry: Any = None

    def __call__(self, *arguments: Any) -> None:
        # numba's calling convention: places for a result and an exception, then each argument's
        # fields. Those of an array start with its two owners, which a kernel has no use for.
        places = (ctypes.c_void_p * 2)()
        flat: list[Any] = [places, places]
        for given, (dtype, dimensions) in zip(arguments, self._parameters, strict=True):
            if not dimensions:
                flat.append(given)
            elif given.dtype == dtype and given.ndim == dimensions and given.flags.c_contiguous:
                flat += (0, 0, given.size, given.itemsize, given.ctypes.data)
                flat += given.shape + given.strides
            else:
                raise TypeError(
                    f"{self._function.__name__} needs contiguous {dimensions}-d {dtype}"
                )
        if (self._entry or self.load())(*flat) > 0:
            raise RuntimeError(f"{self._function.__name__} failed")

    def load(self) -> Any:
        with _loading:
            if not self._entry:
                llvm = _llvm()
                self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
                self._engine.add_object_file(llvm.ObjectFileRef.from_data(self._machine_code()))
                self._engine.finalize_object()
                types: list[Any] = [ctypes.c_void_p, ctypes.c_void_p]
                for dtype, dimensions in self._parameters:
                    array = [ctypes.c_ssize_t] * (5 + 2 * dimensions)
                    types += array if dimensions else [_SCALARS[dtype.name]]
                address = self._engine.get_function_address(ENTRY)
                self._entry = ctypes.CFUNCTYPE(ctypes.c_int32, *types)(address)
        return self._entry

    def _machine_code(self) -> bytes:
        """A cache file starts with its checksum: a power cut or two writers may leave it torn."""
        source = Path(inspect.getfile(self._function)).read_bytes()
        name = f"{self._function.__name__.strip('_')}-{crc32(source, _toolchain()):08x}.o"
        path = cache_folder() / "kernels" / name
        with suppress(OSError):
            stored = path.read_bytes()
            if stored[4:] and stored[:4] == crc32(stored[4:]).to_bytes(4):
                return stored[4:]
        from .compiler import machine_code

        code = machine_code(self._function, self._parameters)
        with suppress(OSError):  # then the next process compiles it again
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(crc32(code).to_bytes(4) + code)
        return code


def target_machine() -> Any:
    """As numba sets one up for this processor."""
    llvm = _llvm()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(*_processor(), opt=3, reloc=relocation, jit=True)


@cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


@cache
def _processor() -> tuple[str, str]:
    features = ""
    with suppress(RuntimeError):  # LLVM cannot list them on every system
        features = _llvm().get_host_cpu_features().flatten()
    return _llvm().get_host_cpu_name(), features


@cache
def _toolchain() -> int:
    llvm, compiler = _llvm(), Path(__file__).with_name("compiler.py").read_bytes()
    facts = llvm.llvm_version_info, llvm.get_process_triple(), _processor()
    return crc32(repr(facts).encode() + compiler)
