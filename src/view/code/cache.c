#include "prowl/view/code/cache.h"

#include "prowl/base/jobs.h"
#include "prowl/code/alignment.h"
#include "prowl/symbols/debuginfod.h"
#include "prowl/symbols/regular_file.h"

#include <pthread.h>

// Things that are each made once for a key. One may be NULL.
struct shelf {
    struct id_map keys;
    VEC(void *) things;
};

// What was found depends on the paths, which commands can change.
struct opened_files {
    uint64_t paths_hash;
    bool is_current;          // not at first, nor after a cancelled job, which may have cut a search short
    struct finder finders[2]; // by side
    struct tools tools;
    struct shelf objects; // by path and build id
};

struct code_cache {
    const struct profile *profile;
    pthread_mutex_t lock;
    struct strings file_names;
    struct id_map built; // a side and an object
    id_vec build_ids;    // beside it; NO_ID if the side ran several builds

    struct opened_files *files;
    struct shelf sources;    // by file, and 0 or the place that it is from
    struct shelf alignments; // by the addresses of two sources
};

// Where a source is from, unless it is from a build with an id.
enum { FROM_HERE, FROM_BESIDE_BASELINE, FROM_BUILDS };

static void **shelf_slot(struct shelf *shelf, uint64_t key, bool *is_new) {
    uint32_t id = id_map_intern(&shelf->keys, key);
    *is_new = id == shelf->things.count;
    VEC_RESIZE(&shelf->things, shelf->keys.count);
    return &shelf->things.items[id];
}

static void shelf_free(struct shelf *shelf) {
    id_map_free(&shelf->keys);
    VEC_FREE(&shelf->things);
}

static uint64_t hash_paths(const struct code_paths *paths) {
    uint64_t hash = hash_mix(hash_span(span_of(paths->symfs ? paths->symfs : "")), paths->directories.count);
    VEC_EACH (char *const, directory, &paths->directories)
        hash = hash_mix(hash, hash_span(span_of(*directory)));
    VEC_EACH (char *const, mapping, &paths->mappings)
        hash = hash_mix(hash, hash_span(span_of(*mapping)));
    return hash;
}

static void forget_files(struct code_cache *code) {
    VEC_EACH (void *, object, &code->files->objects.things)
        object_free(*object);
    VEC_EACH (void *, source, &code->sources.things)
        source_free(*source);
    VEC_EACH (void *, alignment, &code->alignments.things) {
        VEC_FREE((id_vec *)*alignment);
        free(*alignment);
    }
    shelf_free(&code->files->objects);
    shelf_free(&code->sources);
    shelf_free(&code->alignments);
    tools_free(&code->files->tools);
    finder_free(&code->files->finders[PROFILE_OWN]);
    finder_free(&code->files->finders[PROFILE_BASELINE]);
}

static bool files_have_changed(const struct code_cache *code) {
    VEC_EACH (void *const, thing, &code->files->objects.things) {
        const struct object *object = *thing;
        if (regular_file_changed(object->path, object->modified))
            return true;
    }
    VEC_EACH (void *const, thing, &code->sources.things) {
        const struct source *source = *thing;
        if (source && regular_file_changed(source->path, source->modified))
            return true;
    }
    return false;
}

struct code_cache *code_cache_new(const struct profile *profile) {
    struct code_cache *code = NEW(struct code_cache);
    *code =
        (struct code_cache){profile, .lock = PTHREAD_MUTEX_INITIALIZER, .files = NEW(struct opened_files)};
    VEC_EACH (const struct build, build, &profile->builds) {
        bool baseline = profile->recordings.items[build->recording].baseline;
        uint32_t id =
            id_map_intern(&code->built, id_pair(baseline ? PROFILE_BASELINE : PROFILE_OWN, build->object));
        if (id >= code->build_ids.count)
            VEC_PUSH(&code->build_ids, build->id);
        else if (code->build_ids.items[id] != build->id)
            code->build_ids.items[id] = NO_ID;
    }
    return code;
}

void code_cache_take_over(struct code_cache *code, struct code_cache *earlier) {
    pthread_mutex_lock(&earlier->lock);
    struct opened_files *unused = code->files;
    code->files = earlier->files;
    earlier->files = unused;
    pthread_mutex_unlock(&earlier->lock);
}

void code_cache_begin(struct code_cache *code, const struct code_paths *paths) {
    pthread_mutex_lock(&code->lock);
    uint64_t paths_hash = hash_paths(paths);
    if (!code->files->is_current || code->files->paths_hash != paths_hash || files_have_changed(code)) {
        forget_files(code);
        finder_add_home(&code->files->finders[PROFILE_OWN], SPAN(""));
        VEC_EACH (const struct recording, recording, &code->profile->recordings)
            finder_add_home(&code->files->finders[recording->baseline ? PROFILE_BASELINE : PROFILE_OWN],
                            strings_span(&code->profile->strings, recording->path));
    }
    code->files->finders[PROFILE_OWN].paths = code->files->finders[PROFILE_BASELINE].paths = paths;
    code->files->paths_hash = paths_hash;
}

