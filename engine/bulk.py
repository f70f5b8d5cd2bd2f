"""Filling, copying and prefetching whole spans inside kernels: many times quicker than a loop."""

# Numba's extension interface has no type annotations.
# pyright: reportAttributeAccessIssue=false, reportCallIssue=false

from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from .spans import Span, advance, parts_of

_CACHE_LINE = 64


def _bytes(builder: Any, kind: Span, span: Any) -> tuple[Any, Any]:
    data, shape = parts_of(builder, span)
    return data, reduce(builder.mul, shape, cgutils.intp_t(kind.dtype.itemsize))


@intrinsic
def _fill_bytes(typing: Any, span: Any, byte: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, *_bytes(builder, span, args[0]), args[1])

    return types.none(span, types.uint8), generate


@intrinsic
def _copy_into(typing: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        (to, room), (data, size) = _bytes(builder, target, args[0]), _bytes(builder, source, args[1])
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, size, builder.add(room, cgutils.intp_t(1)))
        cgutils.raw_memcpy(builder, to, data, size, 1)

    return (types.none(target, source), generate) if target.dtype == source.dtype else None


@intrinsic
def _stream_into(typing: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        (to, _), (data, size) = _bytes(builder, target, args[0]), _bytes(builder, source, args[1])
        line, width = ir.VectorType(cgutils.int32_t, _CACHE_LINE // 4).as_pointer(), size.type(_CACHE_LINE)
        head = builder.and_(builder.neg(builder.ptrtoint(to, size.type)), size.type(_CACHE_LINE - 1))
        head = builder.select(builder.icmp_signed("<", head, size), head, size)
        tail = builder.sub(size, builder.urem(builder.sub(size, head), width))
        cgutils.raw_memcpy(builder, to, data, head, 1)
        with cgutils.for_range_slice(builder, head, tail, width) as (offset, _):
            value = builder.load(builder.bitcast(builder.gep(data, [offset]), line), align=1)
            store = builder.store(value, builder.bitcast(builder.gep(to, [offset]), line), align=_CACHE_LINE)
            store.set_metadata("nontemporal", builder.module.add_metadata([cgutils.int32_t(1)]))
        cgutils.raw_memcpy(
            builder, builder.gep(to, [tail]), builder.gep(data, [tail]), builder.sub(size, tail), 1
        )

    return (types.none(target, source), generate) if target == source else None


@intrinsic(prefer_literal=True)
def _prefetch_next(typing: Any, row: Any, stride: Any, lines: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data, shape = parts_of(builder, args[0])
        data = advance(builder, data, args[1], shape, row.dtype)
        kind = ir.FunctionType(ir.VoidType(), [data.type, *[cgutils.int32_t] * 3])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in range(lines.literal_value):
            address = builder.gep(data, [cgutils.intp_t(line * _CACHE_LINE)])
            builder.call(prefetch, [address, *map(cgutils.int32_t, (0, 3, 1))])

    return (types.none(row, types.intp, lines), generate) if isinstance(lines, types.IntegerLiteral) else None


# (row, rows ahead, cache lines): start fetching a later row of the same array. Past its end nothing happens.
# Games lie too far apart for the processor to guess which memory comes next.
prefetch_next: Any = _prefetch_next
# (span, byte): set every byte; with 0 it clears numbers and records alike.
fill_bytes: Any = _fill_bytes
# (target, source): copy a span to the start of another of its dtype, which it must not overlap.
copy_into: Any = _copy_into
# (target, source): the same for spans of one length, but past the cache, where a batch of observations
# would push the games out.
stream_into: Any = _stream_into
