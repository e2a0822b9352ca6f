#include "prowl/symbols/elf_file.h"

#include "prowl/symbols/regular_file.h"

#include <elfutils/libdwelf.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

static void choose_version(void) {
    elf_version(EV_CURRENT);
}

static void start_libelf(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_version);
}

void add_hexadecimal(struct text *out, struct span bytes) {
    for (size_t i = 0; i < bytes.length; i++)
        text_addf(out, "%02x", (unsigned char)bytes.data[i]);
}

static bool has_instructions(const struct elf_file *file) {
    for (struct section section = {0}; elf_file_next_section(file, &section);)
        if (section.header.sh_flags & SHF_EXECINSTR)
            return true;
    return false;
}

static struct elf_file *read_headers(struct elf_file *file) {
    if (elf_kind(file->elf) != ELF_K_ELF || !gelf_getehdr(file->elf, &file->header)) {
        elf_file_close(file);
        return NULL;
    }
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X && segment.p_filesz)
            VEC_PUSH(&file->code, (struct segment){segment.p_offset, segment.p_vaddr, segment.p_filesz});
    // A debug file may keep the program headers of its binary.
    if (elf_file_section(file, ".shstrtab").handle && !has_instructions(file))
        file->code.count = 0;

    const void *id;
    ssize_t size = dwelf_elf_gnu_build_id(file->elf, &id);
    struct text hex = {0};
    if (size > 0)
        add_hexadecimal(&hex, (struct span){id, (size_t)size});
    file->build_id = span_copy(text_span(&hex));
    text_free(&hex);
    return file;
}

struct elf_file *elf_file_open(const char *path) {
    struct regular_file opened;
    if (!regular_file_open(&opened, path))
        return NULL;
    start_libelf();
    struct elf_file *file = NEW(struct elf_file);
    file->elf = elf_begin(opened.descriptor, ELF_C_READ_MMAP, NULL);
    file->path = alloc_string(path);
    file->modified = opened.modified;
    if (elf_kind(file->elf) == ELF_K_ELF)
        elf_cntl(file->elf, ELF_C_FDREAD);
    close(opened.descriptor);
    return read_headers(file);
}

struct elf_file *elf_file_from_memory(char *bytes, size_t size) {
    start_libelf();
    struct elf_file *file = NEW(struct elf_file);
    file->bytes = bytes;
    file->elf = elf_memory(bytes, size);
    return read_headers(file);
}

struct elf_file *elf_file_own_vdso(void) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the address as a number
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    return elf_file_from_memory(span_copy((struct span){(const char *)header, size}), size);
}

void elf_file_close(struct elf_file *file) {
    if (!file)
        return;
    elf_end(file->elf);
    free(file->path);
    free(file->bytes);
    free(file->build_id);
    VEC_FREE(&file->code);
    free(file);
}

bool elf_file_next_section(const struct elf_file *file, struct section *section) {
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return false;
    while ((section->handle = elf_nextscn(file->elf, section->handle)))
        if (gelf_getshdr(section->handle, &section->header) && section->header.sh_type != SHT_NOBITS &&
            (section->name = elf_strptr(file->elf, names, section->header.sh_name)))
            return true;
    return false;
}

struct section elf_file_section(const struct elf_file *file, const char *name) {
    for (struct section section = {0}; elf_file_next_section(file, &section);)
        if (strcmp(section.name, name) == 0)
            return section;
    return (struct section){0};
}

struct span section_bytes(struct section section) {
    const Elf_Data *data = elf_rawdata(section.handle, NULL);
    return data && data->d_buf ? (struct span){data->d_buf, data->d_size} : SPAN("");
}

struct span elf_file_bytes_at(const struct elf_file *file, uint64_t address) {
    size_t size;
    const char *bytes = elf_rawfile(file->elf, &size);
    GElf_Phdr segment;
    for (int i = 0; bytes && gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz &&
            segment.p_offset <= size && segment.p_filesz <= size - segment.p_offset)
            return span_from((struct span){bytes + segment.p_offset, segment.p_filesz},
                             address - segment.p_vaddr);
    return SPAN("");
}

bool elf_file_has_dwarf(const struct elf_file *file) {
    return elf_file_section(file, ".debug_info").handle || elf_file_section(file, ".zdebug_info").handle;
}

bool file_build_id(const char *path, struct text *hex) {
    struct elf_file *file = strcmp(path, "[vdso]") == 0 ? elf_file_own_vdso() : elf_file_open(path);
    bool has_id = file && file->build_id[0];
    if (has_id)
        text_add(hex, file->build_id);
    elf_file_close(file);
    return has_id;
}
