// The kernel functions through which an interrupt enters. A stack shows them as called by whichever
// instruction happened to be running.
#ifndef PROWL_MODEL_COSTS_INTERRUPTS_H
#define PROWL_MODEL_COSTS_INTERRUPTS_H

#include "prowl/base/span.h"

// The one function that they are shown as, when they are folded.
#define INTERRUPTS_NAME "[interrupts]"

bool is_interrupt_entry(struct span name);
// Also true of faults, which an instruction causes itself. Either way, the address above is no return
// address.
bool is_trap_entry(struct span name);

#endif
