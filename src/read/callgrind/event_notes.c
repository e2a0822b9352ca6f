#include "prowl/read/callgrind/event_notes.h"

#include "prowl/base/limits.h"

static struct event_note *find_note(const event_notes *notes, struct span name) {
    VEC_EACH (struct event_note, note, notes)
        if (span_is(name, note->name))
            return note;
    return NULL;
}

static void note_free(struct event_note *note) {
    free(note->name);
    free(note->description);
    free(note->definition);
}

void event_notes_add(event_notes *notes, struct span value, struct reader *reader, uint64_t line) {
    struct span description = value, formula = span_take_until(&description, ':');
    struct span name = span_trim(span_take_until(&formula, '='));
    struct event_note *note = find_note(notes, name);
    if (!note && notes->count == LIMIT_EVENTS) {
        reader_refuse(reader, line, "describes more than %d events, which is the limit", LIMIT_EVENTS);
        return;
    }
    if (!note) {
        VEC_PUSH(notes, (struct event_note){.name = span_copy(name), .description = alloc_string("")});
        note = VEC_LAST(notes);
    }
    if (description.length) {
        free(note->description);
        note->description = span_copy(span_trim(description));
    }
    if (formula.length) {
        free(note->definition);
        note->definition = span_copy(value);
        note->line = line;
    }
}

const char *event_notes_unit(const event_notes *notes, struct span name, bool from_xdebug) {
    static const struct {
        const char *name, *description_end, *unit;
    } clues[] = {
        // pyprof2calltree names the event after its unit; Valgrind ends a description with it.
        {"ns", " ns)", "ns"},
        {"us", " us)", "us"},
        {"ms", " ms)", "ms"},
        {"s", " s)", "s"},
        // ruby-prof
        {"wall_time", NULL, "us"},
        {"process_time", NULL, "us"},
        {"memory", " bytes)", "bytes"},
    };
    // Xdebug 3 puts the unit in the name; Xdebug 2 doesn't.
    if (from_xdebug && (span_is(name, "Time") || span_is(name, "Memory")))
        return span_is(name, "Time") ? "us" : "bytes";
    const struct event_note *note = find_note(notes, name);
    for (size_t i = 0; i < COUNT_OF(clues); i++)
        if (span_is(name, clues[i].name) ||
            (note && clues[i].description_end &&
             span_ends_with(span_of(note->description), clues[i].description_end)))
            return clues[i].unit;
    return "";
}

// Whether any definition was newly accepted. With `reader`, the others are warned about.
static bool try_definitions(event_notes *notes, struct events *events, struct reader *reader) {
    bool progressed = false;
    struct text error = {0};
    VEC_EACH (struct event_note, note, notes) {
        if (!note->definition)
            continue;
        if (events_define(events, span_of(note->definition), &error) != NO_ID) {
            free(note->definition);
            note->definition = NULL;
            progressed = true;
        } else if (reader) {
            reader_warn(reader, note->line, "can't derive the event '%.*s': %s",
                        SPAN_QUOTE(span_of(note->name)), text_string(&error));
        }
    }
    text_free(&error);
    return progressed;
}

void event_notes_apply(event_notes *notes, struct reader *reader) {
    struct events *events = &reader->profile->events;
    // A formula may use an event that is derived further down.
    while (try_definitions(notes, events, NULL))
        continue;
    try_definitions(notes, events, reader);
    VEC_EACH (struct event_note, note, notes) {
        uint32_t event = events_find(events, span_of(note->name));
        if (event != NO_ID && note->description[0])
            events_describe(events, event, span_of(note->description));
        note_free(note);
    }
    VEC_FREE(notes);
}
