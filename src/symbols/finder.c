#include "prowl/symbols/finder.h"

#include "prowl/symbols/regular_file.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>

// Directory entries that the walk reads below each root: a few milliseconds' worth.
enum { WALK_ENTRIES = 5000 };
// Each file tried costs a lookup under every one of these.
enum { MOST_HOMES = 8 };

static bool has_home(const struct finder *finder, struct span directory) {
    VEC_EACH (char *const, home, &finder->homes)
        if (span_is(directory, *home))
            return true;
    return false;
}

void finder_add_home(struct finder *finder, struct span profile_path) {
    if (!finder->homes.count)
        VEC_PUSH(&finder->homes, alloc_string("."));
    const char *slash = span_find_last(profile_path, '/');
    if (!slash || finder->homes.count == MOST_HOMES)
        return;
    struct span directory = span_between(profile_path.data, MAX(slash, profile_path.data + 1));
    if (!has_home(finder, directory))
        VEC_PUSH(&finder->homes, span_copy(directory));
}

static void join(struct text *path, struct span directory, struct span name) {
    text_clear(path);
    if (!span_is(directory, ".")) {
        text_add_span(path, directory);
        if (directory.length && !span_ends_with(directory, "/") && name.length)
            text_add_char(path, '/');
    }
    text_add_span(path, name);
}

// Breadth first, so that what the budget leaves out is the deepest.
static struct file_index index_tree(const char *root) {
    struct file_index index = {0};
    VEC(const char *) queue = {0};
    VEC_PUSH(&queue, root);
    struct text path = {0};
    size_t budget = WALK_ENTRIES;
    for (size_t next = 0; next < queue.count && budget; next++) {
        DIR *directory = opendir(queue.items[next]);
        for (struct dirent *entry; directory && budget && (entry = readdir(directory)); budget--) {
            if (entry->d_name[0] == '.')
                continue;
            join(&path, span_of(queue.items[next]), span_of(entry->d_name));
            const char *kept = arena_copy(&index.bytes, text_span(&path));
            if (entry->d_type == DT_DIR) {
                VEC_PUSH(&queue, kept);
                if (strcmp(entry->d_name, "src") == 0)
                    VEC_PUSH(&index.source_folders, kept);
                continue;
            }
            hash_index_add(&index.by_name, hash_span(span_of(entry->d_name)), (uint32_t)index.paths.count);
            VEC_PUSH(&index.paths, (struct span){kept, path.length});
        }
        if (directory)
            closedir(directory);
    }
    text_free(&path);
    VEC_FREE(&queue);
    return index;
}

size_t path_shared_components(struct span a, struct span b) {
    size_t shared = 0;
    while (a.length && b.length && span_equals(span_basename(a), span_basename(b))) {
        size_t length = span_basename(a).length + 1;
        a.length -= MIN(length, a.length);
        b.length -= MIN(length, b.length);
        shared++;
    }
    return shared;
}

// The files of one tree that share the most components with a path.
struct match {
    const char *path, *rival;
    size_t shared;
};

// Java's packages lie deeper than the walk may get, but below roots whose names are a convention.
static const char *find_under_source_roots(struct file_index *index, struct span wanted) {
    static const char *const roots[] = {"", "main/java/", "test/java/"};
    const char *found = NULL;
    struct text path = {0};
    for (size_t i = 0; !found && i < index->source_folders.count * COUNT_OF(roots); i++, text_clear(&path)) {
        text_addf(&path, "%s/%s", index->source_folders.items[i / COUNT_OF(roots)],
                  roots[i % COUNT_OF(roots)]);
        text_add_span(&path, wanted);
        if (is_regular_file(path.data))
            found = arena_copy(&index->bytes, text_span(&path));
    }
    text_free(&path);
    return found;
}

