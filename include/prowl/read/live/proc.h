// What /proc says of processes and of the kernel's settings.
#ifndef PROWL_READ_LIVE_PROC_H
#define PROWL_READ_LIVE_PROC_H

#include "prowl/symbols/finder.h"

// A value of /proc/PID/status, such as "Name"; empty if the process is gone. A pid of 0 is this process.
void proc_status(uint32_t pid, const char *key, struct text *value);
// Its first number; -1 if there is none.
int64_t proc_status_number(uint32_t pid, const char *key);

// Of /proc/sys/kernel/NAME.
bool proc_kernel_setting(const char *name, int64_t *value);

// Appends the ids of a process's threads.
void proc_threads(uint32_t pid, id_vec *tids);
// Appends the children of these processes, theirs and so on, but not this process.
void proc_add_descendants(id_vec *pids);
// Appends its command line, with spaces between the arguments.
void proc_command(uint32_t pid, struct text *command);

// Adds the places where only that process still has files: a container's root, and a deleted executable.
void proc_add_code_paths(uint32_t pid, struct code_paths *paths);

#endif
