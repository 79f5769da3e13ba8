"""Numba decorators that cache compiled code on disk when a cache directory is writable."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from numba import config, njit
from numba.core.caching import FunctionCache

from corefsieve.utils.files import get_cache_directory

_PACKAGE_DIRECTORY = Path(__file__).parent.parent
_IMPORT_PATTERN = re.compile(r"(?m)^(?:lazy )?from (corefsieve[\w.]*) import (\([^)]*\)|.*)")


def compile_cached[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a `function` that is called from Python. It releases the GIL."""
    return _compile_with_cache(function)


def compile_without_refcounts[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `compile_cached`, for a `function` that allocates no arrays.

    Reference counting of its array arguments would otherwise take most of its run time.
    """
    return _compile_with_cache(function, _nrt=False)


def compile_inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a `function` for inlining into `compile_without_refcounts` functions. Python cannot call it."""
    return cast(Function, njit(_nrt=False, forceinline=True, no_cpython_wrapper=True)(function))  # type: ignore[call-overload]


class _RecoveringCache(FunctionCache):
    """The cache that `njit(cache=True)` installs, except that a damaged file is a miss and is overwritten."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:  # Unpickling damaged data can raise any exception.
            try:
                self.flush()  # type: ignore[no-untyped-call]
            except OSError:
                self.disable()  # type: ignore[no-untyped-call]
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # On a full disk, the compiled function is still usable.
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def _compile_with_cache[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    """Cache in our directory, else in Numba's default locations. If none is writable, compile in every process."""
    # Cache files in the package directory would survive an uninstall and shadow a later editable install.
    settings = vars(config)
    configured_directory = settings["CACHE_DIR"]
    cache_root = configured_directory or get_cache_directory() / "kernels"
    settings["CACHE_DIR"] = str(Path(cache_root, compute_cache_key(function.__module__)))
    try:
        dispatcher: Any = njit(nogil=True, **options)(function)
        with suppress(RuntimeError):  # No cache directory is writable.
            dispatcher._cache = _RecoveringCache(function)  # type: ignore[no-untyped-call]
        return cast(Function, dispatcher)
    finally:
        settings["CACHE_DIR"] = configured_directory


@cache
def compute_cache_key(module: str, package_directory: Path = _PACKAGE_DIRECTORY) -> str:
    """Hash the source of `module` and of every module of the package that it imports, directly or not.

    Numba compiles imported constants and inlined functions into a function, but checks only the function's own file.
    """
    modules = [module]
    for name in modules:
        modules += [imported for imported in _read_module(name, package_directory).imports if imported not in modules]
    return hashlib.sha256(b"".join(_read_module(name, package_directory).source for name in modules)).hexdigest()[:12]


class _Module(NamedTuple):
    source: bytes
    imports: list[str]
    """Dotted names that may be modules of the package."""


@cache
def _read_module(name: str, package_directory: Path) -> _Module:
    path = package_directory.joinpath(*name.split(".")[1:])
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    source, imports = file.read_bytes() if file.is_file() else b"", list[str]()
    for parent, members in _IMPORT_PATTERN.findall(source.decode()):
        imports.append(parent)
        if parent.count(".") < 2:  # A package, whose members may be modules.
            imports += [f"{parent}.{member}" for member in re.findall(r"\w+", members)]
    return _Module(source, list(dict.fromkeys(imports)))
