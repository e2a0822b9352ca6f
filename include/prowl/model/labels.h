// What a sample carries beside its stack: pprof's labels, or perf's comm, pid and cpu. Sets are interned.
#ifndef PROWL_MODEL_LABELS_H
#define PROWL_MODEL_LABELS_H

#include "prowl/base/strings.h"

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

static inline size_t label_set_size(const struct label_sets *sets, uint32_t set) {
    return strings_span(&sets->packed, set).length / sizeof(struct label);
}

static inline struct label label_set_at(const struct label_sets *sets, uint32_t set, size_t index) {
    struct label label;
    memcpy(&label, strings_get(&sets->packed, set) + index * sizeof label, sizeof label);
    return label;
}

#endif
