// Where functions start and end, by the unwind table, which stripping keeps.
#ifndef PROWL_SYMBOLS_FUNCTION_BOUNDS_H
#define PROWL_SYMBOLS_FUNCTION_BOUNDS_H

#include "prowl/symbols/symbol_table.h"

// Fills an empty table with symbols that have no names.
void function_bounds_read(struct symbol_table *table, const struct elf_file *binary);

#endif