static struct match match_in(struct file_index *index, struct span wanted) {
    struct match best = {.path =
                             span_ends_with(wanted, ".java") ? find_under_source_roots(index, wanted) : NULL};
    if (best.path)
        return (struct match){best.path, .shared = path_shared_components(span_of(best.path), wanted)};
    struct hash_probe probe = hash_index_probe(&index->by_name, hash_span(span_basename(wanted)));
    for (uint32_t id; (id = hash_probe_next(&probe)) != NO_ID;) {
        struct span path = index->paths.items[id];
        size_t shared = path_shared_components(path, wanted);
        if (shared && shared >= best.shared && is_regular_file(path.data))
            best = (struct match){path.data, shared == best.shared ? best.path : NULL, shared};
    }
    return best;
}

static struct match match_below(struct finder *finder, struct span wanted) {
    if (!finder->indexes.count) {
        VEC_EACH (char *const, directory, &finder->paths->directories)
            VEC_PUSH(&finder->indexes, index_tree(*directory));
        VEC_EACH (char *const, directory, &finder->homes)
            VEC_PUSH(&finder->indexes, index_tree(*directory));
    }
    struct match best = {0};
    VEC_EACH (struct file_index, index, &finder->indexes) {
        struct match match = match_in(index, wanted);
        if (match.shared > best.shared || (match.shared == best.shared && best.rival && !match.rival))
            best = match;
    }
    return best;
}

// The ends of `wanted`, longest first, under each of the directories.
static void list_endings(const string_vec *directories, struct span wanted, string_vec *paths) {
    struct text path = {0};
    for (; wanted.length; span_take_until(&wanted, '/')) {
        for (size_t i = 0; wanted.data[0] != '/' && i < directories->count; i++) {
            join(&path, span_of(directories->items[i]), wanted);
            VEC_PUSH(paths, text_release(&path));
        }
    }
}

static void list_mapped(const string_vec *mappings, const char *recorded, string_vec *paths) {
    struct text path = {0};
    VEC_EACH (char *const, mapping, mappings) {
        struct span new = span_of(*mapping), old = span_take_until(&new, '='), rest = span_of(recorded);
        if (strncmp(recorded, old.data, old.length) != 0)
            continue;
        rest = span_from(rest, old.length);
        if (!span_skip(&rest, "/") && rest.length && old.length && isalnum((unsigned char)span_end(old)[-1]))
            continue;
        join(&path, new, rest);
        VEC_PUSH(paths, text_release(&path));
    }
}

// Leaves the first of the paths that names a file in `path`, and frees them.
static bool take_existing(string_vec *paths, struct text *path) {
    size_t first = 0;
    while (first < paths->count && !is_regular_file(paths->items[first]))
        first++;
    bool found = first < paths->count;
    if (found)
        join(path, SPAN(""), span_of(paths->items[first]));
    string_vec_free(paths);
    return found;
}

// Appends the path of a URL such as "qrc:/My%20App/main.qml". False if it is no URL.
static bool add_url_path(struct text *path, const char *url) {
    const char *at = url + strspn(url, "abcdefghijklmnopqrstuvwxyz+-");
    if (strncmp(at, ":/", 2) != 0)
        return false;
    at += 1 + strspn(at + 1, "/");
    text_add_unescaped(path, (struct span){at, strcspn(at, "?")});
    return true;
}

static void add_directories(struct text *tried, const string_vec *directories) {
    VEC_EACH (char *const, directory, directories)
        text_addf(tried, " %s%s", *directory, span_ends_with(span_of(*directory), "/") ? "" : "/");
}

void finder_list_paths(const struct finder *finder, const char *recorded, string_vec *paths) {
    if (strlen(recorded) >= PATH_MAX)
        return;
    VEC_PUSH(paths, alloc_string(recorded));
    list_endings(&finder->paths->directories, span_of(recorded), paths);
    list_mapped(&finder->paths->mappings, recorded, paths);
    list_endings(&finder->homes, span_of(recorded), paths);
}

