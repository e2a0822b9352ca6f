// One ELF file, mapped or in memory, of either word size and byte order.
#ifndef PROWL_SYMBOLS_ELF_FILE_H
#define PROWL_SYMBOLS_ELF_FILE_H

#include "prowl/base/text.h"
#include "prowl/base/vec.h"

#include <gelf.h>

struct segment {
    uint64_t offset, address, size;
};

// It holds no descriptor, so thousands may be open.
struct elf_file {
    Elf *elf;
    GElf_Ehdr header;
    char *path;     // NULL for one in memory
    char *bytes;    // of one in memory
    char *build_id; // in hexadecimal; may be empty
    int64_t modified;
    VEC(struct segment) code; // none in a file that holds only debug information
};

// Both give NULL for anything but an ELF file.
struct elf_file *elf_file_open(const char *path);
// Takes over `bytes`.
struct elf_file *elf_file_from_memory(char *bytes, size_t size);
// The code that the kernel maps into this process as "[vdso]"; NULL if there is none.
struct elf_file *elf_file_own_vdso(void);
// Takes NULL too.
void elf_file_close(struct elf_file *file);

struct section {
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name;
};

// Steps from a zeroed section through those that have content.
bool elf_file_next_section(const struct elf_file *file, struct section *section);
// The first of that name that has content; a zeroed one if there is none.
struct section elf_file_section(const struct elf_file *file, const char *name);
// As stored. Empty for a zeroed section, and for one that can't be read.
struct span section_bytes(struct section section);
// What the file holds from an address to the end of its segment; empty if nothing.
struct span elf_file_bytes_at(const struct elf_file *file, uint64_t address);
bool elf_file_has_dwarf(const struct elf_file *file);

void add_hexadecimal(struct text *out, struct span bytes);
// Appends the build id of a file, or of this machine's "[vdso]", in hexadecimal. False if it has none.
bool file_build_id(const char *path, struct text *hex);

#endif
