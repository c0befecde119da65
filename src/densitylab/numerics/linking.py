"""Makes a compiled function give the same bits whether it is new or loaded from the cache.

numba links a copy of each callee into its caller and optimises it again, which may reorder its
sums. The copy is a weak symbol, so whichever version was loaded first would run. numba has no
option for this, so this module extends its compiler, and pyproject.toml bounds its version.
"""

from typing import Any, override

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _InternalLinkageLibrary(JITCodeLibrary):
    """Code library whose copies of callees have internal linkage in the machine code."""

    @override
    def _finalize_final_module(self) -> None:
        module: Any = vars(self)["_final_module"]
        copies = [f for f in module.functions if f.linkage == Linkage.linkonce_odr]
        for function in copies:
            function.linkage = Linkage.internal
        super()._finalize_final_module()
        for function in copies:  # so that indirect callers can still merge them
            function.linkage = Linkage.linkonce_odr


class SelfContainedCompiler(Compiler):
    """Compiler whose machine code always calls its own copies of callees."""

    @override
    def compile_extra(self, func: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = _InternalLinkageLibrary(codegen, func.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(func)
