"""Filling, copying, searching and prefetching whole spans inside kernels: many times quicker than a loop."""

# Numba's extension interface has no type annotations.
# pyright: reportAttributeAccessIssue=false, reportCallIssue=false

from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from .loops import has_masks
from .spans import Span, advance, make_span, parts_of

SHORT_LANES = 8
_CACHE_LINE = 64
_FEW_LINES = 3
_LANES = 64  # the elements that `where_nonzero` tests at once: one for each bit of a word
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


def _prefetch_lines(builder: Any, data: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [data.type, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for line in range(_FEW_LINES):
        address = builder.gep(data, [cgutils.intp_t(line * _CACHE_LINE)])
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])


@intrinsic
def _prefetch(typing: Any, span: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if _on_gpu(context):
            return
        data, size = _bytes(builder, span, args[0])
        start = builder.neg(builder.urem(builder.ptrtoint(data, size.type), size.type(_CACHE_LINE)))
        stride = size.type(_FEW_LINES * _CACHE_LINE)
        with cgutils.for_range_slice(builder, start, size, stride) as (offset, _):
            _prefetch_lines(builder, builder.gep(data, [offset]))

    return types.none(span), generate


@intrinsic
def _prefetch_start(typing: Any, span: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if not _on_gpu(context):
            _prefetch_lines(builder, parts_of(builder, args[0])[0])

    return types.none(span), generate


@intrinsic
def _runs_on_gpu(typing: Any) -> Any:
    return types.boolean(), lambda context, builder, signature, args: cgutils.bool_t(_on_gpu(context))


@intrinsic
def _flattened(typing: Any, span: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data, shape = parts_of(builder, args[0])
        return make_span(builder, data, [reduce(builder.mul, shape)])

    return Span(span.dtype, 1)(span), generate


@intrinsic
def _lower_to_sum(typing: Any, target: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes, word = ir.VectorType(ir.IntType(16), SHORT_LANES), ir.IntType(64)
        places = [builder.bitcast(parts_of(builder, span)[0], lanes.as_pointer()) for span in args]
        old, *terms = (builder.load(place, align=2) for place in places)
        total = builder.add(*terms)
        new = builder.select(builder.icmp_signed("<", total, old), total, old)
        builder.store(new, places[0], align=2)
        changes = builder.bitcast(builder.xor(new, old), ir.VectorType(word, 2))
        halves = (builder.extract_element(changes, cgutils.int32_t(half)) for half in range(2))
        return builder.icmp_unsigned("!=", builder.or_(*halves), word(0))

    return types.boolean(target, first, second), generate


class _Nonzeros(types.SimpleIteratorType):
    def __init__(self, span: Span) -> None:
        self.span = span
        super().__init__(f"nonzeros({span})", types.intp)


@register_model(_Nonzeros)
class _NonzerosModel(models.StructModel):
    def __init__(self, manager: Any, iterator: _Nonzeros) -> None:
        word = types.EphemeralPointer(types.intp)
        super().__init__(manager, iterator, [("span", iterator.span), ("tested", word), ("bits", word)])


@intrinsic
def _where_nonzero(typing: Any, span: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = (cgutils.alloca_once_value(builder, cgutils.intp_t(0)) for _ in range(2))
        return cgutils.make_anonymous_struct(builder, [args[0], *words])

    return (_Nonzeros(span)(span), generate) if span.ndim == 1 and span.dtype.kind in "iub" else None


def _nonzero_bits(context: Any, builder: Any, address: Any, left: Any, unit: Any) -> Any:
    """A bit for each of the next elements that is not 0. Nothing is read beyond the `left` that remain."""
    units, word = builder.bitcast(address, unit.as_pointer()), left.type

    def bit_of(place: Any) -> Any:
        return builder.zext(cgutils.is_true(builder, builder.load(builder.gep(units, [place]))), word)

    if _on_gpu(context):
        return bit_of(word(0))
    block, flags = ir.VectorType(unit, _LANES), ir.VectorType(cgutils.bool_t, _LANES)
    address, bits = builder.bitcast(address, block.as_pointer()), cgutils.alloca_once_value(builder, word(0))

    def keep(values: Any) -> None:
        builder.store(builder.bitcast(builder.icmp_unsigned("!=", values, block(None)), word), bits)

    with builder.if_else(builder.icmp_signed("<", left, word(_LANES))) as (partial, whole):
        with partial:
            if has_masks(context):
                kind = ir.FunctionType(block, [address.type, cgutils.int32_t, flags, block])
                name = f"llvm.masked.load.v{_LANES}i{unit.width}.p0"
                load = cgutils.get_or_insert_function(builder.module, kind, name)
                inside = builder.bitcast(builder.sub(builder.shl(word(1), left), word(1)), flags)
                keep(builder.call(load, [address, cgutils.int32_t(1), inside, block(None)]))
            else:
                with cgutils.for_range(builder, left) as loop:
                    bit = builder.shl(bit_of(loop.index), loop.index)
                    builder.store(builder.or_(builder.load(bits), bit), bits)
        with whole:
            keep(builder.load(address, align=1))
    return builder.load(bits)


@iternext_impl(RefType.UNTRACKED)
def _next_nonzero(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    span, tested, bits = (builder.extract_value(args[0], field) for field in range(3))
    (data, (length,)), dtype = parts_of(builder, span), signature.args[0].span.dtype
    lanes, word = 1 if _on_gpu(context) else _LANES, length.type
    ask, look, test, done = map(builder.append_basic_block, ("ask", "look", "test", "done"))
    builder.branch(ask)
    builder.position_at_end(ask)
    builder.cbranch(cgutils.is_true(builder, builder.load(bits)), done, look)
    builder.position_at_end(look)
    start = builder.load(tested)
    builder.cbranch(builder.icmp_signed("<", start, length), test, done)
    builder.position_at_end(test)
    address, unit = advance(builder, data, start, [], dtype), ir.IntType(8 * dtype.itemsize)
    builder.store(_nonzero_bits(context, builder, address, builder.sub(length, start), unit), bits)
    builder.store(builder.add(start, word(lanes)), tested)
    builder.branch(ask)
    builder.position_at_end(done)
    waiting, first = builder.load(bits), builder.sub(builder.load(tested), word(lanes))
    result.set_valid(cgutils.is_true(builder, waiting))
    result.yield_(first if lanes == 1 else builder.add(first, builder.cttz(waiting, cgutils.false_bit)))
    builder.store(builder.and_(waiting, builder.sub(waiting, word(1))), bits)


_next_nonzero.__module__ = __name__  # as in spans.py
lower_builtin("iternext", _Nonzeros)(_next_nonzero)
lower_builtin("getiter", _Nonzeros)(lambda context, builder, signature, args: args[0])

# (integers): for a loop, the places that do not hold 0, in order. The zeros cost next to nothing and cause
# no mispredicted branches. The loop must be in the calling function, and not change the later elements.
where_nonzero: Any = _where_nonzero
# (target, first, second), each SHORT_LANES of int16: lower each number of the target to the sum of the
# others, where that is less. Returns whether any was.
lower_to_sum: Any = _lower_to_sum
# (): a constant.
runs_on_gpu: Any = _runs_on_gpu
# (span): the same memory with one axis. A loop over that is vectorised.
flattened: Any = _flattened
# (span): start fetching all of it.
prefetch: Any = _prefetch
# (span): the same for its first few cache lines: of a list, all that is usually in use.
prefetch_start: Any = _prefetch_start
# (span, byte): set every byte; with 0 it clears numbers and records alike.
fill_bytes: Any = _fill_bytes
# (target, source): copy a span to the start of another of its dtype, which it must not overlap.
copy_into: Any = _copy_into
