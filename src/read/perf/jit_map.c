#include "prowl/read/perf/jit_map.h"

#include "prowl/symbols/regular_file.h"

// The pid that a running process has for itself, which differs in a container. 0 if it doesn't run.
static int64_t inner_pid(int32_t pid) {
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", pid);
    FILE *status = fopen(line, "re");
    if (!status)
        return 0;
    int64_t inner = pid;
    while (fgets(line, sizeof line, status)) {
        struct span rest = span_of(line);
        if (span_skip(&rest, "NSpid:"))
            span_to_integer(span_take_last_word(&rest), &inner);
    }
    fclose(status);
    return inner;
}

static FILE *open_map(int32_t pid, struct finder *finder) {
    struct text path = {0}, tried = {0};
    text_addf(&path, "/tmp/perf-%d.map", pid);
    char *found = finder_locate(finder, path.data, SEARCH_SUFFIXES, &tried);
    text_clear(&path);
    if (found)
        text_add(&path, found);
    else
        text_addf(&path, "/proc/%d/root/tmp/perf-%lld.map", pid, (long long)inner_pid(pid));
    FILE *file = is_regular_file(path.data) ? fopen(path.data, "re") : NULL;
    free(found);
    text_free(&path);
    text_free(&tried);
    return file;
}

static bool take_number(struct span *rest, uint64_t *value) {
    *rest = span_trim_start(*rest);
    span_skip(rest, "0x");
    return span_take_hex(rest, value);
}

void jit_map_update(struct jit_map *map, struct finder *finder) {
    if (!finder->paths || map->is_complete || (!map->file && !(map->file = open_map(map->pid, finder))))
        return;
    map->is_complete = !inner_pid(map->pid);
    char *text = NULL;
    size_t capacity = 0;
    clearerr(map->file);
    for (ssize_t length; (length = getline(&text, &capacity, map->file)) > 0;) {
        struct span line = {text, (size_t)length};
        bool is_whole = span_ends_with(line, "\n");
        uint64_t start, size;
        // Where memory was used again, the later line wins.
        if (take_number(&line, &start) && take_number(&line, &size) && size)
            named_ranges_add(&map->names, start, size, (uint32_t)map->names.ranges.count, span_trim(line));
        if (!is_whole) {
            fseeko(map->file, -length, SEEK_CUR);
            break;
        }
    }
    free(text);
    if (map->is_complete) {
        fclose(map->file);
        map->file = NULL;
    }
}

void jit_map_free(struct jit_map *map) {
    if (map->file)
        fclose(map->file);
    named_ranges_free(&map->names);
}
