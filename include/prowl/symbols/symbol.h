// A function as an object's tables know it.
#ifndef PROWL_SYMBOLS_SYMBOL_H
#define PROWL_SYMBOLS_SYMBOL_H

#include "prowl/base/common.h"

struct symbol {
    uint64_t start, end; // equal if nothing is known
    const char *name;    // perhaps mangled; NULL if only the unwind table knows the function
};

#endif
