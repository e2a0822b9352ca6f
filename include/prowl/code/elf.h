// The little that is needed of an ELF file, of either word size and byte order.
#ifndef PROWL_CODE_ELF_H
#define PROWL_CODE_ELF_H

#include "prowl/base/vec.h"
#include "prowl/symbols/regular_file.h"

struct address_range {
    uint64_t start, end;
};

struct segment {
    uint64_t offset, address, size;
};

struct elf {
    VEC(struct segment) segments; // of code
    struct segment unwind_index;
    VEC(struct address_range) functions; // the more exact first; empty until `elf_read_functions`
};

// False if it is not an ELF file with code in it.
bool elf_read_segments(struct elf *elf, const struct regular_file *file);
void elf_read_functions(struct elf *elf, const struct regular_file *file);
void elf_free(struct elf *elf);

// The address of the code at an offset in the file; 0 if there is none.
uint64_t elf_address_at(const struct elf *elf, uint64_t offset);
bool elf_has_code_at(const struct elf *elf, uint64_t address);

#endif
