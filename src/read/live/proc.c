#include "prowl/read/live/proc.h"

#include "prowl/read/perf/mapped_file.h"
#include "prowl/symbols/regular_file.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

enum { PATH_BYTES = 64, LINE_BYTES = 4096 };

static const char *entry_path(char path[PATH_BYTES], uint32_t pid, const char *name) {
    snprintf(path, PATH_BYTES, "/proc/%u/%s", pid ? pid : (uint32_t)getpid(), name);
    return path;
}

static FILE *open_entry(uint32_t pid, const char *name) {
    char path[PATH_BYTES];
    return fopen(entry_path(path, pid, name), "re");
}

void proc_status(uint32_t pid, const char *key, struct text *value) {
    text_clear(value);
    FILE *file = open_entry(pid, "status");
    if (!file)
        return;
    for (char line[LINE_BYTES]; fgets(line, sizeof line, file);) {
        struct span rest = span_of(line);
        if (span_skip(&rest, key) && span_skip(&rest, ":\t")) {
            text_add_span(value, span_take_line(&rest));
            break;
        }
    }
    fclose(file);
}

int64_t proc_status_number(uint32_t pid, const char *key) {
    struct text value = {0};
    proc_status(pid, key, &value);
    struct span rest = text_span(&value);
    int64_t number = -1;
    span_take_integer(&rest, &number);
    text_free(&value);
    return number;
}

bool proc_kernel_setting(const char *name, int64_t *value) {
    char text[PATH_BYTES];
    snprintf(text, sizeof text, "/proc/sys/kernel/%s", name);
    FILE *file = fopen(text, "re");
    if (!file)
        return false;
    bool found = fgets(text, sizeof text, file) && span_to_integer(span_trim(span_of(text)), value);
    fclose(file);
    return found;
}

static void list_numbers(const char *path, id_vec *numbers) {
    DIR *directory = opendir(path);
    if (!directory)
        return;
    int64_t number;
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (span_to_integer(span_of(entry->d_name), &number))
            VEC_PUSH(numbers, (uint32_t)number);
    closedir(directory);
}

void proc_threads(uint32_t pid, id_vec *tids) {
    char path[PATH_BYTES];
    list_numbers(entry_path(path, pid, "task"), tids);
}

void proc_add_descendants(id_vec *pids) {
    id_vec all = {0};
    list_numbers("/proc", &all);
    uint32_t *parents = alloc_ids(all.count), own = (uint32_t)getpid();
    for (size_t i = 0; i < all.count; i++)
        parents[i] = (uint32_t)proc_status_number(all.items[i], "PPid");
    for (size_t known = 0; known < pids->count; known++)
        for (size_t i = 0; i < all.count; i++)
            if (parents[i] == pids->items[known] && all.items[i] != own &&
                !id_vec_contains(pids, all.items[i]))
                VEC_PUSH(pids, all.items[i]);
    free(parents);
    VEC_FREE(&all);
}

void proc_command(uint32_t pid, struct text *command) {
    FILE *file = open_entry(pid, "cmdline");
    if (!file)
        return;
    char line[LINE_BYTES];
    size_t length = fread(line, 1, sizeof line, file);
    fclose(file);
    for (size_t i = 0; i < length; i++)
        if (!line[i])
            line[i] = ' ';
    text_add_span(command, span_trim((struct span){line, length}));
}

static void add_mapping(struct code_paths *paths, struct span recorded, const char *found) {
    struct text mapping = {0};
    text_addf(&mapping, "%.*s=%s", (int)recorded.length, recorded.data, found);
    VEC_PUSH(&paths->mappings, text_release(&mapping));
}

void proc_add_code_paths(uint32_t pid, struct code_paths *paths) {
    char path[PATH_BYTES], target[LINE_BYTES];
    ssize_t length = readlink(entry_path(path, pid, "exe"), target, sizeof target);
    struct span program = {target, (size_t)MAX(length, 0)};
    if (span_drop_suffix(&program, DELETED_SUFFIX))
        add_mapping(paths, program, path);
    bool has_own_mounts = !is_same_file(entry_path(path, pid, "ns/mnt"), "/proc/self/ns/mnt");
    if (is_same_file(entry_path(path, pid, "root"), "/") && !has_own_mounts)
        return;
    add_mapping(paths, SPAN("/"), path);
    if (!paths->symfs)
        paths->symfs = alloc_string(path);
}
