"""Tells LLVM how to compile a kernel's loops and branches for the CPU.

LLVM takes every loop to be long, and gives it vector and unrolled versions with tests to choose between them.
A loop over fleets or borders is over before those tests pay, so loops are left plain unless a kernel asks.
"""

# Numba's extension interface has no type annotations.
# pyright: reportAttributeAccessIssue=false, reportAssignmentType=false, reportOptionalMemberAccess=false
# pyright: reportIncompatibleMethodOverride=false

from typing import Any

from llvmlite import ir
from numba.core import config
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

_Hints = dict[str, list[Any]]
_ONE, _YES = ir.IntType(32)(1), ir.IntType(1)(1)
_PLAIN: _Hints = {"unroll.runtime.disable": [], "isvectorized": [_ONE]}
_VECTORS: _Hints = {"unroll.runtime.disable": [], "interleave.count": [_ONE]}
_MASKED_VECTORS: _Hints = _VECTORS | {"vectorize.predicate.enable": [_YES]}  # no scalar loop for the rest

wide_functions: set[Any] = set()  # those whose loops are worth vectors


def has_masks(context: Any) -> bool:
    """Whether the processor can read and write part of a vector."""
    return "+avx512bw" in context.codegen().magic_tuple()[2]


class _HintingLower(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        graph, self._loop_ends = compute_cfg_from_blocks(self.blocks), list[Any]()
        for header, loop in graph.loops().items():
            # LLVM reads hints from the jump back, and may turn the header's test into that jump.
            latches = {label for label, _ in graph.predecessors(header)} & loop.body
            self._loop_ends += [self.blocks[label] for label in (header, *latches)]

    def post_block(self, block: Any) -> None:
        super().post_block(block)
        jump = self.builder.basic_block.terminator
        if any(block is end for end in self._loop_ends):
            jump.set_metadata("llvm.loop", self._loop_node())
        elif isinstance(jump, ir.ConditionalBranch):  # each game goes its own way, so prefer no branch
            jump.set_metadata("unpredictable", self.module.add_metadata([]))

    def _loop_node(self) -> Any:
        hints, node = _PLAIN, self.module.add_metadata
        if self.func_ir.func_id.func in wide_functions:
            hints = _MASKED_VECTORS if has_masks(self.context) else _VECTORS
        loop = node([node([f"llvm.loop.{name}", *values]) for name, values in hints.items()])
        if loop.operands[0] is not loop:
            loop.operands = (loop, *loop.operands)  # LLVM knows a loop's node by its naming itself
        return loop


@register_pass(mutates_CFG=True, analysis_only=False)
class _HintingLowering(NativeLowering):
    _name = "starseat_lowering"
    lowering_class = _HintingLower

    def run_pass(self, state: Any) -> bool:
        """With LLVM's merging of like statements into one vector statement, which Numba leaves off."""
        usual, config.SLP_VECTORIZE = config.SLP_VECTORIZE, 1
        try:
            return super().run_pass(state)
        finally:
            config.SLP_VECTORIZE = usual


class HintingCompiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_HintingLowering if step is NativeLowering else step, name) for step, name in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]
