// The registers and the stack of one frame, as far as they are known.
#ifndef PROWL_SYMBOLS_UNWIND_CURSOR_H
#define PROWL_SYMBOLS_UNWIND_CURSOR_H

#include "prowl/base/span.h"

enum unwind_machine { UNWIND_X86_64, UNWIND_ARM64 };

enum { UNWIND_REGISTERS = 32 };

struct unwind_cursor {
    uint64_t pc;
    bool returns; // `pc` is a return address, so its instruction is at `pc - 1`
    enum unwind_machine machine;
    uint64_t registers[UNWIND_REGISTERS]; // by DWARF number
    uint32_t known;                       // a bit for each
    uint64_t stack_start;
    struct span stack;
};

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

#endif
