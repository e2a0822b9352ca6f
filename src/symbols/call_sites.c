#include "prowl/symbols/call_sites.h"

#include "prowl/symbols/search.h"

enum { LONGEST_X86_CALL = 7, X86_PAGE = 4 << 10, LARGEST_PAGE = 64 << 10 };

// Coroutines start from a return address that no call pushed, so a few may miss.
enum { RETURNS_PER_MISS = 16 };

// A signal handler returns to this: mov $SYS_rt_sigreturn, %rax; syscall.
static const char x86_signal_return[] = "\x48\xc7\xc0\x0f\0\0\0\x0f\x05";

static bool is_x86(const struct elf_file *file) {
    return file->header.e_machine == EM_X86_64 || file->header.e_machine == EM_386;
}

// True on a machine whose calls aren't known here.
static bool follows_call(const struct elf_file *file, uint64_t offset) {
    size_t size = 0;
    const unsigned char *at = (const unsigned char *)elf_rawfile(file->elf, &size);
    if (offset < LONGEST_X86_CALL || offset > size || size - offset < sizeof x86_signal_return)
        return false;
    at += offset;
    if (file->header.e_machine == EM_AARCH64) // bl, or one of blr's forms
        return (at[-1] & 0xfc) == 0x94 || ((at[-1] & 0xfe) == 0xd6 && at[-2] == 0x3f);
    for (int length = 2; length <= LONGEST_X86_CALL; length++)
        if (at[-length] == 0xff && (at[1 - length] & 0x38) == 0x10) // through a register or memory
            return true;
    return at[-5] == 0xe8 || memcmp(at, x86_signal_return, sizeof x86_signal_return - 1) == 0 ||
           !is_x86(file);
}

static bool fits(const struct elf_file *file, const struct build_evidence *evidence) {
    const struct segment *code = VEC_LAST(&file->code);
    bool has_size =
        evidence->code_end - (code->offset + code->size) < (is_x86(file) ? X86_PAGE : LARGEST_PAGE);
    size_t count = evidence->returns.count, misses = 0;
    VEC_EACH (const uint64_t, offset, &evidence->returns)
        misses += !follows_call(file, *offset);
    if (!has_size || file->modified > evidence->recorded)
        return !misses && (count || has_size);
    return misses <= 1 + count / RETURNS_PER_MISS;
}

char *call_sites_find_binary(const struct finder *finder, const char *recorded,
                             const struct build_evidence *evidence, struct text *misfit) {
    string_vec paths = {0};
    if (finder->paths && object_names_a_file(recorded))
        search_list_paths(&paths, finder, recorded);
    char *found = NULL;
    for (size_t i = 0; !found && i < paths.count; i++) {
        struct elf_file *file = elf_file_open(paths.items[i]);
        if (file && file->code.count && fits(file, evidence))
            found = alloc_string(paths.items[i]);
        else if (file && file->code.count && !misfit->length)
            text_add(misfit, paths.items[i]);
        elf_file_close(file);
    }
    string_vec_free(&paths);
    return found;
}
