#include "prowl/model/events.h"

#include "prowl/base/checked.h"
#include "prowl/base/limits.h"

struct known_event {
    const char *name, *description;
};

static const struct known_event known_events[] = {
    {"Ir", "Instructions executed"},
    {"Dr", "Data reads"},
    {"Dw", "Data writes"},
    {"I1mr", "L1 instruction misses"},
    {"D1mr", "L1 data read misses"},
    {"D1mw", "L1 data write misses"},
    {"I2mr", "L2 instruction misses"},
    {"D2mr", "L2 data read misses"},
    {"D2mw", "L2 data write misses"},
    {"ILmr", "Last-level instruction misses"},
    {"DLmr", "Last-level data read misses"},
    {"DLmw", "Last-level data write misses"},
    {"Bc", "Conditional branches"},
    {"Bcm", "Conditional branches mispredicted"},
    {"Bi", "Indirect branches"},
    {"Bim", "Indirect branches mispredicted"},
    {"Ge", "Global bus events"},
    {"sysCount", "System calls"},
    {"sysTime", "Elapsed time in system calls"},
    {"sysCpuTime", "CPU time in system calls"},
    {"AcCost1", "L1 access cost"},
    {"SpLoss1", "L1 bytes loaded and never used"},
    {"AcCost2", "Last-level access cost"},
    {"SpLoss2", "Last-level bytes loaded and never used"},
};

static const struct heap_event {
    const char *name, *unit, *description;
    bool snapshot;
} heap_events[] = {
    {"peak", "bytes", "In use at the heap's largest", true},
    {"leaked", "bytes", "Not freed; in a window, growth", true},
    {"live", "bytes", "In use at the last snapshot", true},
    {"allocated", "bytes", "All that was allocated", false},
    {"allocations", "", "Calls of the allocator", false},
    {"temporary", "", "Allocations freed at once", false},
    {"read", "bytes", "Read from the blocks", false},
    {"written", "bytes", "Written to the blocks", false},
    {"inuse_space", "bytes", "In use", true},
    {"inuse_objects", "", "Blocks in use", true},
    {"alloc_space", "bytes", "All that was allocated", false},
    {"alloc_objects", "", "Calls of the allocator", false},
};

// In order: each is offered if it can be defined and no event has its name yet.
static const char *const offered_definitions[] = {
    "L1m = I1mr + D1mr + D1mw : L1 misses",
    "L2m = I2mr + D2mr + D2mw : L2 misses",
    "LLm = ILmr + DLmr + DLmw : Last-level misses",
    "Bm = Bcm + Bim : Branches mispredicted",
    "CEst = Ir + 10*Bm + 10*L1m + 100*LLm : Estimated cycles",
    "CEst = Ir + 10*Bm + 10*L1m + 100*L2m : Estimated cycles",
    "CEst = Ir + 10*L1m + 100*LLm : Estimated cycles",
    "CEst = Ir + 10*L1m + 100*L2m : Estimated cycles",
};

static const struct {
    const char *name;
    int64_t nanoseconds;
} units[] = {{"ns", 1}, {"10ns", 10}, {"us", 1000}, {"ms", 1000000}, {"s", 1000000000}, {"bytes", 0}};

uint32_t events_find(const struct events *events, struct span name) {
    for (uint32_t id = 0; id < events->list.count; id++)
        if (span_is(name, events->list.items[id].name))
            return id;
    return NO_ID;
}

void event_free(struct event *event) {
    free(event->name);
    free(event->description);
    free(event->unit);
    free(event->formula);
    VEC_FREE(&event->terms);
}

static const char *usual_description(struct span name) {
    for (size_t i = 0; i < COUNT_OF(known_events); i++)
        if (span_is(name, known_events[i].name))
            return known_events[i].description;
    return "";
}

const char *event_unit_in_name(struct span name) {
    span_take_until(&name, '(');
    struct span unit = span_take_until(&name, ')');
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(unit, units[i].name))
            return units[i].name;
    return "";
}

