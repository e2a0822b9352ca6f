#include "prowl/read/json/speedscope_profile.h"

#include "prowl/base/limits.h"

enum { BILLION = 1000000000 };

struct unit {
    const char *name, *event, *event_unit;
    int shift; // powers of ten from this unit to the event's
    bool is_time;
};

static const struct unit units[] = {
    {"none", "samples", "", 0, false},       {"bytes", "bytes", "bytes", 0, false},
    {"nanoseconds", "time", "ns", 0, true},  {"microseconds", "time", "ns", 3, true},
    {"milliseconds", "time", "ns", 6, true}, {"seconds", "time", "ns", 9, true},
};

// One item of "profiles", while it is read.
struct profile_entry {
    struct drafts *drafts;
    struct json *json;
    uint64_t line;
    string_id name;
    const struct unit *unit;
    bool evented;
    id_vec stacks; // of each sample, or after each event
    // Numbers are kept as written, since the unit may follow them. A blank ends each.
    struct text start, numbers; // weights, or the times of events
    uint32_t part, event, count_event;
};

static struct draft draft_at(const struct drafts *drafts, uint32_t id) {
    return id ? drafts->list.items[id - 1] : (struct draft){0};
}

static uint32_t push_draft(struct drafts *drafts, uint32_t parent, uint32_t frame) {
    uint32_t id = id_map_intern(&drafts->index, id_pair(parent, frame));
    if (id == drafts->list.count) {
        struct draft draft = {parent, frame, draft_at(drafts, parent).depth + 1};
        VEC_PUSH(&drafts->list, draft);
        reader_allows_depth(drafts->json->reader, draft.depth, drafts->json->line);
    }
    return id + 1;
}

// NO_ID if it is not an index.
static uint32_t read_frame_index(struct json *json) {
    int64_t index;
    return json_number(json, 0, &index) && index >= 0 && index < DRAFT_EMPTY ? (uint32_t)index : NO_ID;
}

static void read_number(struct json *json, struct text *numbers) {
    struct span text = json_text(json);
    struct span word = span_take_word(&text);
    text_add_span(numbers, word.length ? word : SPAN("?"));
    text_add_char(numbers, ' ');
}

static void read_samples(struct profile_entry *entry) {
    struct json *json = entry->json;
    if (!json_enter_list(json, "samples"))
        return;
    while (json_next_item(json)) {
        uint32_t stack = 0;
        if (json_enter(json, JSON_ARRAY))
            while (json_next_item(json))
                stack = push_draft(entry->drafts, stack, read_frame_index(json));
        else if (!json->stopped)
            reader_warn(json->reader, json->line, "a sample is not a list of frames; shown as [unknown]");
        if (!json->stopped)
            VEC_PUSH(&entry->stacks, stack ? stack : push_draft(entry->drafts, 0, DRAFT_EMPTY));
    }
}

static void read_weights(struct profile_entry *entry) {
    if (json_enter(entry->json, JSON_ARRAY))
        while (json_next_item(entry->json))
            read_number(entry->json, &entry->numbers);
}

static uint32_t close_frame(struct profile_entry *entry, uint32_t stack, uint32_t frame) {
    struct json *json = entry->json;
    struct draft innermost = draft_at(entry->drafts, stack);
    if (!stack)
        reader_warn(json->reader, json->line, "a frame closes that was never opened; the event is dropped");
    else if (innermost.frame != frame)
        reader_warn(json->reader, json->line, "a frame closes out of turn; closed the innermost one instead");
    return innermost.parent;
}

static void read_event(struct profile_entry *entry) {
    struct json *json = entry->json;
    size_t numbers_before = entry->numbers.length;
    uint32_t frame = NO_ID, stack = entry->stacks.count ? *VEC_LAST(&entry->stacks) : 0;
    bool opens = false, closes = false, has_time = false;
    for (struct span key; json_next_key(json, &key);) {
        if (span_is(key, "type")) {
            struct span type = json_text(json);
            opens = span_is(type, "O");
            closes = span_is(type, "C");
        } else if (span_is(key, "frame")) {
            frame = read_frame_index(json);
        } else if (span_is(key, "at") && !has_time) {
            read_number(json, &entry->numbers);
            has_time = true;
        } else {
            json_skip(json);
        }
    }
    if (!json->stopped && has_time && (opens || closes)) {
        stack = opens ? push_draft(entry->drafts, stack, frame) : close_frame(entry, stack, frame);
        VEC_PUSH(&entry->stacks, stack);
        return;
    }
    text_truncate(&entry->numbers, numbers_before);
    if (!json->stopped)
        reader_warn(json->reader, json->line, "an event lacks its type or time; skipped it");
}

static void read_events(struct profile_entry *entry) {
    entry->evented = true;
    struct json *json = entry->json;
    for (bool listed = json_enter_list(json, "events"); listed && json_next_item(json);) {
        if (json_enter(json, JSON_OBJECT))
            read_event(entry);
        else if (!json->stopped)
            reader_warn(json->reader, json->line, "an event is not an object; skipped it");
    }
}

static const struct unit *read_unit(struct json *json) {
    struct span name = json_text(json);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(name, units[i].name))
            return &units[i];
    if (!json->stopped)
        reader_warn(json->reader, json->line, "unknown unit \"%.*s\"; weights count as samples",
                    SPAN_QUOTE(name));
    return &units[0];
}

