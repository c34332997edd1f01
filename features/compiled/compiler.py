"""Turns a kernel into an object file, with numba."""

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

import numba
from llvmlite import binding, ir
from numba.extending import intrinsic, overload, register_jitable

from . import ENTRY, Parameter, prefetch, target_machine

_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}
_INLINED: Any = {"forceinline": True, **_OPTIONS}


def machine_code(function: Callable[..., None], parameters: Sequence[Parameter]) -> bytes:
    """The function is called ENTRY there, and has numba's own calling convention."""
    _register_helpers(function)
    types = tuple(
        numba.types.Array(element, dimensions, "C") if dimensions else element
        for element, dimensions in ((numba.from_dtype(dtype), n) for dtype, n in parameters)
    )
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(types, **wrappers, **_OPTIONS)(function)
    module = binding.parse_assembly(compiled.inspect_llvm(types))
    module.get_function(compiled.overloads[types].fndesc.mangled_name).name = ENTRY
    return target_machine().emit_object(module)


def _register_helpers(function: Callable[..., Any]) -> None:
    for name in function.__code__.co_names:
        called = function.__globals__.get(name)
        if isinstance(called, FunctionType) and called.__module__ == function.__module__:
            register_jitable(**_INLINED)(called)
            _register_helpers(called)


@intrinsic
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), ir.IntType(8).as_pointer())
        flags = [ir.IntType(32)(flag) for flag in (0, 2, 1)]  # to read, into level 2, as data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, *flags])

    return numba.void(array, numba.int64), generate


@overload(prefetch, jit_options=_INLINED)
def _compiled_prefetch(array, index):  # noqa: ANN001, ANN202 (numba compares the signatures)
    hint: Any = _prefetch
    return lambda array, index: hint(array, index)
