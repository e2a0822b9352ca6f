// The scopes that have been found for an object's addresses.
#ifndef PROWL_SYMBOLS_SCOPES_H
#define PROWL_SYMBOLS_SCOPES_H

#include "prowl/symbols/object.h"

// No real code is inlined as deeply; a damaged table may go round in circles.
enum { DEEPEST_INLINING = 512 };

typedef VEC(struct scope) scope_vec;

// The question for one address and, once it is answered, where its chain lies in a `scope_vec`.
struct scope_query {
    uint64_t address;
    uint32_t first, count;
};

#endif
