// The DWARF expressions of unwind rules, which signal frames, PLT stubs and realigned stacks need.
#ifndef PROWL_SYMBOLS_UNWIND_EXPRESSION_H
#define PROWL_SYMBOLS_UNWIND_EXPRESSION_H

#include "prowl/symbols/unwind_cursor.h"

#include <elfutils/libdw.h>

// What the operations leave on top. `frame` is the canonical frame address. False if they need a register or
// memory that was not recorded, or an operation that unwind tables don't use.
bool unwind_evaluate(const struct unwind_cursor *cursor, const Dwarf_Op *operations, size_t count,
                     uint64_t frame, uint64_t *result);

#endif
