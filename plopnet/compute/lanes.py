"""32 floats that kernels treat as one value, which keeps running sums in vector registers.

numba's own vectoriser would store and reload them for every column. LLVM fits the operations to
whatever vector width the machine has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 32

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_intrinsic: Any = intrinsic
_register_model: Any = register_model


class _LanesType(types.Type):
    pass


@_register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES = _LanesType("lanes")


def _emit(code: Callable[..., Any]) -> Any:
    return lambda _context, builder, _signature, args: code(builder, *args)


def _call(builder: Any, name: str, *args: Any) -> Any:
    form = ir.FunctionType(_VECTOR, [_VECTOR] * len(args))
    return builder.call(cgutils.get_or_insert_function(builder.module, form, f"{name}.v{WIDTH}f64"), args)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _VECTOR.as_pointer())


@_intrinsic
def load(_typing: Any, array: Any, start: Any) -> Any:
    """`array.flat[start : start + WIDTH]` of a C-ordered float64 array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return _LANES(array, types.int64), generate


@_intrinsic
def store(_typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=8)
        return context.get_dummy_value()

    return types.void(array, types.int64, _LANES), generate


@_intrinsic
def every(_typing: Any, number: Any) -> Any:
    """One number in every lane."""

    def code(builder: Any, value: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(types.float64), _emit(code)


@_intrinsic
def plus(_typing: Any, left: Any, right: Any) -> Any:
    return _LANES(_LANES, _LANES), _emit(ir.IRBuilder.fadd)


@_intrinsic
def minus(_typing: Any, left: Any, right: Any) -> Any:
    return _LANES(_LANES, _LANES), _emit(ir.IRBuilder.fsub)


@_intrinsic
def magnitude(_typing: Any, lanes: Any) -> Any:
    return _LANES(_LANES), _emit(lambda builder, value: _call(builder, "llvm.fabs", value))


@_intrinsic
def plus_square(_typing: Any, total: Any, lanes: Any) -> Any:
    """total + lanes²."""
    return _LANES(_LANES, _LANES), _emit(lambda builder, a, b: _call(builder, "llvm.fmuladd", b, b, a))


@_intrinsic
def if_less(_typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where left < right, and `otherwise` in the rest."""

    def code(builder: Any, a: Any, b: Any, *choices: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), *choices)

    return _LANES(_LANES, _LANES, _LANES, _LANES), _emit(code)


@_intrinsic
def at_most(_typing: Any, left: Any, right: Any) -> Any:
    """An int64 with a bit set for each lane where left ≤ right."""

    def code(builder: Any, a: Any, b: Any) -> Any:
        return builder.zext(
            builder.bitcast(builder.fcmp_ordered("<=", a, b), ir.IntType(WIDTH)), ir.IntType(64)
        )

    return types.int64(_LANES, _LANES), _emit(code)
