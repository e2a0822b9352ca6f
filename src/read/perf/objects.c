#include "prowl/read/perf/objects.h"

#include "prowl/read/perf/mapped_file.h"
#include "prowl/read/samples/sampling.h"
#include "prowl/symbols/regular_file.h"

void perf_objects_init(struct perf_objects *objects, const struct perf_setup *setup) {
    *objects = (struct perf_objects){
        .setup = setup, .symbolizer = symbolizer_new(setup->reader), .kernel = {.setup = setup}};
    VEC_PUSH(&objects->list, (struct mapped_object){.file = NO_ID});
}

static uint32_t intern_object(struct perf_objects *objects, enum object_kind kind, struct span path,
                              struct span build_id) {
    string_id name = profile_intern(objects->setup->reader->profile, path);
    struct text key = {0};
    text_addf(&key, "%d %u ", (int)kind, name);
    size_t id_start = key.length;
    text_add_span(&key, build_id);
    uint32_t id = strings_intern(&objects->keys, text_span(&key));
    text_free(&key);
    if (id == objects->list.count)
        VEC_PUSH(&objects->list,
                 (struct mapped_object){.kind = kind,
                                        .path = name,
                                        .build_id = span_from(strings_span(&objects->keys, id), id_start),
                                        .embedded = embedded_files_find(&objects->setup->embedded, path),
                                        .file = NO_ID});
    return id;
}

static bool is_anonymous(struct span path) {
    static const char *const prefixes[] = {"//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
                                           "[anon",  "[heap]",    "[stack",         "/memfd:doublemapper"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(path, prefixes[i]))
            return true;
    return !path.length;
}

static uint32_t jit_object(struct perf_objects *objects, int32_t pid) {
    char path[sizeof "/tmp/perf--2147483648.map"];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", pid);
    uint32_t id = intern_object(objects, OBJECT_KIND_JIT, span_of(path), SPAN(""));
    struct mapped_object *object = &objects->list.items[id];
    if (!object->jit) {
        object->jit = NEW(struct jit_map);
        object->jit->pid = pid;
    }
    return id;
}

static struct span build_id_of(const struct perf_objects *objects, const struct recorded_mapping *recorded,
                               struct span path) {
    return recorded->build_id.length ? recorded->build_id : perf_setup_build_id(objects->setup, path);
}

// The kernel's own mapping is named "[kernel.kallsyms]SYMBOL", and its offset is that symbol's address.
static uint32_t kernel_object(struct perf_objects *objects, struct recorded_mapping *recorded) {
    struct span symbol = recorded->path;
    if (!span_skip(&symbol, KERNEL_OBJECT)) {
        recorded->offset = 0;
        return intern_object(objects, OBJECT_KIND_MODULE, recorded->path,
                             build_id_of(objects, recorded, recorded->path));
    }
    struct perf_kernel *kernel = &objects->kernel;
    if (!kernel->anchor) {
        kernel->anchor = recorded->offset;
        text_clear(&kernel->anchor_name);
        text_add_span(&kernel->anchor_name, symbol);
        text_clear(&kernel->build_id);
        text_add_span(&kernel->build_id, build_id_of(objects, recorded, SPAN(KERNEL_OBJECT)));
    }
    if (!recorded->start && !recorded->length) // its place was kept secret
        recorded->length = UINT64_MAX;
    recorded->offset = recorded->start;
    return intern_object(objects, OBJECT_KIND_KERNEL, SPAN(KERNEL_OBJECT), SPAN(""));
}

// A pipe has no build ids, but on the same kernel the vdso is the same as prowl's own.
static uint32_t vdso_object(struct perf_objects *objects, const struct recorded_mapping *recorded) {
    const struct perf_setup *setup = objects->setup;
    bool is_32_bit = recorded->start <= UINT32_MAX;
    struct text id = {0};
    text_add_span(&id, perf_setup_build_id(setup, is_32_bit ? SPAN("[vdso32]") : SPAN("")));
    if (!id.length)
        text_add_span(&id, build_id_of(objects, recorded, recorded->path));
    if (!id.length && is_32_bit == (sizeof(void *) == 4) && setup->release && !perf_setup_is_foreign(setup))
        mapped_file_build_id("[vdso]", &id);
    uint32_t object = intern_object(objects, OBJECT_KIND_FILE, recorded->path, text_span(&id));
    text_free(&id);
    return object;
}

static uint32_t user_object(struct perf_objects *objects, struct recorded_mapping *recorded) {
    struct span path = recorded->path;
    if (is_anonymous(path)) {
        recorded->offset = recorded->start;
        return jit_object(objects, recorded->pid);
    }
    if (span_is(path, "[vdso]")) {
        recorded->offset = 0;
        return vdso_object(objects, recorded);
    }
    struct span build_id = build_id_of(objects, recorded, path);
    if (build_id.length) // else the file that is there now would pass for it
        span_drop_suffix(&path, DELETED_SUFFIX);
    return intern_object(objects, span_starts_with(path, "[") ? OBJECT_KIND_NAMELESS : OBJECT_KIND_FILE, path,
                         build_id);
}

struct mapping perf_objects_map(struct perf_objects *objects, struct recorded_mapping recorded) {
    uint32_t id = recorded.in_kernel ? kernel_object(objects, &recorded) : user_object(objects, &recorded);
    struct mapping mapping = {recorded.start, recorded.start + MIN(recorded.length, ~recorded.start),
                              recorded.offset, id};
    struct mapped_object *object = &objects->list.items[id];
    if (object->embedded && object->embedded->origin != EMBEDDED_FROM_FILE)
        mapping.offset = object->embedded->origin == EMBEDDED_FROM_ZERO ? mapping.start : 0;
    object->newest = (struct mapping_owner){recorded.pid, mapping.start, mapping.end};
    if (!object->oldest.end)
        object->oldest = object->newest;
    return mapping;
}

