"""Modules that are imported when first used, for rules that run too often to have an import of their own."""

from importlib import import_module


class _Deferred:
    __slots__ = ("__dict__", "_module")

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> object:
        """From here on it shares the module's names, so a later use costs nothing."""
        module = import_module(self._module)
        self.__dict__ = vars(module)
        return getattr(module, name)


def defer(names: dict[str, object], package: str, modules: str) -> None:
    """As `from package import modules`, which stands under `TYPE_CHECKING` for mypy and import-linter to see.

    >>> defer(globals(), "rollkeeper.core.board", "colours hexes")
    >>> colours.COLOURS[0]
    'red'
    """
    names |= {module: _Deferred(f"{package}.{module}") for module in modules.split()}
