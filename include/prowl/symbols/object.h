// An executable or library as a profile knows it, by path and build id, and what its files say of its code.
// No name, line or instruction comes from a file of another build. Not for use by two threads at once.
#ifndef PROWL_SYMBOLS_OBJECT_H
#define PROWL_SYMBOLS_OBJECT_H

#include "prowl/base/vec.h"
#include "prowl/symbols/finder.h"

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

// `build_id` is in hexadecimal, and empty if unknown. Never fails: an object that was not found has no code.
// The finder must outlast the object, as debug files are looked for when they are first needed.
// With a finder that has no paths, no file is opened. `suggested` is a file to try first, or NULL.
struct object *object_open(struct finder *finder, const char *recorded, const char *build_id,
                           const char *suggested);
void object_free(struct object *object);

// For messages.
static inline const char *object_shown_path(const struct object *object) {
    return object->path ? object->path : object->recorded;
}

// Addresses are those of the object's own symbol table.

// The address of the code at an offset in the file; 0 if there is none.
uint64_t object_address_at(const struct object *object, uint64_t offset);
bool object_has_code_at(const struct object *object, uint64_t address);

struct symbol {
    uint64_t start, end; // equal if nothing is known
    const char *name;    // perhaps mangled; NULL if only the unwind table knows the function
};

// The function that holds an address. Its name lasts as long as the object.
struct symbol object_symbol_at(struct object *object, uint64_t address);

// One level of what an instruction was compiled from. The strings last as long as the object.
struct scope {
    const char *function;      // perhaps mangled; NULL if unknown
    const char *function_file; // where that is defined; NULL if unknown
    const char *file;          // NULL if unknown
    uint32_t line;             // of the instruction, or of the call to the scope inside; 0 if unknown
};

// Innermost first: each but the last was inlined into the next. Empty without debug information.
struct scope_chain {
    const struct scope *scopes;
    size_t count;
};

// Whether there is debug information, or Go's own table. It is not read for this.
bool object_has_lines(struct object *object);

// Scopes are slow to find, so they are looked up in batches: want some, resolve them, then read them.
void object_want_scopes(struct object *object, uint64_t address);
void object_resolve_scopes(struct object *object);
// Valid until more are resolved.
struct scope_chain object_scopes(const struct object *object, uint64_t address);

#endif
