// Runs programs as a user would. Tests start in the project's root; tests/run sets PROWL and SCRATCH.
// Everything returned lasts until the test program ends.
#ifndef TESTS_SUPPORT_RUN_H
#define TESTS_SUPPORT_RUN_H

#include "prowl/base/span.h"

struct outcome {
    int status; // 128 + N for signal N
    const char *out, *err;
};

struct command {
    const char *const *arguments; // ends with NULL; the first is found on PATH
    const char *directory;        // NULL to stay
    const char *input;            // a file sent through a pipe to standard input; NULL for none
};

struct outcome run_command(struct command command);

// The absolute path of the prowl under test.
const char *prowl_path(void);

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RUN(...) run_command((struct command){.arguments = ARGUMENTS(__VA_ARGS__)})
#define PROWL(...) RUN(prowl_path(), __VA_ARGS__)

// Standard output of a run that must succeed.
const char *output_of(struct outcome outcome);

// A TSV report cut down to the columns named in `keys`, such as "name self": a line per row, no header,
// cells joined by "|".
const char *columns_of(const char *tsv, const char *keys);

// Those columns of a report that must succeed.
#define REPORT(keys, ...) columns_of(output_of(PROWL("--format=tsv", __VA_ARGS__)), keys)

// Skips the test unless the program is on PATH.
void require_program(const char *name);

// A path in this test program's own empty directory. Folders in `name` are created.
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *content);
const char *scratch_bytes(const char *name, struct span content);

struct span file_content(const char *path);

PRINTF_LIKE(1) const char *formatted(const char *format, ...);

#endif
