#include "prowl/read/samples/sampling.h"

#include "prowl/base/checked.h"
#include "prowl/read/samples/perf_event.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

// The share of self cost without symbols from which a hint is given.
#define HINT_SHARE 0.05

static bool is_unknown(struct span name) {
    return !name.length || span_is(name, "[unknown]") || span_is(name, "unknown");
}

// A file may refer to one huge name many times, so no more of it is searched than can matter.
static struct span tail_of(struct span text, size_t most) {
    return span_from(text, text.length - MIN(text.length, most));
}

// simpleperf writes "libc.so[+2e089]".
static bool is_bare_offset(struct span symbol) {
    const char *bracket = span_ends_with(symbol, "]")
                              ? span_find_last(tail_of(symbol, sizeof "[+0123456789abcdef]"), '[')
                              : NULL;
    if (!bracket)
        return false;
    struct span rest = span_between(bracket, span_end(symbol));
    uint64_t offset;
    return span_skip(&rest, "[+") && span_take_hex(&rest, &offset) && rest.length == 1;
}

static string_id name_after_object(struct profile *profile, struct span object) {
    struct span base = span_basename(tail_of(object, NAME_MAX));
    if (span_starts_with(base, "[") && span_ends_with(base, "]"))
        return profile_intern(profile, base);
    struct text name = {0};
    text_add_char(&name, '[');
    text_add_span(&name, base);
    text_add_char(&name, ']');
    string_id id = profile_intern(profile, text_span(&name));
    text_free(&name);
    return id;
}

uint32_t sampling_function(struct profile *profile, string_id symbol, string_id object, string_id file) {
    struct span name = strings_span(&profile->strings, symbol),
                path = strings_span(&profile->strings, object);
    struct function function = {.name = symbol, .file = file, .object = is_unknown(path) ? 0 : object};
    if (is_unknown(name) || is_bare_offset(name)) {
        function.name = name_after_object(profile, function.object ? path : SPAN("unknown"));
        function.file = 0;
        function.kind = FUNCTION_UNRESOLVED;
    }
    return profile_function(profile, function);
}

uint32_t *sampling_scope_frames(struct profile *profile, const struct named_scope *scopes, size_t count) {
    struct id_map functions = {0};
    uint32_t *files = alloc_ids(count), *frames = alloc_ids(count);
    for (size_t i = 0; i < count; i++) {
        string_id *file = &files[id_map_intern(&functions, id_pair(scopes[i].name, scopes[i].object))];
        *file = *file == NO_ID || *file == scopes[i].file ? scopes[i].file : 0;
    }
    for (size_t i = 0; i < count; i++) {
        struct named_scope scope = scopes[i];
        string_id file = files[id_map_find(&functions, id_pair(scope.name, scope.object))];
        uint32_t function = sampling_function(profile, scope.name, scope.object, file);
        frames[i] = stacks_frame(&profile->stacks, (struct frame){function, scope.file, .line = scope.line});
    }
    id_map_free(&functions);
    free(files);
    return frames;
}

bool sampling_is_build_id(struct span id) {
    size_t digits = 0;
    while (digits < id.length && hex_digit(id.data[digits]) >= 0)
        digits++;
    return digits && digits == id.length && digits % 2 == 0;
}

uint32_t sampling_event(struct sampling *sampling, struct span printed, bool weighted) {
    struct text name = {0};
    perf_event_add_name(&name, printed);
    const char *unit = weighted && perf_event_is_clock(text_span(&name)) ? "ns" : "";
    uint32_t event = reader_event(sampling->reader, text_span(&name), unit);
    text_free(&name);
    return event;
}

uint32_t sampling_thread(struct sampling *sampling, int64_t tid, int64_t pid, struct span name) {
    uint32_t thread = id_map_intern(&sampling->threads, (uint64_t)tid);
    if (thread == sampling->parts.count) {
        uint32_t added = reader_part(sampling->reader);
        VEC_PUSH(&sampling->parts, added);
    }
    uint32_t id = sampling->parts.items[thread];
    if (id == NO_ID)
        return NO_ID;
    struct profile *profile = sampling->reader->profile;
    struct part *part = &profile->parts.items[id];
    part->tid = tid;
    if (pid != -1)
        part->pid = pid;
    if (name.length && !span_equals(strings_span(&profile->strings, part->name), name))
        part->name = profile_intern(profile, name);
    return id;
}

struct label sampling_number_label(struct profile *profile, string_id key, int64_t number) {
    char digits[sizeof "-9223372036854775808"];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    return (struct label){key, profile_intern(profile, span_of(digits))};
}

