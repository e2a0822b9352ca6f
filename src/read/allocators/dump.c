#include "prowl/read/allocators/dump.h"

#include "prowl/base/checked.h"
#include "prowl/base/pattern.h"
#include "prowl/read/perf/address_space.h"
#include "prowl/read/symbolizer.h"
#include "prowl/symbols/call_sites.h"

// For an allocator that is linked into the program, perhaps with a prefix.
#define ALLOCATOR_FUNCTIONS                                                                                  \
    "^(_rjem_)?(je_|tc_)?((m|c|re|v|pv)alloc|[mrx]allocx|(posix_)?memalign|aligned_alloc|malloc_default|"    \
    "do_rallocx|prof_backtrace|prof_tctx_create)$|^tc_new|^tcmalloc::|^operator "                            \
    "new|^(newImpl|fallback_impl)<"

struct dump_address {
    uint64_t address, offset;
    bool returns, is_evidence;
    uint32_t binary;
    uint32_t symbolized; // the symbolizer's id
};

// The first stands for code in no file.
struct binary {
    string_id path;
    bool is_allocator;
    bool may_return_from_signal;
    struct build_evidence evidence;
    bool was_sought;
    uint32_t object;         // the symbolizer's; NO_ID if there is only another build,
    uint32_t nameless_frame; // and then this is all that is known
};

struct naming {
    struct dump *dump;
    struct reader *reader;
    struct symbolizer *symbolizer;
    struct address_space space;
    struct id_map paths;
    VEC(struct binary) binaries; // beside `paths`
    bool has_told_why_nameless;
};

bool dump_add_address(struct dump *dump, uint64_t address) {
    bool returns = dump->is_heap || dump->stack.count;
    uint32_t id = id_map_intern(&dump->address_ids, address << 1 | returns);
    if (id == dump->addresses.count)
        VEC_PUSH(&dump->addresses, (struct dump_address){address, .returns = returns});
    VEC_PUSH(&dump->stack, id);
    return reader_allows_depth(dump->sampling.reader, dump->stack.count, 0);
}

void dump_end_stack(struct dump *dump, struct dump_costs costs) {
    struct span bytes = {(const char *)dump->stack.items, dump->stack.count * sizeof *dump->stack.items};
    string_id id = strings_intern(&dump->stacks, bytes);
    VEC_RESIZE(&dump->costs, strings_count(&dump->stacks));
    int64_t *sums = dump->costs.items[id].values;
    for (size_t i = 0; i < DUMP_EVENTS; i++)
        sums[i] = saturated_sum(sums[i], costs.values[i]);
    dump->stack.count = 0;
}

void dump_add_frames(struct dump *dump, const uint32_t *frames, size_t depth, struct dump_costs costs) {
    uint32_t part = sampling_thread(&dump->sampling, -1, -1, SPAN(""));
    struct sample sample = {.node = sampling_stack(&dump->sampling, frames, depth)};
    for (size_t i = 0; i < DUMP_EVENTS && part != NO_ID; i++) {
        sample.weight = costs.values[i];
        if (dump->events[i] != NO_ID)
            profile_add_sample(dump->sampling.reader->profile, part, dump->events[i], sample);
    }
}

// Into `dump->stack`.
static void recall_stack(struct dump *dump, string_id id) {
    struct span bytes = strings_span(&dump->stacks, id);
    dump->stack.count = 0;
    VEC_APPEND(&dump->stack, (const void *)bytes.data, bytes.length / sizeof *dump->stack.items);
}

