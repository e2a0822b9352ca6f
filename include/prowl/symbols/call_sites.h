// Finds the build that ran where a profile has no build id: in that build, return addresses follow calls.
#ifndef PROWL_SYMBOLS_CALL_SITES_H
#define PROWL_SYMBOLS_CALL_SITES_H

#include "prowl/symbols/finder.h"

// What a profile shows of a binary. Offsets are in its file.
struct build_evidence {
    int64_t recorded;      // a file modified after this second is in doubt
    uint64_t code_end;     // of the last mapping of code
    VEC(uint64_t) returns; // each once
};

// The path of the first file that fits, to be freed, or NULL. `misfit` gets the first that doesn't.
char *call_sites_find_binary(const struct finder *finder, const char *recorded,
                             const struct build_evidence *evidence, struct text *misfit);

#endif
