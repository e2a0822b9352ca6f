// The functions of an object, by address.
#ifndef PROWL_SYMBOLS_SYMBOL_TABLE_H
#define PROWL_SYMBOLS_SYMBOL_TABLE_H

#include "prowl/base/arena.h"
#include "prowl/symbols/elf_file.h"
#include "prowl/symbols/symbol.h"

struct table_symbol {
    struct symbol symbol;
    bool sized;   // else it reaches to the next one, or to the end of its section
    uint8_t rank; // among the names of one address, the highest wins
};

// A zeroed table is empty. Its names last as long as their files.
struct symbol_table {
    VEC(struct table_symbol) list;
    struct arena names; // those that no file holds
};

// Adds the code symbols in the file's section of that type, with `shift` added to their addresses.
// False if there is no such section. If it can't be read, says so in `damage`.
bool symbol_table_read(struct symbol_table *table, const struct elf_file *file, uint32_t type, uint64_t shift,
                       struct text *damage);
// Call it after adding symbols, and before finding any.
void symbol_table_sort(struct symbol_table *table);
// NULL if none holds the address.
const struct table_symbol *symbol_table_find(const struct symbol_table *table, uint64_t address);
void symbol_table_free(struct symbol_table *table);

#endif