static void add_mapping(struct naming *naming, struct maps_line line) {
    struct profile *profile = naming->reader->profile;
    int64_t written = profile_recording(profile)->modified ? profile_recording(profile)->modified : INT64_MAX;
    bool is_deleted = span_drop_suffix(&line.path, " (deleted)");
    struct span file = span_basename(line.path);
    string_id path = profile_intern(profile, line.path);
    line.mapping.object = id_map_intern(&naming->paths, path);
    address_space_add(&naming->space, line.mapping);
    VEC_RESIZE(&naming->binaries, naming->paths.count);
    naming->binaries.items[line.mapping.object] = (struct binary){
        path, .is_allocator = span_starts_with(file, "libjemalloc") || span_starts_with(file, "libtcmalloc"),
        .may_return_from_signal = !span_starts_with(line.path, "/") || span_starts_with(file, "libc.") ||
                                  span_starts_with(file, "libc-") || span_starts_with(file, "libpthread"),
        .evidence = {is_deleted ? 0 : written,
                     .code_end = line.mapping.offset + (line.mapping.end - line.mapping.start)}};
}

static void place_addresses(struct naming *naming, struct lines *lines) {
    struct maps_line listed = {.path = SPAN("")};
    add_mapping(naming, listed);
    for (struct span line; lines_next(lines, &line);) {
        bool is_mapping = maps_line_parse(span_trim_start(line), &listed);
        if (is_mapping && listed.is_code)
            add_mapping(naming, listed);
        else if (!is_mapping && span_trim(line).length)
            reader_warn(naming->reader, naming->dump->is_heap ? lines->number : 0,
                        "not a mapped file; skipped, so if profiles were joined, only the first counts");
    }
    size_t unplaced = 0;
    VEC_EACH (struct dump_address, at, &naming->dump->addresses) {
        const struct mapping *mapping = address_space_find(&naming->space, at->address - at->returns);
        at->binary = mapping ? mapping->object : 0;
        at->offset = mapping ? at->address - mapping->start + mapping->offset : 0;
        unplaced += !mapping;
    }
    naming->has_told_why_nameless =
        unplaced && naming->dump->costs.count && (lines->unterminated || !naming->space.mappings.count);
    if (naming->has_told_why_nameless)
        reader_warn(
            naming->reader, 0,
            "lacks all or some of its list of mapped files, so it is cut; %zu of the addresses have no name",
            unplaced);
}

// A frame above a signal's return was interrupted, and follows no call.
static void gather_evidence(struct naming *naming) {
    struct dump *dump = naming->dump;
    for (string_id id = 0; id < dump->costs.count; id++) {
        recall_stack(dump, id);
        bool is_in_doubt = false;
        VEC_EACH (const uint32_t, address, &dump->stack) {
            struct dump_address *at = &dump->addresses.items[*address];
            struct binary *binary = &naming->binaries.items[at->binary];
            if (at->returns && !is_in_doubt && !at->is_evidence) {
                at->is_evidence = true;
                VEC_PUSH(&binary->evidence.returns, at->offset);
            }
            is_in_doubt = binary->may_return_from_signal;
        }
    }
}

static void seek_binary(struct naming *naming, struct binary *binary) {
    struct reader *reader = naming->reader;
    const char *path = profile_string(reader->profile, binary->path);
    struct text misfit = {0};
    char *found =
        call_sites_find_binary(symbolizer_finder(naming->symbolizer), path, &binary->evidence, &misfit);
    binary->was_sought = true;
    binary->object =
        !found && misfit.length ? NO_ID : symbolizer_object(naming->symbolizer, span_of(path), SPAN(""));
    if (found)
        symbolizer_suggest_file(naming->symbolizer, binary->object, found);
    if (binary->object == NO_ID) {
        naming->has_told_why_nameless = true;
        binary->nameless_frame =
            profile_function_frame(reader->profile, sampling_function(reader->profile, 0, binary->path, 0));
        diagnostics_add(reader->diagnostics, SEVERITY_WARNING, misfit.data, 0,
                        "is not the build that wrote %s, whose addresses don't fit its code, so it gives "
                        "no names; point at that build with -I DIR, --map-path OLD=NEW or --symfs DIR",
                        reader->name);
    }
    free(found);
    text_free(&misfit);
}

