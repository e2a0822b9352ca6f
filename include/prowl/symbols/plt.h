// Names for the stubs through which an object calls into others. No symbol table has them.
#ifndef PROWL_SYMBOLS_PLT_H
#define PROWL_SYMBOLS_PLT_H

#include "prowl/symbols/symbol_table.h"

// Adds "NAME@plt" for each stub to a sorted table, and sorts it again.
void plt_add_symbols(struct symbol_table *table, const struct elf_file *binary);

#endif
