// Overhead is recorded as timed samples beside the ranges. So windows, parts and filters apply to it as to
// any event, and `corrected` is an ordinary derived one.
#include "prowl/read/json/trace_sections.h"

// No clock is this slow.
#define MOST_NANOSECONDS 1e9

static double argument(const struct trace_event *event, const char *key) {
    const struct span *text = trace_event_argument(event, key);
    double value;
    return text && trace_counter_value(*text, &value) ? value : 0;
}

void section_overheads_add(struct section_overheads *overheads, struct reader *reader,
                           const struct trace_event *event) {
    double whole = argument(event, "section_ns");
    double inside = argument(event, "inside_ns");
    double dropped = argument(event, "dropped");
    if (dropped > 0)
        reader_warn(
            reader, event->fields.line,
            "the recorder ran out of memory and dropped %.0f sections; give prowl_sections_start more",
            dropped);
    if (whole < 0 || whole > MOST_NANOSECONDS || inside < 0 || inside > MOST_NANOSECONDS) {
        reader_warn(reader, event->fields.line,
                    "the recorder's overhead is out of range; it is not taken out");
        return;
    }
    uint32_t id = id_map_intern(&overheads->pids, (uint64_t)event->fields.pid);
    VEC_RESIZE(&overheads->list, overheads->pids.count);
    overheads->list.items[id] = (struct section_overhead){(int64_t)inside, (int64_t)MAX(whole - inside, 0)};
}

struct charger {
    struct profile *profile;
    uint32_t part, event;
    struct section_overhead overhead;
};

// Takes no more than the self time that is `left`.
static void charge(const struct charger *charger, struct sample sample, int64_t *left) {
    sample.weight = MIN(sample.weight, *left);
    *left -= sample.weight;
    if (sample.weight > 0)
        profile_add_sample(charger->profile, charger->part, charger->event, sample);
}

static void charge_lane(const struct charger *charger, const slice_vec *lane, const slice_vec *inner) {
    size_t next = 0;
    VEC_EACH (const struct slice, section, lane) {
        size_t first = next;
        int64_t self = section->end - section->start;
        for (; next < inner->count && inner->items[next].start < section->end; next++)
            self -= inner->items[next].end - inner->items[next].start;
        charge(charger, (struct sample){section->start, charger->overhead.inside, .node = section->label},
               &self);
        // At the child's end, so that a window that is exactly the child holds none of its parent's share.
        for (size_t child = first; child < next; child++)
            charge(
                charger,
                (struct sample){inner->items[child].end, charger->overhead.outside, .node = section->label},
                &self);
    }
}

static uint32_t add_events(struct reader *reader) {
    struct events *events = &reader->profile->events;
    uint32_t event = reader_event(reader, SPAN("overhead"), "ns");
    if (event == NO_ID)
        return NO_ID;
    events_describe(events, event, SPAN("Time spent recording sections"));
    struct text error = {0};
    if (events_define(events, SPAN("corrected = time - overhead : Time without the recorder's overhead"),
                      &error) == NO_ID)
        reader_warn(reader, 0, "there is no corrected time: %s", text_string(&error));
    text_free(&error);
    return event;
}

void section_overheads_charge(const struct section_overheads *overheads, struct reader *reader) {
    static const slice_vec no_slices;
    struct profile *profile = reader->profile;
    struct charger charger = {.profile = profile, .event = NO_ID};
    for (size_t i = profile->first.track; i < profile->tracks.count; i++) {
        const struct track *track = &profile->tracks.items[i];
        if (track->kind != TRACK_THREAD)
            continue;
        uint32_t id = id_map_find(&overheads->pids, (uint64_t)profile->parts.items[track->part].pid);
        if (id == NO_ID)
            continue;
        if (charger.event == NO_ID && (charger.event = add_events(reader)) == NO_ID)
            return;
        charger.part = track->part;
        charger.overhead = overheads->list.items[id];
        const slice_vec *lanes = track->lanes.items;
        for (size_t depth = 0; depth < track->lanes.count; depth++)
            charge_lane(&charger, &lanes[depth],
                        depth + 1 < track->lanes.count ? &lanes[depth + 1] : &no_slices);
    }
}

void section_overheads_free(struct section_overheads *overheads) {
    id_map_free(&overheads->pids);
    VEC_FREE(&overheads->list);
}