uint32_t events_record(struct events *events, struct span name, const char *unit) {
    uint32_t id = events_find(events, name);
    if (id != NO_ID && !events->list.items[id].formula)
        return id;
    if (id != NO_ID) {
        // One file derives what another records. Recorded costs must have a home, so they win.
        event_free(&events->list.items[id]);
    } else if (events->list.count < LIMIT_EVENTS) {
        id = (uint32_t)events->list.count;
        VEC_RESIZE(&events->list, id + 1);
    } else {
        return NO_ID;
    }
    struct event *event = &events->list.items[id];
    *event = (struct event){.name = span_copy(name),
                            .description = alloc_string(usual_description(name)),
                            .unit = alloc_string(unit)};
    VEC_PUSH(&event->terms, (struct event_term){id, 1});
    for (const struct heap_event *known = heap_events; known < heap_events + COUNT_OF(heap_events); known++) {
        if (span_is(name, known->name) && strcmp(unit, known->unit) == 0) {
            events_describe(events, id, span_of(known->description));
            event->of_heap = true;
            event->snapshot = known->snapshot;
        }
    }
    return id;
}

void events_describe(struct events *events, uint32_t event, struct span description) {
    free(events->list.items[event].description);
    events->list.items[event].description = span_copy(description);
}

struct span event_title(const struct event *event) {
    struct span name = span_of(event->name), rest = name, stem = span_take_until(&rest, '(');
    bool has_unit = event_unit_in_name(name)[0] && span_ends_with(name, ")") && span_ends_with(stem, "_");
    return has_unit && stem.length > 1 ? (struct span){stem.data, stem.length - 1} : name;
}

int64_t event_factor(const struct event *event, uint32_t recorded) {
    VEC_EACH (const struct event_term, term, &event->terms)
        if (term->event == recorded)
            return term->factor;
    return 0;
}

int64_t event_nanoseconds(const struct event *event) {
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(event->unit, units[i].name) == 0)
            return units[i].nanoseconds;
    return 0;
}

// The event with the longest name that `rest` starts with. Names may hold '-' and ':', as perf's do.
static uint32_t take_event(const struct events *events, struct span *rest) {
    uint32_t found = NO_ID;
    size_t longest = 0;
    for (uint32_t id = 0; id < events->list.count; id++) {
        const char *name = events->list.items[id].name;
        size_t length = strlen(name);
        if (length > longest && span_starts_with(*rest, name) &&
            (length == rest->length || strchr(" \t+-:/)", rest->data[length]))) {
            found = id;
            longest = length;
        }
    }
    *rest = span_from(*rest, longest);
    return found;
}

static void add_multiple(struct event *sum, const struct event *part, int64_t factor, bool *overflow) {
    VEC_EACH (const struct event_term, term, &part->terms) {
        size_t at = 0;
        while (at < sum->terms.count && sum->terms.items[at].event != term->event)
            at++;
        if (at == sum->terms.count)
            VEC_PUSH(&sum->terms, (struct event_term){term->event, 0});
        checked_add(&sum->terms.items[at].factor, checked_multiply(term->factor, factor, overflow), overflow);
    }
}

// One "[factor][*]NAME".
static bool take_term(struct events *events, struct span *rest, bool negated, struct event *sum,
                      struct text *error) {
    int64_t factor = 1;
    *rest = span_trim_start(*rest);
    uint32_t id = take_event(events, rest);
    if (id == NO_ID && span_take_integer(rest, &factor)) {
        if (span_starts_with(*rest, "."))
            return text_fail(error, "a factor must be a whole number, so that costs stay exact");
        *rest = span_trim_start(*rest);
        span_skip(rest, "*");
        *rest = span_trim_start(*rest);
        id = take_event(events, rest);
    }
    if (id == NO_ID) {
        struct span word = span_take_word(rest);
        events->lacked_term = word.length > 0;
        return word.length ? text_fail(error, "there is no event '%.*s'", SPAN_QUOTE(word))
                           : text_fail(error, "an event's name is missing");
    }
    bool overflow = false;
    add_multiple(sum, &events->list.items[id], negated ? -factor : factor, &overflow);
    return !overflow || text_fail(error, "a factor is too large");
}

