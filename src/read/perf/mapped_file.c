#include "prowl/read/perf/mapped_file.h"

#include "prowl/symbols/elf_file.h"
#include "prowl/symbols/regular_file.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

static bool is_readable(const struct text *path) {
    return is_regular_file(path->data) && access(path->data, R_OK) == 0;
}

static bool links_to(const struct text *link, const char *path) {
    char target[PATH_MAX];
    ssize_t length = readlink(link->data, target, sizeof target);
    struct span linked = {target, (size_t)MAX(length, 0)}, wanted = span_of(path);
    span_drop_suffix(&linked, DELETED_SUFFIX);
    span_drop_suffix(&wanted, DELETED_SUFFIX);
    return span_equals(linked, wanted) && is_readable(link);
}

bool mapped_file_find(int32_t pid, uint64_t start, uint64_t end, const char *path, struct text *found) {
    text_clear(found);
    text_addf(found, "/proc/%d/", pid);
    size_t directory = found->length;
    text_add(found, "exe");
    if (links_to(found, path))
        return true;
    text_truncate(found, directory);
    text_addf(found, "map_files/%" PRIx64 "-%" PRIx64, start, end); // only root may follow these
    if (links_to(found, path))
        return true;
    text_truncate(found, directory);
    text_addf(found, "root%s", path);
    return is_readable(found);
}

void mapped_file_build_id(const char *path, struct text *id) {
    struct text hex = {0};
    file_build_id(path, &hex);
    for (size_t i = 0; i + 1 < hex.length; i += 2)
        text_add_char(id, (char)(hex_digit(hex.data[i]) * 16 + hex_digit(hex.data[i + 1])));
    text_free(&hex);
}
