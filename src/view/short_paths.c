#include "prowl/view/short_paths.h"

#include "prowl/base/sort.h"

struct path {
    struct span text;
    uint32_t id;
};

static int compare_backwards(const void *first, const void *second, void *unused) {
    (void)unused;
    struct span a = ((const struct path *)first)->text, b = ((const struct path *)second)->text;
    size_t same = span_common_ending(a, b);
    if (same == a.length || same == b.length)
        return COMPARE(a.length, b.length);
    return COMPARE(a.data[a.length - 1 - same], b.data[b.length - 1 - same]);
}

// The fewest whole components that differ from a path with which the last `shared` bytes are the same.
static const char *ending_beyond(struct span path, size_t shared) {
    return span_basename((struct span){path.data, path.length - shared}).data;
}

static void collect(struct short_paths *paths, const struct profile *profile) {
    struct function previous = {0};
    VEC_EACH (const struct function, function, &profile->functions) {
        // The baseline's directories would make every path long.
        if (profile->counterpart &&
            profile->counterpart[function - profile->functions.items] != function - profile->functions.items)
            continue;
        if (function->file && function->file != previous.file)
            id_map_intern(&paths->paths, function->file);
        if (function->object && function->object != previous.object)
            id_map_intern(&paths->paths, function->object);
        paths->has_files |= function->file != 0;
        paths->has_objects |= function->object != 0;
        previous = *function;
    }
}

void short_paths_init(struct short_paths *paths, const struct profile *profile) {
    *paths = (struct short_paths){0};
    collect(paths, profile);
    VEC(struct path) sorted = {0};
    for (uint32_t id = 0; id < paths->paths.count; id++)
        VEC_PUSH(&sorted,
                 (struct path){strings_span(&profile->strings, (string_id)paths->paths.keys[id]), id});
    VEC_SORT(&sorted, compare_backwards, NULL);
    VEC_RESIZE(&paths->endings, sorted.count);
    for (size_t i = 0; i < sorted.count; i++) {
        struct span text = sorted.items[i].text;
        size_t before = i > 0 ? span_common_ending(text, sorted.items[i - 1].text) : 0;
        size_t after = i + 1 < sorted.count ? span_common_ending(text, sorted.items[i + 1].text) : 0;
        paths->endings.items[sorted.items[i].id] = ending_beyond(text, MAX(before, after));
    }
    VEC_FREE(&sorted);
}

const char *short_path(const struct short_paths *paths, string_id path) {
    uint32_t id = id_map_find(&paths->paths, path);
    return id == NO_ID ? "" : paths->endings.items[id];
}

void short_paths_free(struct short_paths *paths) {
    id_map_free(&paths->paths);
    VEC_FREE(&paths->endings);
}
