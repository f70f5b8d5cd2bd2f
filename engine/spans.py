"""How kernels see arrays and records: as a bare pointer, and for an array its shape.

Numba's own array is seven words or more, and checks each index for a negative one. A game holds nine arrays
and passes them to every rule, so that cost dominated both compiling and running. `as_spans` swaps the types
at the door; the rules index, slice and loop as they would on NumPy arrays, except that:

- an index or a slice bound is never negative (with NUMBA_BOUNDSCHECK=1 that raises IndexError);
- every integer is read as int64, so that one compiled copy of a function serves fields of all widths.
"""

# Numba's extension interface has no type annotations.
# pyright: reportAttributeAccessIssue=false, reportIncompatibleMethodOverride=false
# pyright: reportOptionalMemberAccess=false, reportOptionalCall=false
# pyright: reportArgumentType=false, reportGeneralTypeIssues=false

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    make_attribute_wrapper,
    models,
    register_model,
)
from numba.np.numpy_support import as_dtype, from_dtype


class Row(types.Type):
    """A record."""

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self.dtype = dtype
        super().__init__(f"Row({','.join(dtype.names or ())})")

    @property
    def key(self) -> np.dtype[Any]:
        return self.dtype


class Span(types.IterableType):
    """A C-contiguous array."""

    def __init__(self, dtype: np.dtype[Any], ndim: int) -> None:
        self.dtype, self.ndim = dtype, ndim
        super().__init__(f"Span({_value_type(dtype) if dtype.names else dtype},{ndim})")

    @property
    def key(self) -> tuple[np.dtype[Any], int]:
        return self.dtype, self.ndim

    @property
    def iterator_type(self) -> "SpanIterator":
        return SpanIterator(self)

    def indexed(self, axes: int) -> Any:
        return Span(self.dtype, self.ndim - axes) if axes < self.ndim else _value_type(self.dtype)


class SpanIterator(types.SimpleIteratorType):
    def __init__(self, span: Span) -> None:
        self.span = span
        super().__init__(f"iter({span})", span.indexed(1))


def _value_type(dtype: np.dtype[Any]) -> Any:
    if dtype.subdtype:
        return Span(dtype.base, dtype.ndim)
    if dtype.names:
        return Row(dtype)
    return types.int64 if dtype.kind in "iu" and dtype.itemsize < 8 else from_dtype(dtype)


register_model(Row)(models.OpaqueModel)


@register_model(Span)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: Span) -> None:
        super().__init__(
            manager, span, [("data", types.voidptr), ("shape", types.UniTuple(types.intp, span.ndim))]
        )


@register_model(SpanIterator)
class _SpanIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: SpanIterator) -> None:
        super().__init__(
            manager, iterator, [("span", iterator.span), ("next", types.EphemeralPointer(types.intp))]
        )


# Reading and writing memory.


def make_span(builder: Any, data: Any, shape: list[Any]) -> Any:
    return cgutils.make_anonymous_struct(builder, [data, cgutils.pack_array(builder, shape)])


def parts_of(builder: Any, span: Any) -> tuple[Any, list[Any]]:
    return builder.extract_value(span, 0), cgutils.unpack_tuple(builder, builder.extract_value(span, 1))


def advance(builder: Any, data: Any, index: Any, inner_shape: list[Any], dtype: np.dtype[Any]) -> Any:
    for length in [*inner_shape, cgutils.intp_t(dtype.itemsize)]:
        index = builder.mul(index, length, flags=["nsw"])
    return builder.gep(data, [index])


def _locate(context: Any, builder: Any, kind: Span, span: Any, indices: list[Any]) -> tuple[Any, list[Any]]:
    data, shape = parts_of(builder, span)
    for index in indices:
        length, *shape = shape
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, index, length)
        data = advance(builder, data, index, shape, kind.dtype)
    return data, shape


def _mark(builder: Any, access: Any, dtype: np.dtype[Any], field: str) -> Any:
    """Tell LLVM that fields of different names or widths never overlap, so it need not read them again.

    Floats are exempt from the names, as observations are written both flat and by field.
    """
    node, zero = builder.module.add_metadata, cgutils.intp_t(0)
    kind = node([f"{dtype} {'' if dtype.kind == 'f' else field}", node(["starseat"]), zero])
    access.set_metadata("tbaa", node([kind, kind, zero]))
    return access


def _read(context: Any, builder: Any, address: Any, dtype: np.dtype[Any], field: str = "") -> Any:
    if dtype.subdtype:
        return make_span(builder, address, [cgutils.intp_t(length) for length in dtype.shape])
    if dtype.names:
        return address
    stored = from_dtype(dtype)
    pointer = builder.bitcast(address, context.get_data_type(stored).as_pointer())
    value = context.data_model_manager[stored].from_data(
        builder, _mark(builder, builder.load(pointer), dtype, field)
    )
    return context.cast(builder, value, stored, _value_type(dtype))


