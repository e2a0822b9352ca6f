// What is counted: recorded events, and derived ones that are weighted sums of them.
#ifndef PROWL_MODEL_EVENTS_H
#define PROWL_MODEL_EVENTS_H

#include "prowl/base/text.h"
#include "prowl/base/vec.h"

struct event_term {
    uint32_t event; // always a recorded one
    int64_t factor;
};

struct event {
    char *name;
    char *description;            // may be empty
    char *unit;                   // "ns", "10ns", "us", "ms", "s", "bytes", or empty for a count
    char *formula;                // as written; NULL for a recorded event
    VEC(struct event_term) terms; // a recorded event has one: itself
    bool snapshot;                // what was held at one moment, as a heap in use: sums over files mislead
    bool of_heap;                 // it counts memory or its blocks
    bool counts_records;          // it only numbers aggregated records, and says nothing about precision
    bool own_stacks;              // it is sampled apart from a thread's ranges, which are then no calls
    bool aside; // it has stacks of its own beside the samples of the default event, as waits for locks do
};

// A zeroed table is empty. Ids never change.
struct events {
    VEC(struct event) list;
    bool lacked_term; // the last `events_define` failed on a name that is no event here
};

// NO_ID if there is none of that name.
uint32_t events_find(const struct events *events, struct span name);

// The recorded event of that name, added if new. The names of Valgrind and of heaps get their
// usual description and flags.
// NO_ID past LIMIT_EVENTS.
uint32_t events_record(struct events *events, struct span name, const char *unit);

void events_describe(struct events *events, uint32_t event, struct span description);

// Adds or replaces a derived event from "NAME = 10*A + B [: description]". NO_ID, with the cause, if it
// fails.
uint32_t events_define(struct events *events, struct span definition, struct text *error);

// Consumes "10*A + B" and the blanks after it, and fills the terms, formula and unit of a zeroed event. Gives
// the number of terms as written; 0, with the cause, if it fails.
size_t events_take_sum(struct events *events, struct span *rest, struct event *sum, struct text *error);
void event_free(struct event *event);

// Adds the cache-miss sums and the cycle estimate whose inputs are there.
void events_offer_derived(struct events *events);

// The unit in a name like "Time_(10ns)", or "".
const char *event_unit_in_name(struct span name);
// Its name for people, who see costs in units that suit them: "Time" for "Time_(10ns)".
struct span event_title(const struct event *event);
// How many times `recorded` counts in `event`; mostly 0.
int64_t event_factor(const struct event *event, uint32_t recorded);

// Nanoseconds in one step of the event, or 0 if it isn't a time.
int64_t event_nanoseconds(const struct event *event);

struct events events_copy(const struct events *events);
void events_free(struct events *events);

#endif
