// The instructions around some addresses of a binary, from objdump. x86 code can only be decoded from the
// start of an instruction, so the bounds of functions matter.
#ifndef PROWL_CODE_DISASSEMBLY_H
#define PROWL_CODE_DISASSEMBLY_H

#include "prowl/code/tools.h"
#include "prowl/symbols/object.h"

struct address_range {
    uint64_t start, end;
};

struct instruction {
    uint64_t address, end;
    uint64_t target; // of a direct jump; else 0
    const char *text;
};

// A zeroed one is empty.
struct disassembly {
    VEC(struct instruction) instructions; // by address
    struct arena texts;
    struct text problem; // why objdump gave none; raw
};

// The most separate pieces of code that are disassembled. Each is a run of objdump.
enum { DISASSEMBLY_PIECES = 16 };

typedef VEC(uint64_t) address_vec;

// The bounds of the function that holds an address. Empty if they are unknown, or too wide to list.
struct address_range listable_function_at(struct object *binary, uint64_t address);

// Takes whole functions where their bounds are known. `addresses` rise; elsewhere each starts an instruction.
// `objdump` is a program, its arguments or both, with blanks between; NULL for the default.
void disassemble(struct disassembly *out, struct object *binary, struct tools *tools, const char *objdump,
                 const address_vec *addresses);

// Appends the instructions in objdump's output that start within `range`.
void disassembly_parse(struct disassembly *out, struct span output, struct address_range range);

// The instruction that holds the address, or NULL.
const struct instruction *disassembly_find(const struct disassembly *disassembly, uint64_t address);
void disassembly_free(struct disassembly *disassembly);

#endif
