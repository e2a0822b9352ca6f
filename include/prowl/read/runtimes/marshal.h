// Python's marshal form, as Python 2.7 and 3 write it.
#ifndef PROWL_READ_RUNTIMES_MARSHAL_H
#define PROWL_READ_RUNTIMES_MARSHAL_H

#include "prowl/base/strings.h"
#include "prowl/read/perf/cursor.h"

enum marshal_kind {
    MARSHAL_OTHER,
    MARSHAL_UNFINISHED,
    MARSHAL_NUMBER,
    MARSHAL_STRING,
    MARSHAL_TUPLE,
    MARSHAL_DICTIONARY
};

struct marshal_value {
    enum marshal_kind kind;
    string_id string;
    long double number;  // holds any count exactly
    size_t first, count; // in `members`; a dictionary's keys and values take turns
};

typedef VEC(struct marshal_value) marshal_values;

// Start one with the first two.
struct marshal {
    struct cursor cursor;
    struct strings *strings;
    marshal_values members, open_members, referred, interned;
    size_t code_numbers; // how many start a code object, which depends on Python's version
};

// Consumes a value. If the cursor fails, a dictionary has those of its entries that were whole.
struct marshal_value marshal_take(struct marshal *marshal);
void marshal_free(struct marshal *marshal);

static inline const struct marshal_value *marshal_members(const struct marshal *marshal,
                                                          const struct marshal_value *container) {
    return container->count ? &marshal->members.items[container->first] : NULL;
}

#endif
