#include "prowl/view/code/cache.h"

#include "prowl/symbols/regular_file.h"

#include <pthread.h>

// Each file tried costs a lookup under every one of these.
enum { MOST_HOMES = 8 };

struct code_cache {
    const struct profile *profile;
    pthread_mutex_t lock;
    struct tools tools;
    struct strings file_names;

    // What was found depends on the paths, which commands can change.
    uint64_t paths_hash;
    struct finder finder;
    struct id_map files, objects;
    VEC(struct source *) sources;
    VEC(struct binary *) binaries;
};

static uint64_t hash_paths(const struct code_paths *paths) {
    uint64_t hash = hash_mix(1, paths->directories.count);
    VEC_EACH (char *const, directory, &paths->directories)
        hash = hash_mix(hash, hash_span(span_of(*directory)));
    VEC_EACH (char *const, mapping, &paths->mappings)
        hash = hash_mix(hash, hash_span(span_of(*mapping)));
    return hash;
}

static void add_home(string_vec *homes, struct span directory) {
    VEC_EACH (char *const, home, homes)
        if (span_is(directory, *home))
            return;
    if (homes->count < MOST_HOMES)
        VEC_PUSH(homes, span_copy(directory));
}

static void start_finder(struct finder *finder, const struct profile *profile) {
    *finder = (struct finder){0};
    add_home(&finder->homes, SPAN("."));
    VEC_EACH (const struct recording, recording, &profile->recordings) {
        struct span path = strings_span(&profile->strings, recording->path);
        const char *slash = span_find_last(path, '/');
        if (slash && !recording->baseline)
            add_home(&finder->homes, span_between(path.data, MAX(slash, path.data + 1)));
    }
}

static void forget_files(struct code_cache *code) {
    VEC_EACH (struct source *, source, &code->sources)
        source_free(*source);
    VEC_EACH (struct binary *, binary, &code->binaries)
        binary_free(*binary);
    VEC_FREE(&code->sources);
    VEC_FREE(&code->binaries);
    id_map_free(&code->files);
    id_map_free(&code->objects);
    finder_free(&code->finder);
}

static bool was_rebuilt(const struct code_cache *code) {
    VEC_EACH (struct binary *const, binary, &code->binaries)
        if (regular_file_changed((*binary)->path, (*binary)->modified))
            return true;
    return false;
}

struct code_cache *code_cache_new(const struct profile *profile) {
    struct code_cache *code = NEW(struct code_cache);
    *code = (struct code_cache){profile, .lock = PTHREAD_MUTEX_INITIALIZER};
    return code;
}

void code_cache_begin(struct code_cache *code, const struct code_paths *paths) {
    pthread_mutex_lock(&code->lock);
    uint64_t paths_hash = hash_paths(paths);
    if (!code->finder.homes.count || code->paths_hash != paths_hash || was_rebuilt(code)) {
        forget_files(code);
        start_finder(&code->finder, code->profile);
    }
    code->finder.paths = paths;
    code->paths_hash = paths_hash;
}

void code_cache_end(struct code_cache *code) {
    pthread_mutex_unlock(&code->lock);
}

void code_cache_free(struct code_cache *code) {
    forget_files(code);
    tools_free(&code->tools);
    strings_free(&code->file_names);
    free(code);
}

struct tools *code_cache_tools(struct code_cache *code) {
    return &code->tools;
}

string_id code_cache_file_id(struct code_cache *code, const char *name) {
    const struct strings *recorded = &code->profile->strings;
    string_id id = strings_find(recorded, span_of(name));
    if (id != NO_ID)
        return id;
    return (string_id)strings_count(recorded) + strings_intern(&code->file_names, span_of(name));
}

const char *code_cache_file_name(const struct code_cache *code, string_id file) {
    const struct strings *recorded = &code->profile->strings;
    string_id count = (string_id)strings_count(recorded);
    return file < count ? strings_get(recorded, file) : strings_get(&code->file_names, file - count);
}

struct source *code_cache_source(struct code_cache *code, string_id file) {
    uint32_t id = id_map_intern(&code->files, file);
    VEC_RESIZE(&code->sources, code->files.count);
    struct source **source = &code->sources.items[id];
    if (*source && !regular_file_changed((*source)->path, (*source)->modified))
        return *source;
    if (*source)
        source_free(*source);
    return *source = source_load(&code->finder, code_cache_file_name(code, file));
}

struct binary *code_cache_binary(struct code_cache *code, string_id object) {
    uint32_t id = id_map_intern(&code->objects, object);
    if (id == code->binaries.count)
        VEC_PUSH(&code->binaries, binary_load(&code->finder, profile_string(code->profile, object)));
    return code->binaries.items[id];
}

void code_cache_resolve_lines(struct code_cache *code) {
    VEC_EACH (struct binary *, binary, &code->binaries)
        binary_resolve_lines(*binary, &code->tools);
}
