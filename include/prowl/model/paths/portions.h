// Splits an amount in proportion to weights, rounding so that the portions add up to it.
#ifndef PROWL_MODEL_PATHS_PORTIONS_H
#define PROWL_MODEL_PATHS_PORTIONS_H

#include "prowl/base/checked.h"

// For estimates, which hold a sum at the end of the range without reporting it.
static inline int64_t saturated_sum(int64_t a, int64_t b) {
    bool overflow = false;
    checked_add(&a, b, &overflow);
    return a;
}

static inline int64_t saturated_difference(int64_t a, int64_t b) {
    bool overflow = false;
    checked_subtract(&a, b, &overflow);
    return a;
}

struct portions {
    int64_t amount, all_weights;
    int64_t given, weights_so_far;
};

static inline int64_t portions_take(struct portions *portions, int64_t weight) {
    if (portions->amount == portions->all_weights)
        return weight;
    int64_t before = portions->given;
    portions->weights_so_far = saturated_sum(portions->weights_so_far, weight);
    portions->given = checked_share(portions->amount, portions->weights_so_far, portions->all_weights);
    return saturated_difference(portions->given, before);
}

#endif
