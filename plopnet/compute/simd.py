"""A row of floats that kernels treat as one number, so that several points are computed side by side.

LLVM's own vectoriser gives up on loops as short as a population of 14. These vectors it merely splits into
whatever registers the machine has. `+`, `-` and `*` work on them, and a plain number counts for every lane.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from plopnet.arrays import Floats

LANES = 16
Lanes = Any

_numba: Any = extending
_INDEX = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self, width: int) -> None:
        super().__init__(f"Lanes{width}")
        self.width = width


def _vector(kind: _LanesType) -> Any:
    return ir.VectorType(ir.DoubleType(), kind.width)


_numba.register_model(_LanesType)(
    lambda models, kind: _numba.models.PrimitiveModel(models, kind, _vector(kind))
)


def padded(*shape: int) -> Floats:
    """Zeros whose rows are lengthened to whole vectors, and start on cache lines."""
    shape = (*shape[:-1], -(-shape[-1] // LANES) * LANES)
    room = np.zeros(math.prod(shape) + 8)
    skip = -room.ctypes.data % 64 // 8
    return room[skip : skip + len(room) - 8].reshape(shape)


def _widest(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _LanesType)), None)


def _widen(context: Any, builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    if kind == wanted:
        return value
    number = context.cast(builder, value, kind, types.float64)
    if wanted == types.float64:
        return number
    first = builder.insert_element(_vector(wanted)(ir.Undefined), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, wanted.width)(None))


def _elementwise(emit: Callable[..., Any], *kinds: Any, result: Any = None) -> Any:
    """An intrinsic's signature and code: on vectors if any argument is one, else on floats."""
    result = result or _widest(*kinds) or types.float64

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        pairs = zip(args, kinds, strict=True)
        return emit(builder, *(_widen(context, builder, value, kind, result) for value, kind in pairs))

    return result(*kinds), generate


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *args: Any) -> Any:
        kind = args[0].type
        suffix = f"v{kind.count}f64" if isinstance(kind, ir.VectorType) else "f64"
        form = ir.FunctionType(kind, [kind] * len(args))
        return builder.call(
            cgutils.get_or_insert_function(builder.module, form, f"llvm.{name}.{suffix}"), args
        )

    return emit


def _define_operator(symbol: Any, emit: Callable[..., Any]) -> None:
    _numba.type_callable(symbol)(lambda _context: lambda a, b: _widest(a, b))

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _elementwise(emit, *signature.args)[1](context, builder, signature, args)

    for kinds in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        _numba.lower_builtin(symbol, *kinds)(generate)


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.mul, ir.IRBuilder.fmul)


@_numba.intrinsic
def fma(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, as one instruction where the machine has it."""
    return _elementwise(_llvm("fmuladd"), a, b, c)


@_numba.intrinsic
def nearest_whole(_typing: Any, a: Any) -> Any:
    return _elementwise(_llvm("rint"), a)


@_numba.intrinsic
def if_less(_typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where a < b, and `otherwise` in the rest."""

    def emit(builder: Any, left: Any, right: Any, *choices: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", left, right), *choices)

    return _elementwise(emit, a, b, then, otherwise)


@_numba.intrinsic
def magnitude(_typing: Any, a: Any) -> Any:
    return _elementwise(_llvm("fabs"), a)


@_numba.intrinsic
def at_most(_typing: Any, a: Any, b: Any) -> Any:
    """An int64 with a bit set for each lane where a ≤ b."""

    def emit(builder: Any, left: Any, right: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<=", left, right), ir.IntType(left.type.count))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a, b), _elementwise(emit, a, b)[1]


@_numba.intrinsic
def total(_typing: Any, vector: Any) -> Any:
    """The sum over the lanes, by halves."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        sums = args[0]
        while half := sums.type.count // 2:
            picks = (ir.VectorType(_INDEX, half)(list(range(start, start + half))) for start in (0, half))
            sums = builder.fadd(*(builder.shuffle_vector(sums, sums, pick) for pick in picks))
        return builder.extract_element(sums, _INDEX(0))

    return types.float64(vector), generate


def _address(context: Any, builder: Any, signature: Any, args: Any, kind: Any) -> Any:
    """Of an element of a C-ordered array, by its place in the flat array or by its row and column."""
    array, place = context.make_array(signature.args[0])(context, builder, args[0]), args[1]
    if isinstance(signature.args[1], types.BaseTuple):
        row, column = cgutils.unpack_tuple(builder, place)
        place = builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), column)
    return builder.bitcast(builder.gep(array.data, [place]), _vector(kind).as_pointer())


@_numba.intrinsic
def store(_typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args, vector), align=8)
        return context.get_dummy_value()

    return types.void(array, index, vector), generate


def of_width(width: int) -> tuple[Any, Any]:
    """The ways to make a vector: `load(array, index)` from there on, and `spread(number)` over it."""
    kind = _LanesType(width)

    def load(_typing: Any, array: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(_address(context, builder, signature, args, kind), align=8)

        return kind(array, index), generate

    def spread(_typing: Any, number: Any) -> Any:
        return _elementwise(lambda _builder, vector: vector, number, result=kind)

    return _numba.intrinsic(load), _numba.intrinsic(spread)


load, spread = of_width(LANES)
