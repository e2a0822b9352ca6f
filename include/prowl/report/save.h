// Writes a file so that it appears whole or not at all. Until then it has no name, so nothing is left of it
// however the process ends.
#ifndef PROWL_REPORT_SAVE_H
#define PROWL_REPORT_SAVE_H

#include "prowl/model/profile.h"

#include <stdio.h>

struct saved_file {
    FILE *stream;
    char *path;
    struct text temporary; // its name on the way to replacing a file
    struct text current;   // how it is reached until then
    int guard;             // closing it, as exiting does, removes `temporary`; mostly -1
    bool force;
};

// Fails if `path` exists, unless forced; and always if it is one of the profile's own files.
bool save_begin(struct saved_file *file, const char *path, bool force, const struct profile *profile,
                struct text *error);

// Closes the stream and puts the file in place, or leaves nothing behind.
bool save_commit(struct saved_file *file, struct text *error);
// Closes the stream and leaves nothing behind.
void save_abandon(struct saved_file *file);

#endif
