#include "prowl/read/symbolizer.h"

#include "prowl/base/jobs.h"
#include "prowl/base/parallel.h"
#include "prowl/read/samples/sampling.h"
#include "prowl/symbols/demangle.h"
#include "prowl/symbols/elf_file.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_WARNINGS = 16 };

struct known_object {
    string_id path, build_id;
    char *suggested;
    struct object *opened;
    size_t addresses;
    bool is_noted, is_warned_of;
    struct id_map symbols; // by start
    id_vec functions;      // beside it; NO_ID until named
};

struct sampled_address {
    uint64_t offset;
    uint32_t object;
    uint32_t
        symbol; // of the object's, if an earlier address gives all that is wanted of this one; else NO_ID
    bool returns;
};

struct symbolizer {
    struct reader *reader;
    struct finder finder;
    struct id_map object_ids;
    VEC(struct known_object) objects;
    VEC(struct sampled_address) waiting;
    id_vec frames, ends; // an id's frames end where the next one's begin
    size_t warned;
    bool has_noted_missing;

    // The strings of objects stay where they are, so their addresses spare hashing them again.
    struct id_map interned;
    id_vec string_ids;
};

struct symbolizer *symbolizer_new(struct reader *reader) {
    struct symbolizer *symbolizer = NEW(struct symbolizer);
    *symbolizer = (struct symbolizer){reader, .finder = {.paths = reader->paths}};
    finder_add_home(&symbolizer->finder,
                    strings_span(&reader->profile->strings, profile_recording(reader->profile)->path));
    return symbolizer;
}

void symbolizer_free(struct symbolizer *symbolizer) {
    VEC_EACH (struct known_object, object, &symbolizer->objects) {
        free(object->suggested);
        object_free(object->opened);
        id_map_free(&object->symbols);
        VEC_FREE(&object->functions);
    }
    finder_free(&symbolizer->finder);
    id_map_free(&symbolizer->object_ids);
    VEC_FREE(&symbolizer->objects);
    VEC_FREE(&symbolizer->waiting);
    VEC_FREE(&symbolizer->frames);
    VEC_FREE(&symbolizer->ends);
    id_map_free(&symbolizer->interned);
    VEC_FREE(&symbolizer->string_ids);
    free(symbolizer);
}

struct finder *symbolizer_finder(struct symbolizer *symbolizer) {
    return &symbolizer->finder;
}

uint32_t symbolizer_object(struct symbolizer *symbolizer, struct span path, struct span build_id) {
    struct profile *profile = symbolizer->reader->profile;
    struct text hex = {0};
    add_hexadecimal(&hex, build_id);
    struct known_object object = {.path = profile_intern(profile, path)};
    if (hex.length > strspn(text_string(&hex), "0"))
        object.build_id = profile_intern(profile, text_span(&hex));
    text_free(&hex);
    uint32_t id = id_map_intern(&symbolizer->object_ids, id_pair(object.path, object.build_id));
    if (id == symbolizer->objects.count)
        VEC_PUSH(&symbolizer->objects, object);
    return id;
}

void symbolizer_suggest_file(struct symbolizer *symbolizer, uint32_t object, const char *path) {
    free(symbolizer->objects.items[object].suggested);
    symbolizer->objects.items[object].suggested = alloc_string(path);
}

struct object *symbolizer_open(struct symbolizer *symbolizer, uint32_t object) {
    struct known_object *known = &symbolizer->objects.items[object];
    const struct profile *profile = symbolizer->reader->profile;
    if (!known->opened)
        known->opened = object_open(&symbolizer->finder, profile_string(profile, known->path),
                                    profile_string(profile, known->build_id), known->suggested);
    return known->opened;
}

uint32_t symbolizer_add(struct symbolizer *symbolizer, uint32_t object, uint64_t offset, bool returns) {
    VEC_PUSH(&symbolizer->waiting, (struct sampled_address){offset, object, NO_ID, returns});
    return (uint32_t)(symbolizer->ends.count + symbolizer->waiting.count - 1);
}

static string_id intern(struct symbolizer *symbolizer, const char *string) {
    if (!string)
        return 0;
    uint32_t id = id_map_intern(&symbolizer->interned, (uintptr_t)string);
    if (id == symbolizer->string_ids.count)
        VEC_PUSH(&symbolizer->string_ids, profile_intern(symbolizer->reader->profile, span_of(string)));
    return symbolizer->string_ids.items[id];
}

