"""The largest input that the readers take. docs/files.md states each of these."""

MIB = 1024 * 1024

COLUMNS = 1000
CELL_BYTES = 16 * MIB
ROW_BYTES = 32 * MIB
JSON_BYTES = 256 * MIB
JSON_VALUES = 10_000_000
UNPACKED_WORKBOOK_BYTES = 1024 * MIB
