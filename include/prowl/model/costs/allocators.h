// The code between a program's own line and its memory: allocators, and the standard libraries' containers.
#ifndef PROWL_MODEL_COSTS_ALLOCATORS_H
#define PROWL_MODEL_COSTS_ALLOCATORS_H

#include "prowl/model/profile.h"

// By function, whether it is such code. To be freed.
bool *allocators_find(const struct profile *profile);

#endif
