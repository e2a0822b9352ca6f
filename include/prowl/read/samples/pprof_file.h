// A decoded pprof profile, whose strings are in prowl's.
#ifndef PROWL_READ_SAMPLES_PPROF_FILE_H
#define PROWL_READ_SAMPLES_PPROF_FILE_H
#include "prowl/read/reader.h"

#include "pprof.pb-c.h"

struct pprof_file {
    struct reader *reader;
    const Pprof__Profile *message;
    id_vec strings; // the profile's id for each of the file's
};

static inline bool pprof_string(const struct pprof_file *file, uint64_t index, string_id *string) {
    if (index >= file->strings.count)
        return false;
    *string = file->strings.items[index];
    return true;
}

// Empty if there is none.
static inline struct span pprof_text(const struct pprof_file *file, uint64_t index) {
    return strings_span(&file->reader->profile->strings,
                        index < file->strings.count ? file->strings.items[index] : 0);
}

#endif