static uint32_t nameless_function(struct profile *profile, string_id object, uint64_t start) {
    struct span file = span_basename(strings_span(&profile->strings, object));
    if (span_skip(&file, "["))
        span_drop_suffix(&file, "]");
    struct text name = {0};
    text_addf(&name, "[%.*s+0x%" PRIx64 "]", (int)file.length, file.data, start);
    struct function function = {profile_intern(profile, text_span(&name)), .object = object,
                                .kind = FUNCTION_UNRESOLVED};
    text_free(&name);
    return profile_function(profile, function);
}

static uint32_t symbol_id(struct known_object *known, struct symbol symbol) {
    uint32_t id = id_map_intern(&known->symbols, symbol.start);
    if (id == known->functions.count)
        VEC_PUSH(&known->functions, NO_ID);
    return id;
}

// The symbol names the function, as in perf. `scope` is its outermost, or zeroed.
static uint32_t host_function(struct symbolizer *symbolizer, struct known_object *known, uint64_t address,
                              struct scope scope) {
    struct profile *profile = symbolizer->reader->profile;
    struct symbol symbol = address ? object_symbol_at(known->opened, address) : (struct symbol){0};
    if (!symbol.name && scope.function)
        return sampling_function(profile, intern(symbolizer, scope.function), known->path,
                                 intern(symbolizer, scope.function_file));
    uint32_t id = symbol_id(known, symbol), *function = &known->functions.items[id];
    if (*function == NO_ID)
        *function = symbol.start && !symbol.name
                        ? nameless_function(profile, known->path, symbol.start)
                        : sampling_function(profile, intern(symbolizer, symbol.name), known->path,
                                            intern(symbolizer, scope.function_file));
    return *function;
}

static void add_frame(struct symbolizer *symbolizer, uint32_t function, struct scope scope, uint64_t offset) {
    struct profile *profile = symbolizer->reader->profile;
    struct frame frame = {function, .address = profile->without_places ? 0 : offset};
    if (scope.file && scope.line && !profile->without_places) {
        frame.file = intern(symbolizer, scope.file);
        frame.line = scope.line;
    }
    VEC_PUSH(&symbolizer->frames, stacks_frame(&profile->stacks, frame));
}

static uint64_t address_of(const struct object *object, const struct sampled_address *sampled) {
    return object_address_at(object, sampled->offset - sampled->returns);
}

static void add_frames(struct symbolizer *symbolizer, const struct sampled_address *sampled) {
    struct known_object *known = &symbolizer->objects.items[sampled->object];
    if (sampled->symbol != NO_ID) {
        add_frame(symbolizer, known->functions.items[sampled->symbol], (struct scope){0}, 0);
        return;
    }
    uint64_t address = address_of(known->opened, sampled);
    struct scope_chain chain = object_scopes(known->opened, address);
    // Nothing shows that a frame with an inlined one inside it is a caller, so these point into their call.
    uint64_t offset = sampled->offset - (sampled->returns && chain.count > 1);
    for (size_t i = 0; i + 1 < chain.count && !symbolizer->reader->profile->without_inlined; i++) {
        struct scope scope = chain.scopes[i];
        struct function inlined = {intern(symbolizer, scope.function ? scope.function : "[unknown]"),
                                   intern(symbolizer, scope.function_file), known->path, .inlined = true};
        add_frame(symbolizer, profile_function(symbolizer->reader->profile, inlined), scope, offset);
    }
    struct scope outermost = chain.count ? chain.scopes[chain.count - 1] : (struct scope){0};
    add_frame(symbolizer, host_function(symbolizer, known, address, outermost), outermost, offset);
}

// The first few objects each get a warning of their own; those of the rest count as repeats.
static void warn(struct symbolizer *symbolizer, const struct object *object, struct text *message) {
    struct reader *reader = symbolizer->reader;
    if (symbolizer->warned++ < MOST_WARNINGS)
        diagnostics_add(reader->diagnostics, SEVERITY_WARNING, object->recorded, 0, "%s",
                        text_string(message));
    else
        reader_warn(reader, 0, "%s: %s", object->recorded, text_string(message));
    text_free(message);
}

