// Turns sampled addresses into the profile's frames, with their functions, lines and inlined callers, all
// from the build that was profiled. One serves one recording.
#ifndef PROWL_READ_SYMBOLIZER_H
#define PROWL_READ_SYMBOLIZER_H

#include "prowl/read/reader.h"
#include "prowl/symbols/object.h"

struct symbolizer *symbolizer_new(struct reader *reader);
void symbolizer_free(struct symbolizer *symbolizer);
// For other files that the recording names. It has no paths if no file may be read.
struct finder *symbolizer_finder(struct symbolizer *symbolizer);

// The id of an object; equal ones have equal ids. `build_id` is raw bytes, and empty if unknown.
// No file is looked for until one is needed. The path may be "[vdso]".
uint32_t symbolizer_object(struct symbolizer *symbolizer, struct span path, struct span build_id);
// Names a file to try before the usual places, such as one inside a running container.
void symbolizer_suggest_file(struct symbolizer *symbolizer, uint32_t object, const char *path);
// Opens it, for unwinding or to ask whether it was found. Never NULL.
struct object *symbolizer_open(struct symbolizer *symbolizer, uint32_t object);

// Notes an offset in an object's file; add each once. `returns` says that it is a return address.
// Ids count up from 0.
uint32_t symbolizer_add(struct symbolizer *symbolizer, uint32_t object, uint64_t offset, bool returns);

// Makes the frames of all that was added since the last call, and warns of objects that were rebuilt or are
// damaged. The larger the batch, the less an address costs.
void symbolizer_resolve(struct symbolizer *symbolizer);

// Frames of the profile, innermost first; at least one. All but the last are of inlined functions.
struct frame_run {
    const uint32_t *frames;
    size_t count;
};

// Of an id that has been resolved. Valid until the next `symbolizer_resolve`.
struct frame_run symbolizer_frames(const struct symbolizer *symbolizer, uint32_t id);

#endif
