#include "prowl/code/elf.h"

#include <elf.h>
#include <string.h>

struct elf_reader {
    const struct regular_file *file;
    unsigned char header[sizeof(Elf64_Ehdr)];
    bool wide, big_endian;
};

static uint64_t number_at(const struct elf_reader *reader, const unsigned char *bytes, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[reader->big_endian ? i : size - 1 - i];
    return number;
}

#define MEMBER(reader, record, type, name)                                                                   \
    number_at(reader, (record) + offsetof(type, name), sizeof((type *)0)->name)
#define FIELD(reader, record, type, name)                                                                    \
    ((reader)->wide ? MEMBER(reader, record, Elf64_##type, name) : MEMBER(reader, record, Elf32_##type, name))
#define HEADER(reader, name) FIELD(reader, (reader)->header, Ehdr, name)
#define SIZE_OF(reader, type) ((reader)->wide ? sizeof(Elf64_##type) : sizeof(Elf32_##type))

static bool read_header(struct elf_reader *reader) {
    if (!regular_file_read(reader->file, 0, reader->header, sizeof reader->header))
        return false;
    reader->wide = reader->header[EI_CLASS] == ELFCLASS64;
    reader->big_endian = reader->header[EI_DATA] == ELFDATA2MSB;
    return memcmp(reader->header, ELFMAG, SELFMAG) == 0;
}

// To be freed. `*count` becomes 0 if the records are not all in the file.
static unsigned char *read_records(const struct elf_reader *reader, uint64_t offset, uint64_t *count,
                                   size_t size) {
    if (*count > reader->file->size / size)
        *count = 0;
    unsigned char *records = alloc_zeroed((size_t)*count, size);
    if (!regular_file_read(reader->file, offset, records, (size_t)*count * size))
        *count = 0;
    return records;
}

bool elf_read_segments(struct elf *elf, const struct regular_file *file) {
    struct elf_reader reader = {.file = file};
    if (!read_header(&reader))
        return false;
    uint64_t count = HEADER(&reader, e_phnum);
    unsigned char *records = read_records(&reader, HEADER(&reader, e_phoff), &count, SIZE_OF(&reader, Phdr));
    for (const unsigned char *record = records; count--; record += SIZE_OF(&reader, Phdr)) {
        struct segment segment = {FIELD(&reader, record, Phdr, p_offset),
                                  FIELD(&reader, record, Phdr, p_vaddr),
                                  FIELD(&reader, record, Phdr, p_filesz)};
        uint64_t type = FIELD(&reader, record, Phdr, p_type);
        if (type == PT_LOAD && FIELD(&reader, record, Phdr, p_flags) & PF_X)
            VEC_PUSH(&elf->segments, segment);
        if (type == PT_GNU_EH_FRAME)
            elf->unwind_index = segment;
    }
    free(records);
    return elf->segments.count > 0;
}

// Stripping keeps the unwinder's sorted table of where functions start. It is made of 32-bit words: the
// encodings, which every linker sets alike; a pointer; a count; then pairs, each a start and a pointer.
static void read_unwind_index(struct elf *elf, const struct elf_reader *reader) {
    enum { WORD = 4, FIRST_PAIR = 3 };
    uint64_t count = elf->unwind_index.size / WORD;
    unsigned char *words = read_records(reader, elf->unwind_index.offset, &count, WORD);
    if (count > FIRST_PAIR && memcmp(words, "\x01\x1b\x03\x3b", WORD) == 0) {
        struct address_range function = {0};
        for (size_t i = FIRST_PAIR; i < count; i += 2) {
            function.start = function.end;
            function.end =
                elf->unwind_index.address + (uint64_t)(int32_t)number_at(reader, words + i * WORD, WORD);
            if (function.start)
                VEC_PUSH(&elf->functions, function);
        }
    }
    free(words);
}

static void read_symbols(struct elf *elf, const struct elf_reader *reader, const unsigned char *section) {
    size_t size = SIZE_OF(reader, Sym);
    uint64_t count = FIELD(reader, section, Shdr, sh_size) / size;
    unsigned char *records = read_records(reader, FIELD(reader, section, Shdr, sh_offset), &count, size);
    // The lowest bit of an ARM function's address marks Thumb code.
    uint64_t mask = HEADER(reader, e_machine) == EM_ARM ? ~UINT64_C(1) : UINT64_MAX;
    for (const unsigned char *record = records; count--; record += size) {
        uint64_t start = FIELD(reader, record, Sym, st_value) & mask;
        if (ELF64_ST_TYPE(FIELD(reader, record, Sym, st_info)) == STT_FUNC)
            VEC_PUSH(&elf->functions,
                     (struct address_range){start, start + FIELD(reader, record, Sym, st_size)});
    }
    free(records);
}

void elf_read_functions(struct elf *elf, const struct regular_file *file) {
    struct elf_reader reader = {.file = file};
    if (!read_header(&reader))
        return;
    uint64_t count = HEADER(&reader, e_shnum);
    unsigned char *records = read_records(&reader, HEADER(&reader, e_shoff), &count, SIZE_OF(&reader, Shdr));
    const unsigned char *symbols = NULL;
    for (const unsigned char *record = records; count--; record += SIZE_OF(&reader, Shdr)) {
        uint64_t type = FIELD(&reader, record, Shdr, sh_type);
        if (type == SHT_SYMTAB || (type == SHT_DYNSYM && !symbols))
            symbols = record;
    }
    if (symbols)
        read_symbols(elf, &reader, symbols);
    read_unwind_index(elf, &reader);
    free(records);
}

void elf_free(struct elf *elf) {
    VEC_FREE(&elf->segments);
    VEC_FREE(&elf->functions);
}

uint64_t elf_address_at(const struct elf *elf, uint64_t offset) {
    VEC_EACH (const struct segment, segment, &elf->segments)
        if (offset - segment->offset < segment->size)
            return segment->address + (offset - segment->offset);
    return 0;
}

bool elf_has_code_at(const struct elf *elf, uint64_t address) {
    VEC_EACH (const struct segment, segment, &elf->segments)
        if (address - segment->address < segment->size)
            return true;
    return false;
}