void code_cache_end(struct code_cache *code) {
    code->files->is_current = !job_cancelled() || !debuginfod_is_set();
    pthread_mutex_unlock(&code->lock);
}

void code_cache_free(struct code_cache *code) {
    forget_files(code);
    strings_free(&code->file_names);
    id_map_free(&code->built);
    VEC_FREE(&code->build_ids);
    free(code->files);
    free(code);
}

struct tools *code_cache_tools(struct code_cache *code) {
    return &code->files->tools;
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

static string_id build_id_of(const struct code_cache *code, enum profile_side side, string_id object) {
    uint32_t id = id_map_find(&code->built, id_pair(side, object));
    return id == NO_ID ? 0 : code->build_ids.items[id];
}

bool code_cache_same_build(const struct code_cache *code, string_id object, string_id base_object) {
    string_id build_id = build_id_of(code, PROFILE_OWN, object);
    return build_id && build_id != NO_ID && build_id == build_id_of(code, PROFILE_BASELINE, base_object);
}

static struct object *open_object(struct code_cache *code, enum profile_side side, string_id object,
                                  string_id build_id) {
    const char *path = profile_string(code->profile, object);
    if (build_id != NO_ID)
        return object_open(&code->files->finders[side], path, profile_string(code->profile, build_id), NULL);
    struct object *unusable = object_open(&(struct finder){0}, path, "", NULL);
    text_addf(&unusable->problem, "the profile holds several builds of %s; open one recording at a time",
              path);
    return unusable;
}

struct object *code_cache_object(struct code_cache *code, enum profile_side side, string_id object) {
    string_id build_id = build_id_of(code, side, object);
    // The baseline borrows the profile's file if nothing tells their builds apart.
    if (side == PROFILE_BASELINE && build_id == build_id_of(code, PROFILE_OWN, object))
        side = PROFILE_OWN;
    bool is_new;
    void **slot = shelf_slot(&code->files->objects, id_pair(object, build_id), &is_new);
    if (is_new)
        *slot = open_object(code, side, object, build_id);
    return *slot;
}

struct source *code_cache_source(struct code_cache *code, string_id file) {
    bool is_new;
    void **slot = shelf_slot(&code->sources, id_pair(file, FROM_HERE), &is_new);
    if (is_new)
        *slot = source_load(&code->files->finders[PROFILE_OWN], code_cache_file_name(code, file));
    return *slot;
}

// Takes over the path, which may be NULL.
static struct source *load_found(char *path, const char *recorded) {
    struct source *source = path ? source_load_from(path, recorded) : NULL;
    free(path);
    return source;
}

static struct source *source_beside_baseline(struct code_cache *code, string_id file) {
    bool is_new;
    void **slot = shelf_slot(&code->sources, id_pair(file, FROM_BESIDE_BASELINE), &is_new);
    const char *recorded = code_cache_file_name(code, file);
    if (is_new)
        *slot = load_found(finder_locate_apart(&code->files->finders[PROFILE_BASELINE],
                                               &code->files->finders[PROFILE_OWN], recorded),
                           recorded);
    return *slot;
}

static struct source *fetched_source(struct code_cache *code, const char *build_id, string_id file) {
    bool is_new;
    void **slot =
        shelf_slot(&code->sources, id_pair(file, FROM_BUILDS + code_cache_file_id(code, build_id)), &is_new);
    const char *recorded = code_cache_file_name(code, file);
    if (!is_new)
        return *slot;
    struct source *source = *slot = load_found(debuginfod_fetch("source", build_id, recorded), recorded);
    if (source)
        source->verified = true;
    return source;
}

struct source *code_cache_source_of_build(struct code_cache *code, enum profile_side side, string_id object,
                                          string_id file) {
    struct source *source = side == PROFILE_BASELINE ? source_beside_baseline(code, file) : NULL;
    if (!source)
        source = code_cache_source(code, file);
    if (!debuginfod_is_set() || (source->path && !side_predates(code->profile, side, source->modified)))
        return source;
    struct source *fetched = fetched_source(code, code_cache_object(code, side, object)->build_id, file);
    return fetched ? fetched : source;
}

const id_vec *code_cache_alignment(struct code_cache *code, const struct source *before,
                                   const struct source *after) {
    bool is_new;
    void **slot =
        shelf_slot(&code->alignments, hash_mix(hash_mix(0, (uintptr_t)before), (uintptr_t)after), &is_new);
    if (is_new) {
        id_vec *lines = *slot = NEW(id_vec);
        *lines = align_lines(before, after);
    }
    return *slot;
}

bool side_predates(const struct profile *profile, enum profile_side side, int64_t modified) {
    VEC_EACH (const struct recording, recording, &profile->recordings)
        if (recording->baseline == (side == PROFILE_BASELINE) && recording->modified &&
            recording->modified < modified)
            return true;
    return false;
}
