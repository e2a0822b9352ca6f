// For a recording that is written as a row of files: lets its reader go on with the next file of the load.
#ifndef PROWL_READ_SEQUEL_H
#define PROWL_READ_SEQUEL_H

#include "prowl/read/locate.h"
#include "prowl/read/reader.h"

// The files that the load has yet to read.
struct sequels {
    const located_files *files;
    size_t next;
};

// Replaces the reader's input and name with those of the next file, if `continues` says so of its head.
bool sequel_open(struct reader *reader, bool (*continues)(struct span head, const void *context),
                 const void *context);

#endif
