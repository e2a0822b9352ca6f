// The DWARF expressions of unwind rules, which signal frames, PLT stubs and realigned stacks need.
#ifndef PROWL_SYMBOLS_UNWIND_EXPRESSION_H
#define PROWL_SYMBOLS_UNWIND_EXPRESSION_H

#include "prowl/symbols/unwind.h"

#include <elfutils/libdw.h>

static inline bool cursor_register(const struct unwind_cursor *cursor, uint64_t number, uint64_t *value) {
    if (number >= UNWIND_REGISTERS || !(cursor->known >> number & 1))
        return false;
    *value = cursor->registers[number];
    return true;
}

// False outside the copy of the stack.
static inline bool cursor_memory(const struct unwind_cursor *cursor, uint64_t address, uint64_t *value) {
    uint64_t offset = address - cursor->stack_start;
    if (cursor->stack.length < sizeof *value || offset > cursor->stack.length - sizeof *value)
        return false;
    memcpy(value, cursor->stack.data + offset, sizeof *value);
    return true;
}

// What the operations leave on top. `frame` is the canonical frame address. False if they need a register or
// memory that was not recorded, or an operation that unwind tables don't use.
bool unwind_evaluate(const struct unwind_cursor *cursor, const Dwarf_Op *operations, size_t count,
                     uint64_t frame, uint64_t *result);

#endif
