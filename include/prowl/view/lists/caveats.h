// Reasons not to take the numbers at face value.
#ifndef PROWL_VIEW_LISTS_CAVEATS_H
#define PROWL_VIEW_LISTS_CAVEATS_H

#include "prowl/view/result.h"

// Appends a raw line for each: a warning from loading, much cost without symbols, a large cycle, few samples.
void caveats_add(struct text *out, const struct result *result);

// The event that counts the samples from which the costs are estimated; NO_ID if they aren't, or none does.
uint32_t samples_event(const struct costs *costs);

#endif
