#include "prowl/code/binary.h"

#include "prowl/base/visible.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum { LARGEST_FUNCTION = 1 << 18 };

static bool read_binary(struct binary *binary, const char *path) {
    struct regular_file file;
    if (!regular_file_open(&file, path))
        return text_fail(&binary->problem, "can't read %s: %s", path, strerror(errno));
    binary->modified = file.modified;
    bool has_code = elf_read_segments(&binary->elf, &file);
    close(file.descriptor);
    return has_code || text_fail(&binary->problem, "%s is not an ELF executable or library", path);
}

struct binary *binary_load(struct finder *finder, const char *recorded) {
    struct binary *binary = NEW(struct binary);
    if (!recorded[0] || recorded[0] == '[') {
        text_addf(&binary->problem, "the profile names no file for this code%s%s",
                  recorded[0] ? ", only " : "", recorded);
        return binary;
    }
    struct text tried = {0};
    char *path = finder_locate(finder, recorded, SEARCH_SUFFIXES, &tried);
    if (!path) {
        text_add(&binary->problem, "can't find the binary ");
        visible_add(&binary->problem, span_of(recorded), CHARSET_UTF8);
        text_addf(&binary->problem, "; use -I DIR or --map-path OLD=NEW (tried %s)", text_string(&tried));
    }
    if (path && read_binary(binary, path))
        binary->path = path;
    else
        free(path);
    text_free(&tried);
    return binary;
}

void binary_free(struct binary *binary) {
    free(binary->path);
    text_free(&binary->problem);
    elf_free(&binary->elf);
    id_map_free(&binary->asked);
    VEC_FREE(&binary->lines);
    id_map_free(&binary->wanted);
    strings_free(&binary->files);
    text_free(&binary->line_problem);
    free(binary);
}

const struct address_range *binary_function_at(struct binary *binary, uint64_t address) {
    struct regular_file file;
    if (!binary->has_read_functions && regular_file_open(&file, binary->path)) {
        elf_read_functions(&binary->elf, &file);
        close(file.descriptor);
    }
    binary->has_read_functions = true;
    VEC_EACH (const struct address_range, function, &binary->elf.functions)
        if (address >= function->start && address < function->end)
            return function->end - function->start <= LARGEST_FUNCTION ? function : NULL;
    return NULL;
}

void binary_want_line(struct binary *binary, uint64_t address) {
    if (binary->path && !binary->line_problem.length && id_map_find(&binary->asked, address) == NO_ID)
        id_map_intern(&binary->wanted, address);
}

// "FILE:LINE", perhaps with " (discriminator N)"; what is unknown is question marks or 0.
static struct debug_line parse_line(struct binary *binary, struct span answer) {
    const char *colon = span_find_last(answer, ':');
    if (!colon || span_starts_with(answer, "??"))
        return (struct debug_line){0};
    struct span rest = span_after(answer, colon);
    int64_t line;
    if (!span_take_integer(&rest, &line) || line < 1 || line > UINT32_MAX)
        return (struct debug_line){0};
    string_id file = strings_intern(&binary->files, span_between(answer.data, colon));
    return (struct debug_line){strings_get(&binary->files, file), (uint32_t)line};
}

void binary_resolve_lines(struct binary *binary, struct tools *tools) {
    if (!binary->wanted.count)
        return;
    struct text path = {0}, addresses = {0};
    process_add_path(&path, binary->path);
    for (size_t i = 0; i < binary->wanted.count; i++)
        text_addf(&addresses, "0x%" PRIx64 "\n", binary->wanted.keys[i]);
    const char *const arguments[] = {"addr2line", "-e", text_string(&path), NULL};
    const struct tool_run *run = tools_run(tools, arguments, text_span(&addresses));
    if (run && run->error.length) {
        text_fail(&binary->line_problem, "%s; lines need it, from binutils", text_string(&run->error));
    } else if (run) {
        struct span answers = text_span(&run->output);
        for (size_t i = 0; i < binary->wanted.count; i++) {
            id_map_add(&binary->asked, binary->wanted.keys[i]);
            VEC_PUSH(&binary->lines, parse_line(binary, span_take_line(&answers)));
        }
    }
    id_map_free(&binary->wanted);
    text_free(&path);
    text_free(&addresses);
}

struct debug_line binary_line(const struct binary *binary, uint64_t address) {
    uint32_t id = id_map_find(&binary->asked, address);
    return id == NO_ID ? (struct debug_line){0} : binary->lines.items[id];
}
