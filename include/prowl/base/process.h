// Runs another program, never through a shell, and reads its standard output.
#ifndef PROWL_BASE_PROCESS_H
#define PROWL_BASE_PROCESS_H

#include "prowl/base/text.h"

#include <stdio.h>
#include <sys/types.h>

struct process {
    pid_t pid;
    int output;   // read until the end, then call `process_finish`
    FILE *errors; // a temporary file, so that the child never blocks on it; may be NULL
    const char *name;
};

// Starts `arguments[0]`, found on PATH. `input` is its standard input, or -1 for none.
bool process_start(struct process *process, const char *const arguments[], int input, struct text *error);

// Closes the output and waits. Unless the exit status is 0, fails with the child's own complaint.
bool process_finish(struct process *process, struct text *error);

// Ends a child whose output is no longer wanted.
void process_abandon(struct process *process);

// Appends a path so that no program takes it for an option or an argument file.
void process_add_path(struct text *argument, const char *path);

#endif
