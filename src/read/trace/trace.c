#include "prowl/read/trace/trace.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// Millions of slices with arguments that all differ would otherwise take more memory than the slices. Free
// text ends first, then the keys with many values, such as ids, so that they don't crowd out the rest.
enum { FREE_TEXT_BUDGET = 16 << 20, MANY_VALUES_BUDGET = 28 << 20, LABEL_BUDGET = 32 << 20 };
enum { MANY_VALUES = 4096, MOST_LABELS = 256 };
// What a string pool spends on each text besides its bytes.
enum { STRING_OVERHEAD = 40 };
enum { ELLIPSIS_DOTS = 3 };

const char *task_id_text(const struct profile *profile, task_id id, char digits[static 24]) {
    if (id < TASK_WORDS_END)
        return profile_string(profile, (string_id)(id - INT64_MIN));
    snprintf(digits, 24, "%" PRId64, id);
    return digits;
}

static uint32_t function_frame(struct trace *trace, string_id name, string_id file) {
    if (name >= trace->frames.count)
        VEC_RESIZE(&trace->frames, (size_t)name + 1);
    if (!trace->frames.items[name]) {
        struct profile *profile = trace->reader->profile;
        struct function function = {name ? name : profile_intern(profile, SPAN("(unnamed)")), .file = file};
        trace->frames.items[name] = profile_function_frame(profile, profile_function(profile, function)) + 1;
    }
    return trace->frames.items[name] - 1;
}

static uint32_t source_frame(struct trace *trace, string_id name, struct span source) {
    struct profile *profile = trace->reader->profile;
    const char *colon = span_find_last(source, ':');
    int64_t line;
    if (!colon || !span_to_integer(span_after(source, colon), &line))
        return function_frame(trace, name, 0);
    string_id file = profile_intern(profile, span_between(source.data, colon));
    uint32_t frame = function_frame(trace, name, file);
    return stacks_frame(&profile->stacks, (struct frame){profile->stacks.frames.items[frame].function, file,
                                                         .line = known_line(line)});
}

uint32_t trace_frame(struct trace *trace, string_id name, string_id source) {
    if (!source)
        return function_frame(trace, name, 0);
    uint32_t id = id_map_intern(&trace->sources, id_pair(name, source));
    if (id == trace->source_frames.count)
        VEC_PUSH(&trace->source_frames,
                 source_frame(trace, name, strings_span(&trace->reader->profile->strings, source)));
    return trace->source_frames.items[id];
}

uint32_t trace_track(struct trace *trace, enum track_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_clear(&trace->scratch);
    text_add_formatted(&trace->scratch, format, arguments);
    va_end(arguments);

    struct profile *profile = trace->reader->profile;
    struct span name = text_span(&trace->scratch);
    uint32_t id = id_map_intern(&trace->track_names, id_pair(kind, profile_intern(profile, name)));
    if (id == trace->tracks.count)
        VEC_PUSH(&trace->tracks, profile_add_track(profile, kind, name, NO_ID));
    return trace->tracks.items[id];
}

// Cuts between characters, and shows that it did.
static struct span shortened(struct span text, size_t most, char buffer[static LABEL_BYTES]) {
    if (text.length <= most)
        return text;
    size_t kept = most - ELLIPSIS_DOTS;
    while (kept && continues_character(text.data[kept]))
        kept--;
    memset(buffer, '.', most);
    memcpy(buffer, text.data, kept);
    return (struct span){buffer, kept + ELLIPSIS_DOTS};
}

// NO_ID if it is new, and that budget is spent.
static string_id keep(struct trace *trace, struct strings *pool, struct span text, size_t budget) {
    if (trace->label_bytes > budget)
        return strings_find(pool, text);
    size_t count = strings_count(pool);
    string_id id = strings_intern(pool, text);
    trace->label_bytes += strings_count(pool) > count ? text.length + STRING_OVERHEAD : 0;
    return id;
}

static struct label label_of(struct trace *trace, struct trace_argument argument) {
    struct strings *strings = &trace->reader->profile->strings;
    char buffer[LABEL_BYTES];
    if (!argument.key.length)
        return (struct label){
            0, keep(trace, strings, shortened(argument.value, FREE_TEXT_BYTES, buffer), FREE_TEXT_BUDGET)};
    string_id key = keep(trace, strings, shortened(argument.key, LABEL_BYTES, buffer), LABEL_BUDGET);
    if (key == NO_ID)
        return (struct label){NO_ID, NO_ID};
    uint32_t id = id_map_intern(&trace->label_keys, key);
    if (id == trace->value_counts.count)
        VEC_PUSH(&trace->value_counts, 0);
    size_t budget = trace->value_counts.items[id] < MANY_VALUES ? LABEL_BUDGET : MANY_VALUES_BUDGET;
    size_t count = strings_count(strings);
    string_id value = keep(trace, strings, shortened(argument.value, LABEL_BYTES, buffer), budget);
    trace->value_counts.items[id] += strings_count(strings) > count;
    return (struct label){key, value};
}

static void note_lost_labels(struct trace *trace) {
    reader_note(trace->reader, "an event's arguments are too many to keep; --label and --split miss them");
}

uint32_t trace_labels(struct trace *trace, const struct trace_argument *arguments, size_t count) {
    struct label labels[MOST_LABELS];
    size_t kept = 0;
    for (size_t i = 0; i < MIN(count, MOST_LABELS); i++) {
        struct label label = label_of(trace, arguments[i]);
        if (label.value != NO_ID)
            labels[kept++] = label;
        else if (label.key)
            reader_note(
                trace->reader,
                "arguments such as \"%.*s\" have too many values to keep; --label and --split miss one",
                SPAN_QUOTE(arguments[i].key));
        else
            reader_note(trace->reader, "nested arguments take more than %d MiB; one is not shown",
                        FREE_TEXT_BUDGET >> 20);
    }
    struct span bytes = {(const char *)labels, kept * sizeof *labels};
    uint32_t set = keep(trace, &trace->reader->profile->labels.packed, bytes, LABEL_BUDGET);
    if (set == NO_ID || count > MOST_LABELS)
        note_lost_labels(trace);
    return set == NO_ID ? 0 : set;
}

uint32_t trace_join_labels(struct trace *trace, uint32_t first, uint32_t second) {
    if (!first || !second || first == second)
        return first ? first : second;
    if (trace->label_bytes > LABEL_BUDGET) {
        note_lost_labels(trace);
        return first;
    }
    struct label_sets *sets = &trace->reader->profile->labels;
    size_t count = label_sets_count(sets);
    uint32_t joined = label_sets_join(sets, first, second);
    if (label_sets_count(sets) > count)
        trace->label_bytes += label_set_size(sets, joined) * sizeof(struct label) + STRING_OVERHEAD;
    return joined;
}

bool trace_counter_value(struct span text, double *value) {
    char copy[DBL_MAX_10_EXP + DBL_DECIMAL_DIG], *end;
    if (!text.length || text.length >= sizeof copy)
        return false;
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    *value = strtod(copy, &end);
    return end == copy + text.length && isfinite(*value);
}

void trace_free(struct trace *trace) {
    VEC_FREE(&trace->frames);
    id_map_free(&trace->label_keys);
    VEC_FREE(&trace->value_counts);
    id_map_free(&trace->sources);
    VEC_FREE(&trace->source_frames);
    id_map_free(&trace->track_names);
    VEC_FREE(&trace->tracks);
    text_free(&trace->scratch);
}