uint32_t sampling_labels(struct sampling *sampling, struct span comm, int64_t pid, int64_t cpu) {
    struct profile *profile = sampling->reader->profile;
    string_id name = profile_intern(profile, comm);
    const int64_t source[] = {name, pid, cpu};
    size_t id = strings_intern(&sampling->label_sources, (struct span){(const char *)source, sizeof source});
    if (id < sampling->label_sets.count)
        return sampling->label_sets.items[id];
    struct label labels[COUNT_OF(source)];
    size_t count = 0;
    if (name)
        labels[count++] = (struct label){profile_intern(profile, SPAN("comm")), name};
    if (pid >= 0)
        labels[count++] = sampling_number_label(profile, profile_intern(profile, SPAN("pid")), pid);
    if (cpu >= 0)
        labels[count++] = sampling_number_label(profile, profile_intern(profile, SPAN("cpu")), cpu);
    VEC_RESIZE(&sampling->label_sets, id + 1);
    return sampling->label_sets.items[id] = label_sets_intern(&profile->labels, labels, count);
}

uint32_t sampling_stack(struct sampling *sampling, const uint32_t *frames, size_t depth) {
    struct profile *profile = sampling->reader->profile;
    struct stacks *stacks = &profile->stacks;
    if (!depth) {
        uint32_t unknown = sampling_function(profile, 0, 0, 0);
        return stacks_push(stacks, STACK_ROOT, profile_function_frame(profile, unknown));
    }
    sampling->has_stacks = true;
    // Neighbouring samples share most of their outer frames, which then need no look-up.
    id_vec *nodes = &sampling->nodes;
    size_t shared = 0, most = MIN(depth, nodes->count);
    while (shared < most && stacks->nodes.items[nodes->items[shared]].frame == frames[depth - 1 - shared])
        shared++;
    VEC_RESERVE(nodes, depth);
    nodes->count = depth;
    uint32_t node = shared ? nodes->items[shared - 1] : STACK_ROOT;
    for (size_t i = shared; i < depth; i++)
        nodes->items[i] = node = stacks_push(stacks, node, frames[depth - 1 - i]);
    return node;
}

void sampling_add(struct sampling *sampling, uint32_t part, uint32_t event, struct sample sample) {
    if (!sampling->counting) {
        sampling->count_event = reader_event(sampling->reader, SPAN("samples"), "");
        sampling->counting = true;
    }
    if (sampling->reader->refused)
        return;
    if (sample.time == SAMPLE_NO_TIME) {
        VEC_PUSH(&sampling->timeless, (struct placed_sample){part, event, sample});
        return;
    }
    if (event != NO_ID)
        profile_add_sample(sampling->reader->profile, part, event, sample);
    sample.weight = 1;
    if (event != sampling->count_event)
        profile_add_sample(sampling->reader->profile, part, sampling->count_event, sample);
}

static void add_timeless(struct sampling *sampling) {
    VEC_EACH (struct placed_sample, waiting, &sampling->timeless) {
        waiting->sample.time = sampling->extent.end;
        sampling_add(sampling, waiting->part, waiting->event, waiting->sample);
    }
    if (sampling->timeless.count && sampling->extent.known)
        reader_note(sampling->reader,
                    "%zu of the samples have no time, as --off-cpu writes them; they stand at the end, "
                    "so only a window that holds the end counts them",
                    sampling->timeless.count);
}

void sampling_skip(struct sampling *sampling, uint64_t count, uint32_t event, int64_t weight) {
    sampling->skipped_count += count;
    if (event == NO_ID)
        return;
    if (event >= sampling->skipped_weights.count)
        VEC_RESIZE(&sampling->skipped_weights, (size_t)event + 1);
    sampling->skipped_weights.items[event] = saturated_sum(sampling->skipped_weights.items[event], weight);
}

static void note_skipped(const struct sampling *sampling) {
    struct text weights = {0};
    for (size_t id = 0; id < sampling->skipped_weights.count; id++) {
        const struct event *event = &sampling->reader->profile->events.list.items[id];
        if (sampling->skipped_weights.items[id])
            text_addf(&weights, "%s %" PRId64 "%s%s of %.60s", weights.length ? " and" : ", with at least",
                      sampling->skipped_weights.items[id], event->unit[0] ? " " : "", event->unit,
                      event->name);
    }
    if (sampling->skipped_count)
        reader_note(sampling->reader, "left out %" PRIu64 " of the samples%s", sampling->skipped_count,
                    text_string(&weights));
    text_free(&weights);
}

