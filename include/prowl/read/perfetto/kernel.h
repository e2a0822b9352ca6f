// What a Perfetto trace has from the kernel: bundles of ftrace events, and the list of processes.
#ifndef PROWL_READ_PERFETTO_KERNEL_H
#define PROWL_READ_PERFETTO_KERNEL_H
#include "prowl/read/perfetto/packet.h"
#include "prowl/read/sched/sched.h"

// Returns the number of events of other kinds, which only extend the clock.
uint64_t kernel_add_bundle(struct sched *sched, struct packet *packet, struct span bytes);

// Names the threads, where nothing else does, and the processes.
void kernel_add_processes(struct packet *packet, struct span tree);

#endif
