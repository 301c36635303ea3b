"""qgate: a quality gate for dbt. The typed functions behind the commands are in `dbt_qgate.api`."""

__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    # dbt reads `plugins` from every dbt_* module. Importing it only then keeps `qgate --help` quick.
    if name == "plugins":
        from dbt_qgate.warehouse.plugin import QgatePlugin

        return [QgatePlugin]
    raise AttributeError(name)
