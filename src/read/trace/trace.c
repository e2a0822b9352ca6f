#include "prowl/read/trace/trace.h"

#include <float.h>
#include <math.h>

// Millions of slices with arguments that all differ would otherwise take more memory than the slices.
#define DETAIL_BUDGET ((size_t)32 << 20)

// What the string pool spends on each text besides its bytes.
enum { STRING_OVERHEAD = 40 };
enum { ELLIPSIS_DOTS = 3 };

uint32_t trace_frame(struct trace *trace, string_id name) {
    if (name >= trace->frames.count)
        VEC_RESIZE(&trace->frames, (size_t)name + 1);
    if (!trace->frames.items[name]) {
        struct profile *profile = trace->reader->profile;
        struct function function = {.name = name ? name : profile_intern(profile, SPAN("(unnamed)"))};
        trace->frames.items[name] = profile_function_frame(profile, profile_function(profile, function)) + 1;
    }
    return trace->frames.items[name] - 1;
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
static struct span shortened(struct span text, char buffer[static DETAIL_BYTES]) {
    if (text.length <= DETAIL_BYTES)
        return text;
    size_t kept = DETAIL_BYTES - ELLIPSIS_DOTS;
    while (kept && continues_character(text.data[kept]))
        kept--;
    memset(buffer, '.', DETAIL_BYTES);
    memcpy(buffer, text.data, kept);
    return (struct span){buffer, kept + ELLIPSIS_DOTS};
}

string_id trace_detail(struct trace *trace, struct span text) {
    struct reader *reader = trace->reader;
    char buffer[DETAIL_BYTES];
    text = shortened(text, buffer);
    string_id known = strings_find(&reader->profile->strings, text);
    if (known != NO_ID)
        return known;
    if (trace->detail_bytes > DETAIL_BUDGET)
        return 0;
    trace->detail_bytes += text.length + STRING_OVERHEAD;
    if (trace->detail_bytes > DETAIL_BUDGET)
        reader_note(reader, "the events' arguments take more than %zu MiB; later ones are not shown",
                    DETAIL_BUDGET >> 20);
    return profile_intern(reader->profile, text);
}

string_id trace_join_details(struct trace *trace, string_id first, string_id second) {
    if (!first || !second || first == second)
        return first ? first : second;
    const struct profile *profile = trace->reader->profile;
    text_clear(&trace->scratch);
    text_addf(&trace->scratch, "%s, %s", profile_string(profile, first), profile_string(profile, second));
    string_id joined = trace_detail(trace, text_span(&trace->scratch));
    return joined ? joined : first;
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
    id_map_free(&trace->track_names);
    VEC_FREE(&trace->tracks);
    text_free(&trace->scratch);
}
