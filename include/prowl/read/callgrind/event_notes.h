// A Callgrind file's `event:` lines, which describe or derive an event, and its producers' units.
#ifndef PROWL_READ_CALLGRIND_EVENT_NOTES_H
#define PROWL_READ_CALLGRIND_EVENT_NOTES_H

#include "prowl/read/reader.h"

struct event_note {
    char *name, *description;
    char *definition; // the line's whole value if it has a formula; else NULL
    uint64_t line;
};

typedef VEC(struct event_note) event_notes;

// Takes in "NAME [= FORMULA] [: description]". It replaces an earlier note on that event.
void event_notes_add(event_notes *notes, struct span value, struct reader *reader, uint64_t line);

// The unit that a recorded event's name or description gives away, or "".
const char *event_notes_unit(const event_notes *notes, struct span name, bool from_xdebug);

// Once the recorded events are known: describes and derives, then frees the notes.
void event_notes_apply(event_notes *notes, struct reader *reader);

#endif
