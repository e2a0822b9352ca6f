// Pairs the baseline's functions with the current ones where a rebuild changed their identity.
#ifndef PROWL_MODEL_COUNTERPARTS_H
#define PROWL_MODEL_COUNTERPARTS_H

#include "prowl/model/profile.h"

// By function: the one it is compared with. To be freed.
uint32_t *counterparts_match(const struct profile *profile);

#endif
