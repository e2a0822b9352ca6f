#include "prowl/read/perfetto/kernel.h"

#include <inttypes.h>

enum {
    BUNDLE_CPU = 1,
    BUNDLE_EVENTS = 2,
    BUNDLE_LOST = 3,
    BUNDLE_COMPACT = 4,
    BUNDLE_CLOCK = 5,
    BUNDLE_OWN_TIME = 6,
    BUNDLE_BOOT_TIME = 7,
    BUNDLE_CLOCK_RAW = 4, // a value of BUNDLE_CLOCK
};
enum {
    KERNEL_TIME = 1,
    KERNEL_TID = 2,
    KERNEL_PRINT = 3,
    KERNEL_SWITCH = 4,
    KERNEL_FLAGS = 5,
    KERNEL_FREQUENCY = 11,
    KERNEL_IDLE = 13,
    KERNEL_WAKEUP = 17,
    KERNEL_WAKING = 20,
    KERNEL_WAKEUP_NEW = 114,
};
// A task is three fields in a row: name, tid and priority.
enum { WAKEUP_TASK = 1, SWITCH_PREVIOUS = 1, SWITCH_STATE = 4, SWITCH_NEXT = 5 };
enum { PRINT_TEXT = 2, POWER_STATE = 1, POWER_CPU = 2 };
enum { TREE_PROCESSES = 1, TREE_THREADS = 2, ENTRY_ID = 1, ENTRY_NAME = 2, ENTRY_COMMAND = 3, ENTRY_PID = 3 };

// Compact events are columns. The detail is a switch's state, or a waking's flags.
enum { COLUMN_TIME, COLUMN_TID, COLUMN_NAME, COLUMN_PRIORITY, COLUMN_DETAIL, COLUMNS, COMPACT_NAMES = 5 };
static const unsigned switch_columns[COLUMNS] = {1, 3, 6, 4, 2}, waking_columns[COLUMNS] = {7, 8, 11, 10, 12};

enum { INTERRUPT_FLAGS = 0x08 | 0x10 | 0x40 }; // hard, soft and non-maskable

// The events of one CPU.
struct bundle {
    struct sched *sched;
    struct packet *packet;
    uint32_t cpu, clock;
    VEC(struct span) names;
};

// False if the time is out of range.
static bool start_line(const struct bundle *bundle, uint64_t time, int64_t tid, uint64_t flags,
                       struct sched_line *line) {
    struct packet *packet = bundle->packet;
    *line = (struct sched_line){SPAN(""), -1, tid, bundle->cpu, .in_interrupt = flags & INTERRUPT_FLAGS};
    struct stamp stamp = clocks_stamp(packet->clocks, 0, bundle->clock, time);
    return clocks_convert(packet->clocks, stamp, packet->trace, &line->time);
}

static struct sched_task task_at(const struct wire_message *fields, unsigned first) {
    return (struct sched_task){wire_bytes(fields, first), MAX((int32_t)wire_number(fields, first + 1), 0),
                               fields->has[first + 2] ? (int32_t)wire_number(fields, first + 2)
                                                      : NO_PRIORITY};
}

// False for one of another kind.
static bool add_event(const struct bundle *bundle, const struct wire_message *event) {
    static const unsigned kinds[] = {KERNEL_SWITCH,    KERNEL_WAKING, KERNEL_PRINT,      KERNEL_IDLE,
                                     KERNEL_FREQUENCY, KERNEL_WAKEUP, KERNEL_WAKEUP_NEW, 0};
    struct sched_line line;
    const unsigned *kind = kinds;
    while (*kind && !event->has[*kind])
        kind++;
    if (!start_line(bundle, wire_number(event, KERNEL_TIME), (uint32_t)wire_number(event, KERNEL_TID),
                    wire_number(event, KERNEL_FLAGS), &line) ||
        !*kind)
        return false;
    struct wire_message fields;
    wire_parse(&fields, wire_bytes(event, *kind), &bundle->packet->damaged);
    if (*kind == KERNEL_SWITCH) {
        struct task_switch change = {task_at(&fields, SWITCH_PREVIOUS), task_at(&fields, SWITCH_NEXT),
                                     thread_state_of_bits((int64_t)wire_number(&fields, SWITCH_STATE))};
        sched_add_switch(bundle->sched, &line, &change);
    } else if (*kind == KERNEL_PRINT) {
        line.event = SPAN("tracing_mark_write");
        line.payload = wire_bytes(&fields, PRINT_TEXT);
        sched_add(bundle->sched, &line);
    } else if (*kind == KERNEL_IDLE || *kind == KERNEL_FREQUENCY) {
        sched_add_power(bundle->sched, &line, *kind == KERNEL_IDLE ? POWER_IDLE : POWER_FREQUENCY,
                        (uint32_t)wire_number(&fields, POWER_CPU),
                        (uint32_t)wire_number(&fields, POWER_STATE));
    } else {
        sched_add_wakeup(bundle->sched, &line, task_at(&fields, WAKEUP_TASK), *kind == KERNEL_WAKING);
    }
    return true;
}

