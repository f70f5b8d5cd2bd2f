"""Tells LLVM how to compile a kernel's loops for the CPU.

LLVM takes every loop to be long, and gives it vector and unrolled versions with tests to choose between them.
A loop over fleets or borders is over before those tests pay, so loops are left plain unless a kernel asks.
"""

# Numba's extension interface has no type annotations.
# pyright: reportAttributeAccessIssue=false, reportIncompatibleMethodOverride=false

from typing import Any

from llvmlite import ir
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


class _HintingLower(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        dominators = compute_cfg_from_blocks(self.blocks).dominators()
        self._latches = [
            block
            for label, block in self.blocks.items()
            if dominators[label].intersection(block.terminator.get_targets())
        ]

    def post_block(self, block: Any) -> None:
        super().post_block(block)
        if any(block is latch for latch in self._latches):
            self.builder.basic_block.terminator.set_metadata("llvm.loop", self._loop_node())

    def _loop_node(self) -> Any:
        hints, node = _PLAIN, self.module.add_metadata
        if self.func_ir.func_id.func in wide_functions:
            hints = _MASKED_VECTORS if "+avx512bw" in self.context.codegen().magic_tuple()[2] else _VECTORS
        loop = node([node([f"llvm.loop.{name}", *values]) for name, values in hints.items()])
        if loop.operands[0] is not loop:
            loop.operands = (loop, *loop.operands)  # LLVM knows a loop's node by its naming itself
        return loop


@register_pass(mutates_CFG=True, analysis_only=False)
class _HintingLowering(NativeLowering):
    _name = "starseat_lowering"
    lowering_class = _HintingLower


class HintingCompiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_HintingLowering if step is NativeLowering else step, name) for step, name in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]
