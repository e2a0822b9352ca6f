#include "prowl/read/trace/range_log.h"

#include "prowl/base/checked.h"
#include "prowl/base/limits.h"
#include "prowl/base/sort.h"
#include "prowl/model/nesting.h"

enum entry_kind { ENTRY_BEGIN, ENTRY_END, ENTRY_WHOLE };

// Packed into 16 bytes: a trace has millions, and they live beside the slices made from them.
struct range_entry {
    int64_t time;
    uint32_t kind : 2;
    uint32_t value : 30; // a begin's frame, an end's line, or the index of a whole slice's rest
    uint32_t labels;
};

#define VALUE_MASK (LIMIT_IDS - 1)

struct range_rest {
    int64_t end;
    uint32_t frame;
};

static void add_edge(struct range_log *log, struct trace *trace, struct range_entry entry, uint64_t line) {
    if (log->entries.count && entry.time < log->last_edge && !trace->is_unordered)
        reader_warn(trace->reader, line, "a begin or end is earlier than the one before it; sorted by time");
    log->last_edge = entry.time;
    VEC_PUSH(&log->entries, entry);
}

void range_log_begin_frame(struct range_log *log, struct trace *trace, int64_t time, uint32_t frame,
                           uint32_t labels, uint64_t line) {
    add_edge(log, trace, (struct range_entry){time, ENTRY_BEGIN, frame & VALUE_MASK, labels}, line);
}

void range_log_end(struct range_log *log, struct trace *trace, int64_t time, uint32_t labels, uint64_t line) {
    uint32_t known_line = line <= VALUE_MASK ? (uint32_t)line : 0;
    add_edge(log, trace, (struct range_entry){time, ENTRY_END, known_line & VALUE_MASK, labels}, line);
}

void range_log_whole(struct range_log *log, struct trace *trace, int64_t start, int64_t end, uint32_t frame,
                     uint32_t labels) {
    if (!log->entries.count) {
        VEC_PUSH(&log->leading, (struct slice){start, end, frame, labels});
        return;
    }
    if (log->wholes.count > VALUE_MASK) {
        reader_refuse(trace->reader, 0, "a thread has more than %u slices, which is the limit", LIMIT_IDS);
        return;
    }
    uint32_t index = (uint32_t)log->wholes.count;
    VEC_PUSH(&log->entries, (struct range_entry){start, ENTRY_WHOLE, index & VALUE_MASK, labels});
    VEC_PUSH(&log->wholes, (struct range_rest){end, frame});
}

static void warn_of_stray(struct trace *trace, const struct range_entry *end) {
    reader_warn(trace->reader, end->value, "a slice ends that never began; the end is dropped");
}

static void warn_of_open(struct trace *trace, uint32_t function) {
    const struct profile *profile = trace->reader->profile;
    struct span name = strings_span(&profile->strings, profile->functions.items[function].name);
    reader_warn(trace->reader, 0, "slice \"%.*s\" never ends; it lasts to the end of the trace",
                SPAN_QUOTE(name));
}

// With begins and ends alone, their pairing is the nesting. False if it is too deep.
static bool nest_pairs(const struct range_log *log, struct trace *trace, uint32_t track) {
    struct profile *profile = trace->reader->profile;
    struct nester nester = {.profile = profile, .track = track};
    VEC_EACH (const struct range_entry, entry, &log->entries) {
        if (entry->kind == ENTRY_BEGIN) {
            if (!nester_open(&nester, entry->time, entry->value, entry->labels))
                return false;
        } else if (!nester_close(&nester, entry->time)) {
            warn_of_stray(trace, entry);
        } else if (entry->labels) {
            struct slice *closed = VEC_LAST(&profile->tracks.items[track].lanes.items[nester.depth]);
            closed->detail = trace_join_labels(trace, closed->detail, entry->labels);
        }
    }
    while (nester_close(&nester, trace->extent.end)) {
        const struct slice *closed = VEC_LAST(&profile->tracks.items[track].lanes.items[nester.depth]);
        warn_of_open(trace, stacks_function(&profile->stacks, closed->label));
    }
    return true;
}

// Every slice with its end. Those that start together are in file order.
static slice_vec whole_ranges(struct range_log *log, struct trace *trace) {
    slice_vec ranges = log->leading;
    log->leading = (slice_vec){0};
    VEC(size_t) open = {0};
    VEC_EACH (const struct range_entry, entry, &log->entries) {
        if (entry->kind == ENTRY_WHOLE) {
            struct range_rest rest = log->wholes.items[entry->value];
            VEC_PUSH(&ranges, (struct slice){entry->time, rest.end, rest.frame, entry->labels});
        } else if (entry->kind == ENTRY_BEGIN) {
            VEC_PUSH(&open, ranges.count);
            VEC_PUSH(&ranges, (struct slice){entry->time, UNTIL_THE_END, entry->value, entry->labels});
        } else if (open.count) {
            struct slice *closed = &ranges.items[open.items[--open.count]];
            closed->end = entry->time;
            closed->detail = trace_join_labels(trace, closed->detail, entry->labels);
        } else {
            warn_of_stray(trace, entry);
        }
    }
    VEC_FREE(&open);
    VEC_EACH (struct slice, range, &ranges) {
        if (range->end != UNTIL_THE_END)
            continue;
        range->end = trace->extent.end;
        warn_of_open(trace, trace->reader->profile->stacks.frames.items[range->label].function);
    }
    return ranges;
}

static int64_t total_length(const slice_vec *slices) {
    int64_t sum = 0;
    VEC_EACH (const struct slice, slice, slices)
        sum = saturated_sum(sum, slice->end - slice->start);
    return sum;
}

static bool nest_by_time(struct range_log *log, struct trace *trace, uint32_t track) {
    slice_vec ranges = whole_ranges(log, trace);
    range_log_free(log);
    int64_t lost = total_length(&ranges);
    size_t cut = 0;
    bool fits = nest_ranges(trace->reader->profile, track, &ranges, &cut);
    if (cut) {
        VEC_EACH (const slice_vec, lane, &trace->reader->profile->tracks.items[track].lanes)
            lost = saturated_difference(lost, total_length(lane));
        trace->time_cut = saturated_sum(trace->time_cut, lost);
        trace->slices_cut += cut;
    }
    return fits;
}

void range_log_nest(struct range_log *log, struct trace *trace, uint32_t track) {
    struct profile *profile = trace->reader->profile;
    uint32_t event = reader_event(trace->reader, SPAN("time"), "ns");
    if (event == NO_ID)
        return;
    if (!range_log_is_empty(log))
        profile_suggest_event(profile, event);
    struct part *part = &profile->parts.items[profile->tracks.items[track].part];
    part->range_event = event;
    part->counts_calls = true;

    VEC_SORT_BY(&log->entries, struct range_entry, time);
    bool has_wholes = log->leading.count || log->wholes.count;
    if (!(has_wholes ? nest_by_time(log, trace, track) : nest_pairs(log, trace, track)))
        reader_refuse(trace->reader, 0, "slices nest more than %d deep, which is the limit",
                      LIMIT_STACK_DEPTH);
    range_log_free(log);
}

void range_log_free(struct range_log *log) {
    VEC_FREE(&log->leading);
    VEC_FREE(&log->entries);
    VEC_FREE(&log->wholes);
}