void finder_describe_paths(const struct finder *finder, const char *recorded, struct text *out) {
    string_vec mapped = {0};
    list_mapped(&finder->paths->mappings, recorded, &mapped);
    text_add(out, "that path");
    VEC_EACH (char *const, path, &mapped)
        text_addf(out, ", %s", *path);
    text_add(out, " and its endings under");
    add_directories(out, &finder->paths->directories);
    add_directories(out, &finder->homes);
    string_vec_free(&mapped);
}

// Deep in a tree, a bare name is too weak a match for a path that says more, unless it is a resource's.
static bool try_homes(struct finder *finder, struct span wanted, bool is_url, enum search_depth depth,
                      struct text *path, struct text *tried) {
    bool bare = !span_find(wanted, "/");
    string_vec endings = {0};
    list_endings(&finder->homes, wanted, &endings);
    bool found = take_existing(&endings, path);
    if (depth == SEARCH_SUFFIXES || (found && (bare || path_shared_components(text_span(path), wanted) > 1)))
        return found;
    struct match match = match_below(finder, wanted);
    bool convinces = !match.rival && match.shared >= (!found && (bare || is_url) ? 1 : 2);
    if (convinces)
        join(path, SPAN(""), span_of(match.path));
    else if (match.rival)
        text_addf(tried, FINDER_GUESS "%s or %s", match.rival, match.path);
    else if (match.path)
        text_addf(tried, FINDER_GUESS "%s", match.path);
    return found || convinces;
}

char *finder_locate(struct finder *finder, const char *recorded, enum search_depth depth,
                    struct text *tried) {
    if (is_regular_file(recorded))
        return alloc_string(recorded);
    if (strlen(recorded) >= PATH_MAX) {
        text_add(tried, "nothing, as the path is too long");
        return NULL;
    }
    struct text wanted = {0}, path = {0};
    bool is_url = add_url_path(&wanted, recorded);
    if (!is_url)
        text_add(&wanted, recorded);
    finder_describe_paths(finder, recorded, tried);
    string_vec given = {0};
    list_endings(&finder->paths->directories, text_span(&wanted), &given);
    list_mapped(&finder->paths->mappings, recorded, &given);
    bool found =
        take_existing(&given, &path) || try_homes(finder, text_span(&wanted), is_url, depth, &path, tried);
    char *result = found ? text_release(&path) : NULL;
    text_free(&wanted);
    text_free(&path);
    return result;
}

char *finder_locate_apart(const struct finder *finder, const struct finder *other, const char *recorded) {
    string_vec homes = {0}, endings = {0};
    VEC_EACH (char *const, home, &finder->homes)
        if (!has_home(other, span_of(*home)))
            VEC_PUSH(&homes, *home);
    if (strlen(recorded) < PATH_MAX)
        list_endings(&homes, span_of(recorded), &endings);
    VEC_FREE(&homes);
    struct text path = {0};
    return take_existing(&endings, &path) ? text_release(&path) : NULL;
}

void finder_free(struct finder *finder) {
    string_vec_free(&finder->homes);
    VEC_EACH (struct file_index, index, &finder->indexes) {
        arena_free(&index->bytes);
        VEC_FREE(&index->paths);
        VEC_FREE(&index->source_folders);
        hash_index_free(&index->by_name);
    }
    VEC_FREE(&finder->indexes);
}

struct code_paths code_paths_copy(const struct code_paths *paths) {
    struct code_paths copy = {.symfs = paths->symfs ? alloc_string(paths->symfs) : NULL,
                              .objdump = paths->objdump ? alloc_string(paths->objdump) : NULL};
    VEC_EACH (char *const, directory, &paths->directories)
        VEC_PUSH(&copy.directories, alloc_string(*directory));
    VEC_EACH (char *const, mapping, &paths->mappings)
        VEC_PUSH(&copy.mappings, alloc_string(*mapping));
    return copy;
}

void code_paths_free(struct code_paths *paths) {
    string_vec_free(&paths->directories);
    string_vec_free(&paths->mappings);
    free(paths->symfs);
    free(paths->objdump);
}
