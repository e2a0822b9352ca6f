#include "prowl/model/costs/interrupts.h"

static bool is_among(struct span name, const char *const *names, size_t count) {
    span_drop_suffix(&name, "_[k]");
    for (size_t i = 0; i < count; i++)
        if (span_is(name, names[i]))
            return true;
    return false;
}

bool is_interrupt_entry(struct span name) {
    static const char *const names[] = {
        // x86
        "asm_common_interrupt", "asm_spurious_interrupt", "asm_exc_nmi", "asm_exc_xen_hypervisor_callback",
        // x86 before Linux 5.8
        "apic_timer_interrupt", "reschedule_interrupt", "call_function_interrupt",
        "call_function_single_interrupt", "irq_work_interrupt", "common_interrupt", "xen_hypervisor_callback",
        "ret_from_intr", "retint_user",
        // arm64 and ARM
        "el0t_64_irq", "el0t_32_irq", "el1h_64_irq", "el0_irq", "el0_irq_compat", "el0_irq_naked", "el1_irq",
        "__irq_usr", "__irq_svc"};
    return span_starts_with(name, "asm_sysvec_") || is_among(name, names, COUNT_OF(names));
}

bool is_trap_entry(struct span name) {
    static const char *const names[] = {"page_fault", "async_page_fault"};
    return span_starts_with(name, "asm_exc_") || is_among(name, names, COUNT_OF(names)) ||
           is_interrupt_entry(name);
}