static void report(struct symbolizer *symbolizer, struct known_object *known) {
    struct reader *reader = symbolizer->reader;
    const struct object *object = known->opened;
    // Where the recording gave no id, that of the file keeps later views to the build that gave the names.
    if (!known->is_noted && object->build_id[0])
        profile_add_build(reader->profile, known->path, span_of(object->build_id));
    known->is_noted = true;
    if (known->is_warned_of)
        return;
    int64_t recorded = profile_recording(reader->profile)->modified;
    struct text message = {0};
    if (object->state == OBJECT_REBUILT || object->state == OBJECT_DAMAGED)
        text_addf(&message, "has no names or lines in %s, as %s (tried %s)", reader->name,
                  text_string(&object->problem), text_string(&object->tried));
    else if (object->damage.length)
        text_addf(&message, "%s, so names or lines may be missing", text_string(&object->damage));
    else if (object->path && !object->verified && recorded && object->modified > recorded + 1)
        text_addf(&message,
                  "is newer than %s, which has no build id for it; if it was rebuilt, its names and lines "
                  "are wrong",
                  reader->name);
    known->is_warned_of = message.length;
    if (message.length)
        warn(symbolizer, object, &message);
}

// A profile from another machine lacks many files, so only the one with the most addresses is named.
static void note_missing(struct symbolizer *symbolizer) {
    const struct known_object *most = NULL;
    size_t count = 0;
    VEC_EACH (const struct known_object, known, &symbolizer->objects) {
        if (!known->addresses || known->opened->state != OBJECT_MISSING ||
            !object_names_a_file(known->opened->recorded))
            continue;
        count++;
        if (!most || known->addresses > most->addresses)
            most = known;
    }
    if (!most || !symbolizer->finder.paths || symbolizer->has_noted_missing)
        return;
    symbolizer->has_noted_missing = true;
    char others[sizeof "; 18446744073709551615 more are missing"] = "";
    if (count > 1)
        snprintf(others, sizeof others, "; %zu more %s missing", count - 1, count == 2 ? "is" : "are");
    reader_note(symbolizer->reader, "%s (tried %s)%s", text_string(&most->opened->problem),
                text_string(&most->opened->tried), others);
}

struct resolving {
    const struct symbolizer *symbolizer;
    atomic_size_t next;
};

// Objects share nothing that changes, so two threads can take them in turn.
static void resolve_objects(void *context) {
    struct resolving *resolving = context;
    for (size_t id; (id = resolving->next++) < resolving->symbolizer->objects.count && !job_cancelled();)
        if (resolving->symbolizer->objects.items[id].opened)
            object_resolve_scopes(resolving->symbolizer->objects.items[id].opened);
}

// Without lines and inlined code, all that a symbol lacks is its file, and any one address gives that.
static uint32_t symbol_met_before(struct known_object *known, uint64_t address) {
    struct symbol symbol = object_symbol_at(known->opened, address);
    size_t met = known->symbols.count;
    uint32_t id = symbol.name ? symbol_id(known, symbol) : NO_ID;
    return id < met ? id : NO_ID;
}

void symbolizer_resolve(struct symbolizer *symbolizer) {
    struct profile *profile = symbolizer->reader->profile;
    VEC_EACH (struct sampled_address, sampled, &symbolizer->waiting) {
        struct known_object *known = &symbolizer->objects.items[sampled->object];
        uint64_t address = address_of(symbolizer_open(symbolizer, sampled->object), sampled);
        if (address && profile->without_inlined)
            sampled->symbol = symbol_met_before(known, address);
        if (address && sampled->symbol == NO_ID)
            object_want_scopes(known->opened, address);
        known->addresses++;
    }
    struct task task = {resolve_objects, &(struct resolving){.symbolizer = symbolizer}};
    parallel_pair(task, task, symbolizer->waiting.count);
    // These names must match those of a baseline that went through perf.
    bool (*usual)(struct text *, struct span) = profile->demangle;
    profile->demangle = demangle_briefly;
    VEC_EACH (const struct sampled_address, sampled, &symbolizer->waiting) {
        add_frames(symbolizer, sampled);
        VEC_PUSH(&symbolizer->ends, (uint32_t)symbolizer->frames.count);
    }
    profile->demangle = usual;
    VEC_EACH (struct known_object, known, &symbolizer->objects)
        if (known->addresses)
            report(symbolizer, known);
    note_missing(symbolizer);
    VEC_FREE(&symbolizer->waiting);
}

struct frame_run symbolizer_frames(const struct symbolizer *symbolizer, uint32_t id) {
    uint32_t first = id ? symbolizer->ends.items[id - 1] : 0;
    return (struct frame_run){symbolizer->frames.items + first, symbolizer->ends.items[id] - first};
}
