// What an object's instructions were compiled from.
#ifndef PROWL_SYMBOLS_SCOPES_H
#define PROWL_SYMBOLS_SCOPES_H

#include "prowl/base/vec.h"

// One level of what an instruction was compiled from. The strings last as long as the object.
struct scope {
    const char *function;      // perhaps mangled; NULL if unknown
    const char *function_file; // where that is defined; NULL if unknown
    const char *file;          // NULL if unknown
    uint32_t line;             // of the instruction, or of the call to the scope inside; 0 if unknown
};

// No real code is inlined as deeply; a damaged table may go round in circles.
enum { DEEPEST_INLINING = 512 };

typedef VEC(struct scope) scope_vec;

// The question for one address and, once it is answered, where its chain lies in a `scope_vec`.
struct scope_query {
    uint64_t address;
    uint32_t first, count;
};

#endif
