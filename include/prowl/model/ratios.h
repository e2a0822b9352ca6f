// One sum of events over another, such as instructions per cycle. A ratio can't be added up, so it is no
// event: both sums are costed, and each row divides its own.
#ifndef PROWL_MODEL_RATIOS_H
#define PROWL_MODEL_RATIOS_H

#include "prowl/model/events.h"

enum { MOST_RATIOS = 3 };

struct ratio {
    char *name, *description, *formula;
    char *self_key, *inclusive_key; // of its columns
    struct event dividend, divisor;
};

typedef VEC(struct ratio) ratio_vec;

// Whether a definition divides. The names of events may hold slashes too.
bool definition_is_ratio(struct events *events, struct span definition);

// Adds or replaces one from "NAME = 1000*A / (B + C) [: description]". False, with the cause, if it fails.
bool ratios_define(ratio_vec *ratios, struct events *events, struct span definition, struct text *error);
// NULL if there is none of that name.
const struct ratio *ratios_find(const ratio_vec *ratios, struct span name);
// False if the divisor is 0. Times are divided as times, whatever their units.
bool ratio_value(const struct ratio *ratio, int64_t dividend, int64_t divisor, double *value);
void ratios_free(ratio_vec *ratios);

#endif
