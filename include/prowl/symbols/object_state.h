// An object, and what came of looking for its file.
#ifndef PROWL_SYMBOLS_OBJECT_STATE_H
#define PROWL_SYMBOLS_OBJECT_STATE_H

#include "prowl/base/text.h"

enum object_state {
    OBJECT_FOUND,
    OBJECT_MISSING,
    OBJECT_REBUILT, // there is a file, but only of another build
    OBJECT_DAMAGED, // there is a file, but it is no readable ELF file with code
};

struct object {
    enum object_state state;
    char *recorded;
    const char *path;             // of the file that holds the instructions; NULL if there is none
    char *build_id;               // as recorded, else as found; may be empty
    int64_t modified;             // of `path`
    bool verified;                // the profile gave a build id, and this is that build
    struct text problem;          // why it was not found, and what to do; raw
    struct text tried;            // where it was looked for, if so; raw
    struct text damage;           // what of its files could not be used, as far as they have been read; raw
    struct object_tables *tables; // NULL unless it was found
};

// False for "[vdso]", "//anon" and the like.
static inline bool object_names_a_file(const char *recorded) {
    return recorded[0] && recorded[0] != '[' && !span_starts_with(span_of(recorded), "//anon");
}

#endif
