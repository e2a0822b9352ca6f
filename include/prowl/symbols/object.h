// An executable or library as a profile knows it, by path and build id, and what its files say of its code.
// No name, line or instruction comes from a file of another build. Not for use by two threads at once.
#ifndef PROWL_SYMBOLS_OBJECT_H
#define PROWL_SYMBOLS_OBJECT_H

#include "prowl/symbols/finder.h"
#include "prowl/symbols/object_state.h"
#include "prowl/symbols/scopes.h"
#include "prowl/symbols/symbol.h"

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

// The function that holds an address. Its name lasts as long as the object.
struct symbol object_symbol_at(struct object *object, uint64_t address);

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
