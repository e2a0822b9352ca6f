// The files in a tar or zip archive, read as they pass, so that a pipe will do and nothing goes to disk.
#ifndef PROWL_READ_MEMBERS_H
#define PROWL_READ_MEMBERS_H

#include "prowl/read/reader.h"

bool members_recognise(struct span head);

// Reads the reader's input, and warns to its list if that is cut or damaged.
struct members *members_open(struct reader *reader);
// The name of the next regular file that isn't hidden, as "ARCHIVE/PATH"; valid until the next call. NULL at
// the end.
const char *members_next(struct members *members);
// That file's bytes. Close them before the next.
struct input *members_input(struct members *members, struct diagnostics *diagnostics);
void members_close(struct members *members);

#endif
