// The files of an object that was found, and the tables made of them when first needed. For this layer only.
#ifndef PROWL_SYMBOLS_OBJECT_TABLES_H
#define PROWL_SYMBOLS_OBJECT_TABLES_H

#include "prowl/base/hash.h"
#include "prowl/symbols/dwarf_scopes.h"
#include "prowl/symbols/object.h"
#include "prowl/symbols/symbol_table.h"

struct object_tables {
    const struct finder *finder;
    struct elf_file *binary;
    // Each may be NULL: a separate debug file, what that shares with others, and the symbols packed into the
    // binary.
    struct elf_file *debug, *shared, *packed;
    uint64_t
        debug_shift; // turns the debug file's addresses into the binary's, which prelinking may have moved
    bool has_sought_debug, has_read_symbols, has_read_bounds, has_read_dwarf;

    struct symbol_table symbols, bounds;
    struct go_table *go; // may be NULL
    Dwarf *dwarf, *shared_dwarf;
    struct dwarf_scopes *dwarf_scopes;

    struct id_map asked;             // addresses whose scopes are wanted or known
    VEC(struct scope_query) queries; // beside it
    size_t answered;
    scope_vec scopes;

    Dwarf_CFI *unwind_table;         // NULL until a rule is asked for, and if there is none
    struct id_map unwound;           // offsets
    VEC(struct unwind_rule *) rules; // beside it; each is one allocation, or NULL
};

// The object's debug information; NULL if there is none.
Dwarf *object_dwarf(struct object *object);

#endif
