// The locations of a pprof profile, as frames, and the stacks that its samples make of them.
#ifndef PROWL_READ_SAMPLES_PPROF_LOCATIONS_H
#define PROWL_READ_SAMPLES_PPROF_LOCATIONS_H
#include "prowl/read/samples/pprof_file.h"

// `size` is the file's, which bounds the frames of all stacks.
struct pprof_locations *pprof_locations_new(const struct pprof_file *file, size_t size);

// Sets `frames`, innermost first, less those that the file's drop_frames asks to leave out. False if the
// sample refers to something missing, or after refusing the file.
bool pprof_locations_stack(struct pprof_locations *locations, const Pprof__Sample *sample, id_vec *frames);

// Says what drop_frames did, and frees them.
void pprof_locations_finish(struct pprof_locations *locations);

#endif