static void name_addresses(struct naming *naming) {
    VEC_EACH (struct dump_address, at, &naming->dump->addresses) {
        struct binary *binary = &naming->binaries.items[at->binary];
        if (!binary->was_sought)
            seek_binary(naming, binary);
        if (binary->object != NO_ID)
            at->symbolized = symbolizer_add(naming->symbolizer, binary->object, at->offset, at->returns);
    }
    symbolizer_resolve(naming->symbolizer);
}

// The frames of `dump->stack`. A heap's lose the innermost ones that are in the allocator's library.
static void list_frames(const struct naming *naming, id_vec *frames) {
    const struct dump *dump = naming->dump;
    frames->count = 0;
    VEC_EACH (const uint32_t, address, &dump->stack) {
        const struct dump_address *at = &dump->addresses.items[*address];
        const struct binary *binary = &naming->binaries.items[at->binary];
        struct frame_run run = binary->object == NO_ID
                                   ? (struct frame_run){&binary->nameless_frame, 1}
                                   : symbolizer_frames(naming->symbolizer, at->symbolized);
        if (frames->count || !dump->is_heap || !binary->is_allocator || address == VEC_LAST(&dump->stack))
            VEC_APPEND(frames, run.frames, run.count);
    }
}

// As in jeprof, a heap's stack starts above its outermost function of the allocator.
static void add_stacks(const struct naming *naming) {
    struct dump *dump = naming->dump;
    const struct profile *profile = naming->reader->profile;
    struct pattern *allocator = pattern_new_perl(ALLOCATOR_FUNCTIONS, &(struct text){0});
    struct pattern_cache verdicts = {0};
    id_vec frames = {0};
    VEC_RESERVE(&frames, 1);
    for (string_id id = 0; id < dump->costs.count; id++) {
        recall_stack(dump, id);
        list_frames(naming, &frames);
        size_t first = 0;
        for (size_t i = 0; dump->is_heap && i + 1 < frames.count; i++) {
            string_id name =
                profile->functions.items[profile->stacks.frames.items[frames.items[i]].function].name;
            first = pattern_cache_matches(&verdicts, allocator, &profile->strings, name) ? i + 1 : first;
        }
        // Id 0, the empty stack, is there whether the file has it or not.
        if (id || memcmp(dump->costs.items, &(struct dump_costs){0}, sizeof(struct dump_costs)) != 0)
            dump_add_frames(dump, frames.items + first, frames.count - first, dump->costs.items[id]);
    }
    VEC_FREE(&frames);
    pattern_cache_free(&verdicts);
    pattern_free(allocator);
}

void dump_finish(struct dump *dump, struct lines *lines) {
    struct reader *reader = dump->sampling.reader;
    struct naming naming = {dump, reader, .symbolizer = symbolizer_new(reader)};
    if (!reader->refused) {
        place_addresses(&naming, lines);
        gather_evidence(&naming);
        name_addresses(&naming);
        add_stacks(&naming);
    }
    // An empty heap still serves as a baseline.
    if (dump->is_heap && !dump->sampling.parts.count)
        dump_add_frames(dump, NULL, 0, (struct dump_costs){0});
    dump->sampling.has_stacks &= !naming.has_told_why_nameless; // so no hint blames stripping
    sampling_finish(&dump->sampling, dump->events[dump->events[0] == NO_ID]);
    symbolizer_free(naming.symbolizer);
    VEC_FREE(&naming.space.mappings);
    id_map_free(&naming.paths);
    VEC_EACH (struct binary, binary, &naming.binaries)
        VEC_FREE(&binary->evidence.returns);
    VEC_FREE(&naming.binaries);
    id_map_free(&dump->address_ids);
    VEC_FREE(&dump->addresses);
    VEC_FREE(&dump->stack);
    strings_free(&dump->stacks);
    VEC_FREE(&dump->costs);
    lines_free(lines);
}