def _write(
    context: Any, builder: Any, address: Any, dtype: Any, value: Any, given: Any, field: str = ""
) -> None:
    if dtype.names:
        words = ir.VectorType(ir.IntType(8 * dtype.alignment), dtype.itemsize // dtype.alignment)
        source, target = (builder.bitcast(place, words.as_pointer()) for place in (value, address))
        builder.store(builder.load(source, align=dtype.alignment), target, align=dtype.alignment)
        return
    stored = from_dtype(dtype)
    value = context.data_model_manager[stored].as_data(builder, context.cast(builder, value, given, stored))
    _mark(builder, builder.store(value, builder.bitcast(address, value.type.as_pointer())), dtype, field)


# Indexing, slicing, length and loops.


def _index_type(index: Any) -> Any:
    return types.UniTuple(types.intp, len(index) if isinstance(index, types.BaseTuple) else 1)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        span, index = args
        if not isinstance(span, Span):
            return None
        if isinstance(index, types.SliceType):
            return None if index.has_step else span(span, types.slice2_type)
        axes = _index_type(index)
        return span.indexed(len(axes))(span, axes if len(axes) > 1 else types.intp)


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        span, index, _ = args
        if (
            not isinstance(span, Span)
            or isinstance(index, types.SliceType)
            or len(_index_type(index)) != span.ndim
        ):
            return None
        return types.none(span, _index_type(index) if span.ndim > 1 else types.intp, _value_type(span.dtype))


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return types.intp(*args) if isinstance(args[0], Span) else None


def _indices(builder: Any, index: Any) -> list[Any]:
    return [index] if isinstance(index.type, ir.IntType) else cgutils.unpack_tuple(builder, index)


def _item(context: Any, builder: Any, kind: Span, span: Any, index: Any) -> Any:
    data, shape = _locate(context, builder, kind, span, _indices(builder, index))
    return make_span(builder, data, shape) if shape else _read(context, builder, data, kind.dtype)


@lower_builtin(operator.getitem, Span, types.intp)
@lower_builtin(operator.getitem, Span, types.UniTuple)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _item(context, builder, signature.args[0], *args)


@lower_builtin(operator.getitem, Span, types.SliceType)
def _get_slice(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    bounds, (data, (length, *inner)) = (
        context.make_helper(builder, signature.args[1], args[1]),
        parts_of(builder, args[0]),
    )
    start, stop = (
        bounds.start,
        builder.select(builder.icmp_signed("<", bounds.stop, length), bounds.stop, length),
    )
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, start, builder.add(stop, cgutils.intp_t(1)))
    data = advance(builder, data, start, inner, signature.args[0].dtype)
    return make_span(builder, data, [builder.sub(stop, start), *inner])


@lower_builtin(operator.setitem, Span, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, _, given = signature.args
    data, _ = _locate(context, builder, kind, args[0], _indices(builder, args[1]))
    _write(context, builder, data, kind.dtype, args[2], given)
    return context.get_dummy_value()


@lower_builtin(len, Span)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], (1, 0))


@lower_builtin("getiter", Span)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.make_anonymous_struct(
        builder, [args[0], cgutils.alloca_once_value(builder, cgutils.intp_t(0))]
    )


@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    span, counter = builder.extract_value(args[0], 0), builder.extract_value(args[0], 1)
    index = builder.load(counter)
    more = builder.icmp_signed("<", index, builder.extract_value(span, (1, 0)))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_item(context, builder, signature.args[0].span, span, index))
        builder.store(cgutils.increment_index(builder, index), counter)


_next.__module__ = __name__  # numba-cuda passes over what seems to be Numba's own, as this wrapper does
lower_builtin("iternext", SpanIterator)(_next)


# Fields, `shape` and views.


@infer_getattr
class _RowFields(AttributeTemplate):
    key = Row

    def generic_resolve(self, row: Row, name: str) -> Any:
        return _value_type(row.dtype[name]) if name in (row.dtype.names or ()) else None


@lower_getattr_generic(Row)
def _get_field(context: Any, builder: Any, kind: Row, row: Any, name: str) -> Any:
    dtype, offset = kind.dtype.fields[name][:2]  # pyright: ignore[reportOptionalSubscript]
    return _read(context, builder, builder.gep(row, [cgutils.intp_t(offset)], inbounds=True), dtype, name)


@lower_setattr_generic(Row)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    dtype, offset = signature.args[0].dtype.fields[name][:2]
    address = builder.gep(args[0], [cgutils.intp_t(offset)], inbounds=True)
    _write(context, builder, address, dtype, args[1], signature.args[1], name)


make_attribute_wrapper(Span, "shape", "shape")


@intrinsic
def _as_records(typing: Any, span: Any, dtype: Any) -> Any:
    viewed = Span(as_dtype(dtype.dtype), 1)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data, (length,) = parts_of(builder, args[0])
        return make_span(
            builder,
            data,
            [builder.udiv(length, cgutils.intp_t(viewed.dtype.itemsize // span.dtype.itemsize))],
        )

    return viewed(span, dtype), generate


# (floats, dtype): a flat run of floats as records whose fields are all floats.
as_records: Any = _as_records


# The door.


def _lightened(kind: Any) -> Any:
    if isinstance(kind, types.Array):
        if kind.layout != "C":
            raise TypeError("a kernel takes only C-contiguous arrays")
        return Span(as_dtype(kind.dtype), kind.ndim)
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types(
            [_lightened(item) for item in kind], getattr(kind, "instance_class", None)
        )
    return kind


def _lighten(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        return make_span(
            builder,
            builder.bitcast(array.data, cgutils.voidptr_t),
            cgutils.unpack_tuple(builder, array.shape),
        )
    if isinstance(kind, types.BaseTuple):
        items = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
        return context.make_tuple(
            builder, _lightened(kind), [_lighten(context, builder, *item) for item in items]
        )
    return value


@intrinsic
def _as_spans(typing: Any, value: Any) -> Any:
    return _lightened(value)(value), lambda context, builder, _, args: _lighten(
        context, builder, value, args[0]
    )


# (value): an array as a Span; in a tuple, every array.
as_spans: Any = _as_spans