static void add_compact_events(const struct bundle *bundle, const struct wire_message *compact,
                               const unsigned numbers[COLUMNS]) {
    bool are_switches = numbers == switch_columns;
    struct wire_list columns[COLUMNS];
    for (int column = 0; column < COLUMNS; column++)
        columns[column] = wire_list(compact, numbers[column]);
    for (uint64_t time = 0;;) {
        uint64_t row[COLUMNS] = {[COLUMN_PRIORITY] = (uint64_t)NO_PRIORITY};
        bool has[COLUMNS];
        for (int column = 0; column < COLUMNS; column++)
            has[column] = wire_next_number(&columns[column], &row[column]);
        if (!has[COLUMN_TIME] || !has[COLUMN_TID] || !has[COLUMN_NAME] ||
            row[COLUMN_NAME] >= bundle->names.count || (are_switches && !has[COLUMN_DETAIL])) {
            bundle->packet->damaged |= has[COLUMN_TIME] || has[COLUMN_TID] || has[COLUMN_NAME];
            return;
        }
        time += row[COLUMN_TIME];
        struct sched_task task = {bundle->names.items[row[COLUMN_NAME]], MAX((int32_t)row[COLUMN_TID], 0),
                                  (int32_t)row[COLUMN_PRIORITY]};
        struct sched_line line;
        if (!start_line(bundle, time, TID_ON_CPU, are_switches ? 0 : row[COLUMN_DETAIL], &line))
            continue;
        if (are_switches)
            sched_add_switch(bundle->sched, &line,
                             &(struct task_switch){{SPAN(""), TID_ON_CPU, NO_PRIORITY},
                                                   task,
                                                   thread_state_of_bits((int64_t)row[COLUMN_DETAIL])});
        else
            sched_add_wakeup(bundle->sched, &line, task, true);
    }
}

uint64_t kernel_add_bundle(struct sched *sched, struct packet *packet, struct span bytes) {
    struct wire_message message, inner;
    wire_parse(&message, bytes, &packet->damaged);
    uint64_t clock = wire_number(&message, BUNDLE_CLOCK);
    struct bundle bundle = {sched, packet, (uint32_t)wire_number(&message, BUNDLE_CPU),
                            .clock = !clock                      ? CLOCK_ID_BOOTTIME
                                     : clock == BUNDLE_CLOCK_RAW ? CLOCK_ID_MONOTONIC_RAW
                                                                 : CLOCK_ID_FTRACE};
    // Only the bundles of CPU 0 have these, and they hold for all.
    if (bundle.clock == CLOCK_ID_FTRACE && message.has[BUNDLE_OWN_TIME])
        clocks_relate(packet->clocks, bundle.clock, wire_number(&message, BUNDLE_OWN_TIME),
                      wire_number(&message, BUNDLE_BOOT_TIME));
    if (wire_number(&message, BUNDLE_LOST))
        reader_warn(packet->trace->reader, 0,
                    "the kernel lost events of CPU %" PRIu32 ", so runs and waits look too long; raise "
                    "buffer_size_kb in ftrace_config",
                    bundle.cpu);
    wire_parse(&inner, wire_bytes(&message, BUNDLE_COMPACT), &packet->damaged);
    struct wire_list list = wire_list(&inner, COMPACT_NAMES);
    for (struct span name; wire_next_bytes(&list, &name);)
        VEC_PUSH(&bundle.names, name);
    add_compact_events(&bundle, &inner, switch_columns);
    add_compact_events(&bundle, &inner, waking_columns);
    VEC_FREE(&bundle.names);
    uint64_t others = 0;
    for (list = wire_list(&message, BUNDLE_EVENTS); wire_next_message(&list, &inner, &packet->damaged);)
        others += !add_event(&bundle, &inner);
    return others;
}

static void add_thread(struct packet *packet, int32_t pid, int32_t tid, struct span name) {
    trace_threads_find(packet->threads, pid, tid);
    if (name.length)
        task_names_set(&packet->threads->by_tid, tid, packet_intern(packet, name));
}

void kernel_add_processes(struct packet *packet, struct span tree) {
    struct wire_message message, entry;
    wire_parse(&message, tree, &packet->damaged);
    for (struct wire_list list = wire_list(&message, TREE_PROCESSES);
         wire_next_message(&list, &entry, &packet->damaged);) {
        int32_t pid = (int32_t)wire_number(&entry, ENTRY_ID);
        struct wire_list words = wire_list(&entry, ENTRY_COMMAND);
        struct span program;
        if (wire_next_bytes(&words, &program))
            task_names_set(&packet->threads->by_pid, pid, packet_intern(packet, program));
        // The name of a kernel thread, such as kworker/0:1, is no path.
        add_thread(packet, pid, pid,
                   span_starts_with(program, "/") || span_starts_with(program, ".") ? span_basename(program)
                                                                                    : program);
    }
    for (struct wire_list list = wire_list(&message, TREE_THREADS);
         wire_next_message(&list, &entry, &packet->damaged);)
        add_thread(packet, (int32_t)wire_number(&entry, ENTRY_PID), (int32_t)wire_number(&entry, ENTRY_ID),
                   wire_bytes(&entry, ENTRY_NAME));
}
