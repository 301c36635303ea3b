"""Spares dbt work that it would repeat each time it starts."""

import functools
import gc
import hashlib
from typing import Any


def skip_stack_walks() -> None:
    """An adapter walks the call stack to label each of its flags: seconds, in a program with many modules."""
    from dbt_common.behavior_flags import BehaviorFlagRendered

    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")


@functools.cache
def spare_modules_from_collection() -> None:
    """Each full garbage collection would spend a tenth of a second on dbt's modules, which never go."""
    gc.freeze()


def cache_compiled_macros() -> None:
    """Keep the package's compiled macros between processes."""
    import jinja2
    from dbt_common.clients import jinja

    compile_anew = jinja.TemplateCache.get_node_template
    if compile_anew.__module__ == __name__:
        return
    try:
        stored = jinja2.FileSystemBytecodeCache(pattern="qgate-%s.cache")
    except (OSError, RuntimeError):  # There is no private temporary folder.
        return
    environment = jinja.get_environment()

    def get_node_template(cache: Any, macro: Any) -> Any:
        source = macro.macro_sql
        if source not in cache.file_cache and getattr(macro, "package_name", None) == "qgate":
            name = hashlib.sha256(f"{jinja.__file__} {jinja2.__version__} {source}".encode()).hexdigest()
            loader = jinja2.FunctionLoader(lambda _: source)
            cache.file_cache[source] = loader.load(environment, name, environment.globals)
        return compile_anew(cache, macro)

    environment.bytecode_cache = stored
    jinja.TemplateCache.get_node_template = get_node_template
