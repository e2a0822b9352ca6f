// Finds the callers of sampled code from its registers and a copy of its stack, by the DWARF unwind tables.
#ifndef PROWL_SYMBOLS_UNWIND_H
#define PROWL_SYMBOLS_UNWIND_H

#include "prowl/symbols/object.h"
#include "prowl/symbols/unwind_cursor.h"

// `values` has a 64-bit value, not aligned, for each bit of `mask`, which numbers registers as perf does.
// `stack` starts at the stack pointer. False if that or the program counter is not among them.
bool unwind_start(struct unwind_cursor *cursor, enum unwind_machine machine, uint64_t mask,
                  const void *values, struct span stack);

// How to leave the code at an offset in the object's file; NULL if its tables don't say. Rules are cached,
// and last as long as the object.
const struct unwind_rule *unwind_rule_at(struct object *object, uint64_t offset);

enum unwind_outcome {
    UNWIND_STEPPED,      // the cursor is at the caller
    UNWIND_OUTERMOST,    // the stack is whole
    UNWIND_OUT_OF_STACK, // too little of it was copied
    UNWIND_LOST,         // there is no rule, or it leads nowhere
};

// `rule` is the one for `pc - returns`. With NULL, the frame pointer is tried. Every walk comes to an end.
enum unwind_outcome unwind_step(struct unwind_cursor *cursor, const struct unwind_rule *rule);

#endif
