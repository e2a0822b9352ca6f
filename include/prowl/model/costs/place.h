// A line or an instruction, and a jump between two.
#ifndef PROWL_MODEL_COSTS_PLACE_H
#define PROWL_MODEL_COSTS_PLACE_H

#include "prowl/base/strings.h"

// Unknown fields are 0.
struct place {
    string_id file;
    uint32_t line;
    uint64_t address; // as the object's own symbol table has it
};

struct jump_site {
    struct place from, to;
    uint32_t to_function;
    bool conditional;
    int64_t taken, executed; // equal for an unconditional jump
};

#endif
