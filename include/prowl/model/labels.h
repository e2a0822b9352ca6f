// What a cost carries beside its stack: pprof's labels, perf's comm, pid and cpu, or a slice's arguments.
// Sets are interned.
#ifndef PROWL_MODEL_LABELS_H
#define PROWL_MODEL_LABELS_H

#include "prowl/base/strings.h"
#include "prowl/base/text.h"

// One without a key is free text: it is shown and searched, but picks nothing.
struct label {
    string_id key, value;
};

// A zeroed table is empty. Set 0 has no labels.
struct label_sets {
    struct strings packed; // each "string" is an array of labels
};

// The id of the set with these labels, in this order.
static inline uint32_t label_sets_intern(struct label_sets *sets, const struct label *labels, size_t count) {
    return strings_intern(&sets->packed, (struct span){(const char *)labels, count * sizeof *labels});
}

// The labels of `first` whose keys `second` lacks, then those of `second`.
uint32_t label_sets_join(struct label_sets *sets, uint32_t first, uint32_t second);

// One more than the largest id.
static inline size_t label_sets_count(const struct label_sets *sets) {
    return strings_count(&sets->packed);
}

static inline size_t label_set_size(const struct label_sets *sets, uint32_t set) {
    return strings_span(&sets->packed, set).length / sizeof(struct label);
}

static inline struct label label_set_at(const struct label_sets *sets, uint32_t set, size_t index) {
    struct label label;
    memcpy(&label, strings_get(&sets->packed, set) + index * sizeof label, sizeof label);
    return label;
}

// The first value of a key, or NO_ID.
string_id label_set_value(const struct label_sets *sets, uint32_t set, string_id key);

// Appends "key: value, key: value", raw.
void label_set_describe(struct text *out, const struct label_sets *sets, const struct strings *strings,
                        uint32_t set);

#endif
