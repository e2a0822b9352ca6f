// Finds the files that the names on a command line stand for.
#ifndef PROWL_READ_LOCATE_H
#define PROWL_READ_LOCATE_H

#include "prowl/base/diagnostics.h"

#include <sys/stat.h>

struct located_file {
    char *path; // "-" for standard input
    struct stat status;
    bool guessed; // found in a directory, where other files may lie too
};

typedef VEC(struct located_file) located_files;

// Expands directories and dump prefixes, leaving out repeats and the files of `left_out`. With no names: the
// newest profile in the current directory and its dumps. False, with an error, if a name stands for nothing.
bool locate_files(const string_vec *names, const string_vec *left_out, located_files *files,
                  struct diagnostics *diagnostics);
void located_files_free(located_files *files);

#endif