static const char *symbol_hint(struct span object) {
    if (!object.length)
        return "such addresses are in no known file: record with the program's symbols at hand, and have a "
               "JIT write /tmp/perf-PID.map";
    if (span_starts_with(object, "[kernel"))
        return "for the kernel's, record and read as root, or set kernel.kptr_restrict=0";
    if (span_ends_with(object, ".map") || span_starts_with(object, "//anon"))
        return "have the JIT write /tmp/perf-PID.map (node --perf-basic-prof, java -XX:+DumpPerfMapAtExit)";
    return "keep that build of the file, unstripped or with its debug symbols";
}

// The self cost of one file, and that of each function in it that has no symbol.
struct symbol_tally {
    double total;
    struct id_map unresolved;
    VEC(double) costs; // beside `unresolved`
};

static void tally_series(struct symbol_tally *tally, const struct profile *profile,
                         const struct series *series) {
    VEC_EACH (const struct sample, sample, &series->samples) {
        uint32_t function = stacks_function(&profile->stacks, sample->node);
        double weight = (double)checked_magnitude(sample->weight);
        tally->total += weight;
        if (profile->functions.items[function].kind != FUNCTION_UNRESOLVED)
            continue;
        uint32_t id = id_map_intern(&tally->unresolved, function);
        if (id >= tally->costs.count)
            VEC_PUSH(&tally->costs, 0);
        tally->costs.items[id] += weight;
    }
}

void sampling_hint_at_symbols(const struct sampling *sampling, struct reader *reader, uint32_t event) {
    if (!sampling->has_stacks)
        return;
    const struct profile *profile = reader->profile;
    struct symbol_tally tally = {0};
    VEC_EACH (const uint32_t, part, &sampling->parts)
        VEC_EACH (const struct series, series, &profile->parts.items[*part].series)
            if (series->event == event)
                tally_series(&tally, profile, series);
    double missing = 0;
    size_t worst = 0;
    for (size_t id = 0; id < tally.costs.count; id++) {
        missing += tally.costs.items[id];
        if (tally.costs.items[id] > tally.costs.items[worst])
            worst = id;
    }
    if (tally.unresolved.count && missing > tally.total * HINT_SHARE) {
        const struct function *function = &profile->functions.items[tally.unresolved.keys[worst]];
        reader_note(reader, "%.0f%% of the cost has no symbol, most of all in %s; %s",
                    100 * missing / tally.total, profile_string(profile, function->name),
                    symbol_hint(strings_span(&profile->strings, function->object)));
    }
    id_map_free(&tally.unresolved);
    VEC_FREE(&tally.costs);
}

// A program may start on a kind of core that it then leaves idle.
static uint32_t on_busiest_core(const struct sampling *sampling, uint32_t first) {
    const struct profile *profile = sampling->reader->profile;
    const struct event *events = profile->events.list.items;
    if (!perf_event_is_of_one_core(span_of(events[first].name)))
        return first;
    size_t counts[LIMIT_EVENTS] = {0};
    uint32_t busiest = first;
    VEC_EACH (const uint32_t, part, &sampling->parts)
        VEC_EACH (const struct series, series, &profile->parts.items[*part].series)
            if (perf_event_is_of_one_core(span_of(events[series->event].name)) &&
                (counts[series->event] += series->samples.count) > counts[busiest])
                busiest = series->event;
    return busiest;
}

void sampling_finish(struct sampling *sampling, uint32_t main_event) {
    add_timeless(sampling);
    if (!sampling->reader->refused)
        note_skipped(sampling);
    if (main_event == NO_ID && sampling->counting)
        main_event = sampling->count_event;
    if (main_event != NO_ID && !sampling->reader->refused) {
        main_event = on_busiest_core(sampling, main_event);
        profile_suggest_event(sampling->reader->profile, main_event);
        if (sampling->extent.known)
            profile_set_clock(sampling->reader->profile, sampling->extent.origin, sampling->extent.end);
        sampling_hint_at_symbols(sampling, sampling->reader, main_event);
    }
    id_map_free(&sampling->threads);
    VEC_FREE(&sampling->parts);
    VEC_FREE(&sampling->nodes);
    strings_free(&sampling->label_sources);
    VEC_FREE(&sampling->label_sets);
    VEC_FREE(&sampling->timeless);
    VEC_FREE(&sampling->skipped_weights);
}
