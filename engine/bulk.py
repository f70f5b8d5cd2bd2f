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
_WIDEST_STORE = 16  # bytes, of a GPU's thread


def _on_gpu(context: Any) -> bool:
    return type(context).__module__.startswith("numba.cuda")


def _typed(builder: Any, data: Any, offset: Any, unit: Any) -> Any:
    return builder.bitcast(builder.gep(data, [offset]), unit.as_pointer())


def _aligned_part(builder: Any, data: Any, size: Any, width: int) -> tuple[Any, Any]:
    """The offsets between which some bytes consist of whole, aligned blocks of this width."""
    head = builder.and_(builder.neg(builder.ptrtoint(data, size.type)), size.type(width - 1))
    head = builder.select(builder.icmp_signed("<", head, size), head, size)
    return head, builder.sub(size, builder.urem(builder.sub(size, head), size.type(width)))


def _bytes(builder: Any, kind: Span, span: Any) -> tuple[Any, Any]:
    data, shape = parts_of(builder, span)
    return data, reduce(builder.mul, shape, cgutils.intp_t(kind.dtype.itemsize))


@intrinsic
def _fill_bytes(typing: Any, span: Any, byte: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data, size = _bytes(builder, span, args[0])
        if not _on_gpu(context):
            cgutils.memset(builder, data, size, args[1])
            return
        # A GPU's memset stores byte by byte.
        head, tail = _aligned_part(builder, data, size, _WIDEST_STORE)
        word = builder.mul(builder.zext(args[1], cgutils.int32_t), cgutils.int32_t(0x01010101))
        block = ir.VectorType(word.type, _WIDEST_STORE // 4)(None)
        for lane in range(_WIDEST_STORE // 4):
            block = builder.insert_element(block, word, cgutils.int32_t(lane))
        cgutils.memset(builder, data, head, args[1])
        with cgutils.for_range_slice(builder, head, tail, size.type(_WIDEST_STORE)) as (offset, _):
            builder.store(block, _typed(builder, data, offset, block.type), align=_WIDEST_STORE)
        cgutils.memset(builder, builder.gep(data, [tail]), builder.sub(size, tail), args[1])

    return types.none(span, types.uint8), generate


@intrinsic
def _copy_into(typing: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        (to, room), (data, size) = _bytes(builder, target, args[0]), _bytes(builder, source, args[1])
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, size, builder.add(room, cgutils.intp_t(1)))
        if not _on_gpu(context):
            cgutils.raw_memcpy(builder, to, data, size, 1)
            return
        width = source.dtype.alignment
        with cgutils.for_range_slice(builder, size.type(0), size, size.type(width)) as (offset, _):
            value = builder.load(_typed(builder, data, offset, ir.IntType(8 * width)))
            builder.store(value, _typed(builder, to, offset, value.type))

    return (types.none(target, source), generate) if target.dtype == source.dtype else None


@intrinsic
def _draft_for(typing: Any, target: Any, draft: Any) -> Any:
    return target(target, draft), lambda context, builder, signature, args: args[0 if _on_gpu(context) else 1]


@intrinsic
def _publish(typing: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if _on_gpu(context):
            return
        (to, _), (data, size) = _bytes(builder, target, args[0]), _bytes(builder, source, args[1])
        line = ir.VectorType(cgutils.int32_t, _CACHE_LINE // 4)
        head, tail = _aligned_part(builder, to, size, _CACHE_LINE)
        cgutils.raw_memcpy(builder, to, data, head, 1)
        with cgutils.for_range_slice(builder, head, tail, size.type(_CACHE_LINE)) as (offset, _):
            value = builder.load(_typed(builder, data, offset, line), align=1)
            store = builder.store(value, _typed(builder, to, offset, line), align=_CACHE_LINE)
            store.set_metadata("nontemporal", builder.module.add_metadata([cgutils.int32_t(1)]))
        cgutils.raw_memcpy(
            builder, builder.gep(to, [tail]), builder.gep(data, [tail]), builder.sub(size, tail), 1
        )

    return (types.none(target, source), generate) if target == source else None


@intrinsic(prefer_literal=True)
def _prefetch_next(typing: Any, row: Any, stride: Any, lines: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if _on_gpu(context):
            return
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
# (target, scratch): where to write what is meant for the target. On a CPU that is the scratch, which is in
# the cache, as scattered writes to new memory stall. On a GPU it is the target itself.
draft_for: Any = _draft_for
# (target, draft): finish a draft. It goes past the cache, where a batch of observations would push games out.
publish: Any = _publish