// A sum has a unit only if all its terms share it.
static const char *common_unit(const struct events *events, const struct event *sum) {
    const char *unit = NULL;
    VEC_EACH (const struct event_term, term, &sum->terms) {
        const char *own = events->list.items[term->event].unit;
        unit = !unit || strcmp(unit, own) == 0 ? own : "";
    }
    return unit ? unit : "";
}

size_t events_take_sum(struct events *events, struct span *rest, struct event *sum, struct text *error) {
    *rest = span_trim_start(*rest);
    const char *start = rest->data, *end;
    size_t terms = 0;
    bool negated = span_skip(rest, "-");
    do {
        if (!take_term(events, rest, negated, sum, error))
            return 0;
        terms++;
        end = rest->data;
        *rest = span_trim_start(*rest);
        negated = span_skip(rest, "-");
    } while (negated || span_skip(rest, "+"));
    sum->formula = span_copy(span_between(start, end));
    sum->own_stacks = true;
    VEC_EACH (const struct event_term, term, &sum->terms)
        sum->own_stacks &= events->list.items[term->event].own_stacks;
    sum->unit = alloc_string(common_unit(events, sum));
    return terms;
}

// Leaves the description, if there is one, in `rest`.
static bool take_formula(struct events *events, struct span *rest, struct event *sum, struct text *error) {
    return events_take_sum(events, rest, sum, error) &&
           (!rest->length || span_skip(rest, ":") ||
            text_fail(error, "expected + or - before '%.*s'", SPAN_QUOTE(*rest)));
}

static bool may_define(const struct events *events, struct span name, struct span formula,
                       struct text *error) {
    uint32_t id = events_find(events, name);
    if (!name.length || !formula.length || memchr(name.data, ' ', name.length))
        return text_fail(error, "a definition reads NAME = 10*A + B");
    if (id != NO_ID && !events->list.items[id].formula)
        return text_fail(error, "'%.*s' is a recorded event; choose another name", SPAN_QUOTE(name));
    if (id == NO_ID && events->list.count >= LIMIT_EVENTS)
        return text_fail(error, "there are already %d events, which is the limit", LIMIT_EVENTS);
    return true;
}

uint32_t events_define(struct events *events, struct span definition, struct text *error) {
    struct span name = span_trim(span_take_until(&definition, '=')), rest = span_trim(definition);
    struct event event = {0};
    events->lacked_term = false;
    if (!may_define(events, name, rest, error) || !take_formula(events, &rest, &event, error)) {
        event_free(&event);
        return NO_ID;
    }
    event.name = span_copy(name);
    event.description = span_copy(span_trim(rest));
    uint32_t id = events_find(events, name);
    if (id == NO_ID) {
        id = (uint32_t)events->list.count;
        VEC_RESIZE(&events->list, id + 1);
    }
    event_free(&events->list.items[id]);
    events->list.items[id] = event;
    return id;
}

void events_offer_derived(struct events *events) {
    struct text ignored = {0};
    for (size_t i = 0; i < COUNT_OF(offered_definitions); i++) {
        struct span definition = span_of(offered_definitions[i]), rest = definition;
        if (events_find(events, span_take_word(&rest)) == NO_ID)
            events_define(events, definition, &ignored);
    }
    text_free(&ignored);
}

struct events events_copy(const struct events *events) {
    struct events copy = {0};
    VEC_EACH (const struct event, event, &events->list) {
        struct event twin = {alloc_string(event->name),
                             alloc_string(event->description),
                             alloc_string(event->unit),
                             event->formula ? alloc_string(event->formula) : NULL,
                             .snapshot = event->snapshot,
                             .counts_records = event->counts_records,
                             .own_stacks = event->own_stacks,
                             .of_heap = event->of_heap,
                             .aside = event->aside};
        VEC_APPEND(&twin.terms, event->terms.items, event->terms.count);
        VEC_PUSH(&copy.list, twin);
    }
    return copy;
}

void events_free(struct events *events) {
    VEC_EACH (struct event, event, &events->list)
        event_free(event);
    VEC_FREE(&events->list);
}
