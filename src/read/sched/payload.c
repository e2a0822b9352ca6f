#include "prowl/read/sched/payload.h"

#include "prowl/read/trace/trace.h"

// Consumes all up to `anchor`, and the anchor too.
static bool take_through(struct span *rest, const char *anchor, struct span *before) {
    const char *found = span_find(*rest, anchor);
    if (!found)
        return false;
    *before = span_between(rest->data, found);
    *rest = span_from(*rest, before->length + strlen(anchor));
    return true;
}

static bool skip_through(struct span *rest, const char *anchor) {
    struct span skipped;
    return take_through(rest, anchor, &skipped);
}

static bool take_tid(struct span *rest, struct sched_task *task) {
    return span_take_integer(rest, &task->tid) && task->tid >= 0 && task->tid <= INT32_MAX;
}

// NAME pid=TID prio=PRIORITY. Another field must follow the tid, so that a cut line never gives part of one.
static bool take_labelled_task(struct span *rest, const char *tid_label, const char *priority_label,
                               struct sched_task *task) {
    if (!take_through(rest, tid_label, &task->name) || !take_tid(rest, task) || !span_starts_with(*rest, " "))
        return false;
    if (!span_skip(rest, priority_label) || !span_take_integer(rest, &task->priority))
        task->priority = NO_PRIORITY;
    return true;
}

// NAME:TID [PRIORITY]
static bool take_compact_task(struct span *rest, struct sched_task *task) {
    for (struct span scan = *rest; skip_through(&scan, ":");) {
        struct span after = scan;
        if (take_tid(&after, task) && span_skip(&after, " [") && span_take_integer(&after, &task->priority) &&
            span_skip(&after, "]")) {
            task->name = span_between(rest->data, scan.data - 1);
            *rest = after;
            return true;
        }
    }
    return false;
}

enum thread_state thread_state_of_bits(int64_t bits) {
    enum { UNINTERRUPTIBLE_BIT = 0x02, DEAD_BITS = 0x70, STATE_BITS = 0xff };
    if (!(bits & STATE_BITS))
        return STATE_RUNNABLE;
    if (bits & UNINTERRUPTIBLE_BIT)
        return STATE_UNINTERRUPTIBLE;
    return bits & DEAD_BITS ? STATE_NONE : STATE_SLEEPING;
}

static enum thread_state state_of_letter(char letter) {
    switch (letter) {
    case 'R':
        return STATE_RUNNABLE;
    case 'D':
        return STATE_UNINTERRUPTIBLE;
    case 'X':
    case 'x':
    case 'Z':
        return STATE_NONE;
    default:
        return STATE_SLEEPING;
    }
}

static bool take_state(struct span *rest, enum thread_state *state) {
    struct span word = span_take_word(rest);
    uint64_t hex;
    int64_t bits;
    if (!word.length)
        return false;
    if (span_skip(&word, "0x")) {
        if (!span_take_hex(&word, &hex))
            return false;
        *state = thread_state_of_bits((int64_t)(hex & INT64_MAX));
    } else {
        *state = span_to_integer(word, &bits) ? thread_state_of_bits(bits) : state_of_letter(word.data[0]);
    }
    return true;
}

bool payload_switch(struct span payload, struct task_switch *parsed) {
    if (span_skip(&payload, "prev_comm="))
        return take_labelled_task(&payload, " prev_pid=", " prev_prio=", &parsed->previous) &&
               skip_through(&payload, " prev_state=") && take_state(&payload, &parsed->state) &&
               skip_through(&payload, " next_comm=") &&
               take_labelled_task(&payload, " next_pid=", " next_prio=", &parsed->next);
    return take_compact_task(&payload, &parsed->previous) && take_state(&payload, &parsed->state) &&
           span_skip(&payload, " ==> ") && take_compact_task(&payload, &parsed->next);
}

bool payload_wakeup(struct span payload, struct sched_task *woken) {
    if (span_skip(&payload, "comm="))
        return take_labelled_task(&payload, " pid=", " prio=", woken);
    return take_compact_task(&payload, woken);
}

bool payload_power(struct span payload, int64_t *cpu, int64_t *state) {
    return span_skip(&payload, "state=") && span_take_integer(&payload, state) &&
           skip_through(&payload, " cpu_id=") && span_take_integer(&payload, cpu) && *cpu >= 0;
}

// NAME|VALUE. The name may hold bars, and a category may follow the value.
static bool parse_counter(struct span fields, struct marker *marker) {
    for (int tries = 0; tries < 2; tries++) {
        const char *bar = span_find_last(fields, '|');
        if (!bar)
            return false;
        marker->name = span_between(fields.data, bar);
        if (trace_counter_value(span_after(fields, bar), &marker->value))
            return true;
        fields = marker->name;
    }
    return false;
}

// Android's names may hold bars. Chromium writes NAME|ARGUMENTS|CATEGORY, with none inside a field.
static void parse_name(struct span fields, struct marker *marker) {
    marker->name = fields;
    struct span name = span_take_until(&fields, '|');
    const char *bar = span_find(fields, "|");
    if (!bar || bar != span_find_last(fields, '|'))
        return;
    struct span arguments = span_between(fields.data, bar);
    if (!arguments.length || span_find(arguments, "=")) {
        marker->name = name;
        marker->arguments = arguments;
    }
}

// Android's asynchronous sections and instants.
static bool is_unshown(struct span payload) {
    return payload.length > 2 && payload.data[0] && strchr("SFTGHIN", payload.data[0]) &&
           payload.data[1] == '|' && is_digit(payload.data[2]);
}

bool payload_marker(struct span payload, struct marker *marker) {
    *marker = (struct marker){.kind = MARKER_TEXT, .pid = -1};
    if (span_is(payload, "E") || span_skip(&payload, "E|")) {
        marker->kind = MARKER_END;
        span_take_until(&payload, '|');
        parse_name(payload, marker);
    } else if (span_skip(&payload, "B|")) {
        marker->kind = MARKER_BEGIN;
        bool has_pid = span_to_integer(span_take_until(&payload, '|'), &marker->pid);
        parse_name(payload, marker);
        return has_pid;
    } else if (span_skip(&payload, "C|")) {
        marker->kind = MARKER_COUNTER;
        return span_to_integer(span_take_until(&payload, '|'), &marker->pid) &&
               parse_counter(payload, marker);
    } else if (span_skip(&payload, "trace_event_clock_sync")) {
        marker->kind = MARKER_CLOCK;
        if (span_skip(&payload, ": parent_ts="))
            span_take_scaled(&payload, 9, &marker->parent_time);
    } else if (is_unshown(payload)) {
        marker->kind = MARKER_UNSHOWN;
    }
    return true;
}