struct mapping perf_objects_map_function(struct perf_objects *objects, uint64_t start, uint64_t length,
                                         struct span name) {
    return (struct mapping){start, start + length, 0,
                            intern_object(objects, OBJECT_KIND_FUNCTION, name, SPAN(""))};
}

void perf_objects_add_parent(struct perf_objects *objects, int32_t pid, int32_t parent) {
    uint32_t child = id_map_intern(&objects->children, (uint32_t)pid);
    VEC_RESIZE(&objects->parents, objects->children.count);
    objects->parents.items[child] = (uint32_t)parent;
}

static bool find_in_family(const struct perf_objects *objects, struct mapping_owner owner, const char *path,
                           struct text *found) {
    enum { MOST_GENERATIONS = 16 };
    uint32_t pid = (uint32_t)owner.pid;
    for (int generation = 0; generation < MOST_GENERATIONS; generation++) {
        if (mapped_file_find((int32_t)pid, owner.start, owner.end, path, found))
            return true;
        uint32_t child = id_map_find(&objects->children, pid);
        if (child == NO_ID)
            break;
        pid = objects->parents.items[child];
    }
    return false;
}

// In an old recording the pid may be another process's by now, so there only a build id makes this safe.
static void suggest_mapped_file(struct perf_objects *objects, const struct mapped_object *object) {
    struct profile *profile = objects->setup->reader->profile;
    const char *path = profile_string(profile, object->path);
    if (path[0] != '/' || !objects->setup->reader->paths ||
        (!object->build_id.length && profile_recording(profile)->modified))
        return;
    struct text found = {0};
    if ((find_in_family(objects, object->newest, path, &found) ||
         find_in_family(objects, object->oldest, path, &found)) &&
        !is_same_file(found.data, path))
        symbolizer_suggest_file(objects->symbolizer, object->file, found.data);
    text_free(&found);
}

uint32_t perf_objects_file(struct perf_objects *objects, uint32_t id) {
    struct mapped_object *object = &objects->list.items[id];
    const struct embedded_file *embedded = object->embedded;
    if (object->kind != OBJECT_KIND_FILE ||
        (embedded && (!object->build_id.length || embedded->origin != EMBEDDED_FROM_FILE)))
        return NO_ID;
    if (object->file == NO_ID) {
        struct span path = strings_span(&objects->setup->reader->profile->strings, object->path);
        object->file = symbolizer_object(objects->symbolizer, path, object->build_id);
        suggest_mapped_file(objects, object);
    }
    // The file itself has lines too.
    return !embedded || symbolizer_open(objects->symbolizer, object->file)->state == OBJECT_FOUND
               ? object->file
               : NO_ID;
}

static const char *module_name(struct perf_objects *objects, const struct mapped_object *module,
                               uint64_t offset) {
    // simpleperf lists them with the kernel's own.
    struct embedded_file *kernel = embedded_files_find(&objects->setup->embedded, SPAN(KERNEL_OBJECT));
    if (kernel)
        return named_ranges_find(&kernel->names, module->newest.start + offset);
    struct span path = strings_span(&objects->setup->reader->profile->strings, module->path);
    uint64_t start = perf_kernel_module_start(&objects->kernel, path, module->build_id);
    return start ? named_ranges_find(&objects->kernel.kallsyms.names, start + offset) : "";
}

static const char *name_at(struct perf_objects *objects, const struct mapped_object *object,
                           uint64_t offset) {
    if (object->embedded)
        return named_ranges_find(&object->embedded->names, offset + object->embedded->bias);
    switch (object->kind) {
    case OBJECT_KIND_KERNEL:
        return perf_kernel_name(&objects->kernel, offset);
    case OBJECT_KIND_MODULE:
        return module_name(objects, object, offset);
    case OBJECT_KIND_JIT:
        return named_ranges_find(&object->jit->names, offset);
    case OBJECT_KIND_FUNCTION:
        return profile_string(objects->setup->reader->profile, object->path);
    default:
        return "";
    }
}

// simpleperf makes a file of each piece of code that Android compiles.
static string_id shown_path(struct profile *profile, const struct mapped_object *object) {
    struct span path = strings_span(&profile->strings, object->path);
    if (object->kind == OBJECT_KIND_FUNCTION)
        return profile_intern(profile, SPAN(KERNEL_OBJECT));
    if (object->embedded && span_find(path, "_jit_app_cache:"))
        return profile_intern(profile, SPAN("[JIT app cache]"));
    if (object->embedded && span_find(path, "_jit_zygote_cache:"))
        return profile_intern(profile, SPAN("[JIT zygote cache]"));
    return object->path;
}

uint32_t perf_objects_frame(struct perf_objects *objects, uint32_t id, uint64_t offset, bool returns) {
    struct profile *profile = objects->setup->reader->profile;
    const struct mapped_object *object = &objects->list.items[id];
    string_id name = profile_intern(profile, span_of(name_at(objects, object, offset - returns)));
    struct frame frame = {.function = sampling_function(profile, name, shown_path(profile, object), 0),
                          .address =
                              object->kind == OBJECT_KIND_KERNEL && !profile->without_places ? offset : 0};
    return stacks_frame(&profile->stacks, frame);
}

void perf_objects_free(struct perf_objects *objects) {
    VEC_EACH (struct mapped_object, object, &objects->list) {
        if (object->jit)
            jit_map_free(object->jit);
        free(object->jit);
    }
    VEC_FREE(&objects->list);
    strings_free(&objects->keys);
    id_map_free(&objects->children);
    VEC_FREE(&objects->parents);
    perf_kernel_free(&objects->kernel);
    symbolizer_free(objects->symbolizer);
}
