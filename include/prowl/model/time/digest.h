// The sum and the peak of any run of a long sequence, in logarithmic time.
#ifndef PROWL_MODEL_TIME_DIGEST_H
#define PROWL_MODEL_TIME_DIGEST_H

#include "prowl/model/window.h"

struct sequence {
    double (*value)(const void *context, size_t index);
    const void *context;
    size_t count;
};

struct digest {
    double sum, peak;
    size_t peak_at; // the first item with that value; SIZE_MAX in the digest of nothing
};

#define DIGEST_EMPTY ((struct digest){.peak_at = SIZE_MAX})

// Serves one sequence. A zeroed index is ready: it is built when a long run is first asked for, and then
// takes under two bytes an item.
struct digest_index {
    struct digest *tree;
};

struct digest digest_of(struct digest_index *index, const struct sequence *sequence,
                        struct index_range range);
void digest_add(struct digest *digest, size_t item, double value);
void digest_index_free(struct digest_index *index);

#endif