static void read_members(struct profile_entry *entry) {
    struct json *json = entry->json;
    for (struct span key; json_next_key(json, &key);) {
        if (span_is(key, "name"))
            entry->name = profile_intern(json->reader->profile, json_text(json));
        else if (span_is(key, "unit"))
            entry->unit = read_unit(json);
        else if (span_is(key, "startValue"))
            read_number(json, &entry->start);
        else if (span_is(key, "samples"))
            read_samples(entry);
        else if (span_is(key, "weights"))
            read_weights(entry);
        else if (span_is(key, "events"))
            read_events(entry);
        else
            json_skip(json);
    }
}

// Consumes one of the kept numbers, in the event's unit. `excess` is what rounding added to a count.
static bool take_number(const struct profile_entry *entry, struct span *numbers, int64_t *value,
                        double *excess) {
    struct span word = span_take_word(numbers), rest = word;
    if (!span_take_scaled(&rest, entry->unit->shift, value) || rest.length || !time_is_within_limit(*value))
        return false;
    int64_t billionths;
    if (excess && !entry->unit->is_time && span_take_scaled(&word, 9, &billionths) && billionths % BILLION) {
        reader_warn(entry->json->reader, entry->line, "a count has a fraction; rounded it, and kept the sum");
        *excess += (double)*value - (double)billionths / BILLION;
    }
    return true;
}

// `counts` tells whether it adds one to `samples`, unless the weights themselves are that event.
static void add_sample(struct profile_entry *entry, struct sample sample, bool counts) {
    struct profile *profile = entry->json->reader->profile;
    if (entry->unit->is_time) {
        extent_include(&entry->drafts->extent, sample.time);
        sample.weight = sample.node ? sample.weight : 0;
    } else {
        sample.time = 0;
    }
    profile_add_sample(profile, entry->part, entry->event, sample);
    sample.weight = counts && sample.node;
    if (entry->event != entry->count_event)
        profile_add_sample(profile, entry->part, entry->count_event, sample);
}

// Both return the time at which the last sample ends.

static int64_t add_sampled(struct profile_entry *entry, int64_t time) {
    struct reader *reader = entry->json->reader;
    struct span weights = text_span(&entry->numbers);
    double excess = 0;
    VEC_EACH (const uint32_t, stack, &entry->stacks) {
        int64_t weight;
        if (!take_number(entry, &weights, &weight, &excess) || weight < 0 || weight > LIMIT_TIME - time) {
            reader_warn(reader, entry->line, "a sample's weight is missing or out of range; taken as 0");
            weight = 0;
        }
        int64_t carried = excess < -0.5 ? 1 : -(excess > 0.5 && weight);
        weight += carried;
        excess += (double)carried;
        add_sample(entry, (struct sample){time, weight, .node = *stack}, true);
        time += entry->unit->is_time ? weight : 0;
    }
    if (span_trim(weights).length)
        reader_warn(reader, entry->line, "a profile has more weights than samples; the rest are dropped");
    return time;
}

static int64_t add_evented(struct profile_entry *entry, int64_t time) {
    struct reader *reader = entry->json->reader;
    struct span times = text_span(&entry->numbers);
    uint32_t open = 0;
    VEC_EACH (const uint32_t, stack, &entry->stacks) {
        int64_t at;
        bool is_first = stack == entry->stacks.items;
        if (!take_number(entry, &times, &at, NULL) || (at < time && !is_first)) {
            reader_warn(reader, entry->line,
                        "an event's time is unusable or goes back; taken as the one before");
            at = time;
        }
        if (at > time && !is_first)
            add_sample(entry, (struct sample){time, at - time, .node = open}, true);
        time = at;
        open = *stack;
    }
    if (open)
        reader_warn(reader, entry->line, "frames are still open at a profile's last event; they end there");
    return time;
}

static void add_part(struct profile_entry *entry) {
    struct reader *reader = entry->json->reader;
    const struct unit *unit = entry->unit;
    entry->event = reader_event(reader, span_of(unit->event), unit->event_unit);
    entry->count_event = reader_event(reader, SPAN("samples"), "");
    entry->part = reader_part(reader);
    if (reader->refused)
        return;
    profile_suggest_event(reader->profile, entry->numbers.length ? entry->event : entry->count_event);
    reader->profile->parts.items[entry->part].name = entry->name;
    reader->profile->parts.items[entry->part].timed = unit->is_time;

    struct span start_text = text_span(&entry->start);
    int64_t start;
    if (!unit->is_time || !take_number(entry, &start_text, &start, NULL))
        start = 0;
    else
        extent_include(&entry->drafts->extent, start);
    int64_t end = entry->evented ? add_evented(entry, start) : add_sampled(entry, start);
    // A call chart draws a stack up to the next sample.
    if (unit->is_time)
        add_sample(entry, (struct sample){.time = end}, false);
}

void speedscope_read_profile(struct drafts *drafts) {
    struct profile_entry entry = {
        .drafts = drafts, .json = drafts->json, .line = drafts->json->line, .unit = units};
    read_members(&entry);
    if (entry.stacks.count)
        add_part(&entry);
    else if (entry.numbers.length)
        reader_warn(drafts->json->reader, entry.line, "a profile has weights but no samples; skipped it");
    VEC_FREE(&entry.stacks);
    text_free(&entry.start);
    text_free(&entry.numbers);
}
