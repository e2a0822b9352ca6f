#include "prowl/read/perf/scheduling.h"

#include "prowl/read/sched/payload.h"

enum { FLAGS_IN_INTERRUPT = 0x18 };

static bool records_switches(const struct perf_setup *setup) {
    VEC_EACH (const struct perf_attribute, attribute, &setup->attributes.list)
        if (attribute->records_switches)
            return true;
    return false;
}

static bool traces_switches(const struct perf_setup *setup) {
    VEC_EACH (const struct perf_attribute, attribute, &setup->attributes.list) {
        const struct tracepoint *tracepoint = perf_setup_tracepoint(setup, attribute);
        if (tracepoint && span_is(tracepoint->name, "sched:sched_switch"))
            return true;
    }
    return false;
}

static struct sched_line line_of(struct perf_tasks *tasks, struct perf_stamp stamp) {
    string_id name = perf_tasks_thread(tasks, stamp.tid)->name;
    return (struct sched_line){.comm = strings_span(&tasks->objects->setup->reader->profile->strings, name),
                               .pid = stamp.pid,
                               .tid = stamp.tid,
                               .cpu = stamp.cpu,
                               .time = (int64_t)stamp.time};
}

static struct sched_task task_of(struct trace_fields *fields, const char *name, const char *tid,
                                 const char *priority) {
    return (struct sched_task){.name = trace_fields_string(fields, name),
                               .tid = trace_fields_number(fields, tid),
                               .priority = (int)trace_fields_number(fields, priority)};
}

static void add_switch(struct perf_scheduling *scheduling, const struct sched_line *line,
                       struct trace_fields *fields) {
    // Of single tasks, the tracepoint sees them leave but not come back, while their records see both.
    if (!scheduling->is_cpu_wide && records_switches(scheduling->tasks->objects->setup))
        return;
    struct task_switch change = {.previous = task_of(fields, "prev_comm", "prev_pid", "prev_prio"),
                                 .next = task_of(fields, "next_comm", "next_pid", "next_prio"),
                                 .state = thread_state_of_bits(trace_fields_number(fields, "prev_state"))};
    if (!fields->failed)
        sched_add_switch(scheduling->sched, line, &change);
}

// Another program's thread would seem to wait for ever, as its switches are not recorded.
static bool is_followed(const struct perf_scheduling *scheduling, int64_t tid) {
    return id_map_find(&scheduling->tasks->tids, (uint32_t)tid) != NO_ID ||
           !records_switches(scheduling->tasks->objects->setup);
}

static void add_fields(struct perf_scheduling *scheduling, struct sched_line line,
                       struct trace_fields *fields) {
    struct span name = fields->tracepoint->name;
    bool is_waking = span_is(name, "sched:sched_waking"), is_idle = span_is(name, "power:cpu_idle");
    if (span_is(name, "sched:sched_switch")) {
        add_switch(scheduling, &line, fields);
    } else if (is_waking || span_is(name, "sched:sched_wakeup") || span_is(name, "sched:sched_wakeup_new")) {
        struct sched_task woken = task_of(fields, "comm", "pid", "prio");
        line.in_interrupt = trace_fields_number(fields, "common_flags") & FLAGS_IN_INTERRUPT;
        if (!fields->failed && is_followed(scheduling, woken.tid))
            sched_add_wakeup(scheduling->sched, &line, woken, is_waking);
    } else if (is_idle || span_is(name, "power:cpu_frequency")) {
        int64_t cpu = trace_fields_number(fields, "cpu_id"), state = trace_fields_number(fields, "state");
        if (!fields->failed)
            sched_add_power(scheduling->sched, &line, is_idle ? POWER_IDLE : POWER_FREQUENCY, cpu, state);
    } else if (span_is(name, "ftrace:print")) {
        line.event = SPAN("tracing_mark_write");
        line.payload = trace_fields_string(fields, "buf");
        sched_add(scheduling->sched, &line);
    }
}

void perf_scheduling_add_tracepoint(struct perf_scheduling *scheduling, const struct perf_sample *sample) {
    const struct perf_setup *setup = scheduling->tasks->objects->setup;
    struct trace_fields fields = {
        &setup->tracepoints,
        perf_setup_tracepoint(setup, &setup->attributes.list.items[sample->stamp.attribute]),
        .raw = {.rest = sample->raw, .swapped = sample->swapped}};
    if (!fields.tracepoint) {
        reader_warn(
            setup->reader, 0,
            "the layouts of its tracepoints are missing, so those have numbers for names and are not on "
            "the timeline; `perf record` writes them when it ends");
        return;
    }
    add_fields(scheduling, line_of(scheduling->tasks, sample->stamp), &fields);
    if (fields.failed)
        reader_warn(setup->reader, 0, "cannot read the fields of a %.*s event; it is not on the timeline",
                    SPAN_QUOTE(fields.tracepoint->name));
}

void perf_scheduling_add_record(struct perf_scheduling *scheduling, const struct perf_record *record,
                                struct perf_stamp stamp) {
    const struct perf_setup *setup = scheduling->tasks->objects->setup;
    scheduling->is_cpu_wide |= record->type == PERF_RECORD_SWITCH_CPU_WIDE;
    if (!records_switches(setup) || (scheduling->is_cpu_wide && traces_switches(setup)))
        return;
    enum thread_state state = STATE_RUNNING;
    if (record->type == PERF_RECORD_EXIT)
        state = STATE_NONE;
    else if (record->misc & PERF_RECORD_MISC_SWITCH_OUT)
        state = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? STATE_RUNNABLE : STATE_SLEEPING;
    struct sched_line line = line_of(scheduling->tasks, stamp);
    sched_add_state(scheduling->sched, &line, state);
}
