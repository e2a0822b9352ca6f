// Follows each CPU and each thread through the events, in time order.
#include "prowl/base/sort.h"
#include "prowl/read/sched/log.h"

#include <inttypes.h>

struct cpu {
    int64_t number;
    uint32_t track;
    bool known;      // false before its first switch, and after events were lost
    uint32_t thread; // that runs on it
    string_id name;  // that the thread had when it came in
};

struct thread {
    enum thread_state state;
    int64_t since;
    uint32_t run; // of its slices in this state; NO_ID until one is needed
    uint32_t cpu; // while it is running
    slice_vec states;
    struct range_log markers;
    struct scheduled_thread totals;
};

struct replay {
    struct sched *sched;
    struct profile *profile;
    struct cpu *cpus;       // as in the log
    struct thread *threads; // as in the log
    string_id labels[STATE_NONE];
};

static uint32_t add_run(struct replay *replay, struct run run) {
    VEC_PUSH(&replay->profile->runs, run);
    return (uint32_t)replay->profile->runs.count - 1;
}

// A running thread also leaves its CPU, of which nothing is then known.
static void end_state(struct replay *replay, struct thread *thread, int64_t time) {
    if (thread->state != STATE_NONE)
        VEC_PUSH(&thread->states,
                 (struct slice){thread->since, time, replay->labels[thread->state], thread->run});
    if (thread->state == STATE_RUNNING) {
        struct cpu *cpu = &replay->cpus[thread->cpu];
        struct slice slice = {thread->since, time, cpu->name, thread->run};
        track_add(&replay->profile->tracks.items[cpu->track], 0, slice);
        cpu->known = false;
        thread->run = NO_ID;
    }
    thread->state = STATE_NONE;
    thread->since = time;
}

static void switch_out(struct replay *replay, const struct sched_event *event) {
    struct thread *thread = &replay->threads[event->previous];
    int64_t taken_by = event->thread == IDLE ? -1 : replay->threads[event->thread].totals.tid;
    if (thread->state == STATE_RUNNING && thread->cpu == event->cpu)
        replay->profile->runs.items[thread->run].taken_by = taken_by;
    end_state(replay, thread, event->time);
    thread->state = event->state;
    thread->run = add_run(replay, (struct run){thread->totals.tid, -1, taken_by});
    VEC_PUSH(&thread->totals.switches, event->time);
}

static void switch_in(struct replay *replay, const struct sched_event *event) {
    struct thread *thread = &replay->threads[event->thread];
    end_state(replay, thread, event->time);
    thread->state = STATE_RUNNING;
    thread->cpu = event->cpu;
    thread->run = add_run(replay, (struct run){thread->totals.tid, replay->cpus[event->cpu].number, -1});
}

static bool runs_elsewhere(const struct replay *replay, uint32_t thread, uint32_t cpu) {
    return thread != IDLE && replay->threads[thread].state == STATE_RUNNING &&
           replay->threads[thread].cpu != cpu;
}

static void play_switch(struct replay *replay, const struct sched_event *event) {
    struct cpu *cpu = &replay->cpus[event->cpu];
    bool replaced = cpu->known && cpu->thread != event->previous;
    if (replaced || runs_elsewhere(replay, event->previous, event->cpu) ||
        runs_elsewhere(replay, event->thread, event->cpu))
        reader_warn(replay->sched->trace.reader, event->line,
                    "a switch is missing before this one, so runs and waits look too long; "
                    "record every task (perf -a), with a larger buffer");
    if (replaced && cpu->thread != IDLE)
        end_state(replay, &replay->threads[cpu->thread], event->time);
    if (event->previous != IDLE)
        switch_out(replay, event);
    if (event->thread != IDLE)
        switch_in(replay, event);
    cpu->known = true;
    cpu->thread = event->thread;
    cpu->name = event->name;
}

static void play_wakeup(struct replay *replay, struct thread *thread, int64_t time) {
    if (thread->state == STATE_RUNNING || thread->state == STATE_RUNNABLE)
        return;
    end_state(replay, thread, time);
    thread->state = STATE_RUNNABLE;
    if (thread->run == NO_ID)
        thread->run = add_run(replay, (struct run){thread->totals.tid, -1, -1});
}

static void play(struct replay *replay, const struct sched_event *event) {
    struct trace *trace = &replay->sched->trace;
    switch (event->kind) {
    case SCHED_SWITCH:
        play_switch(replay, event);
        break;
    case SCHED_WAKEUP:
        play_wakeup(replay, &replay->threads[event->thread], event->time);
        break;
    case SCHED_BEGIN:
        range_log_begin(&replay->threads[event->thread].markers, trace, event->time, event->name, 0,
                        event->line);
        break;
    case SCHED_END:
        range_log_end(&replay->threads[event->thread].markers, trace, event->time, 0, event->line);
        break;
    case SCHED_COUNTER:
        VEC_PUSH(&replay->profile->tracks.items[event->track].points,
                 (struct counter_point){event->time, event->value});
        break;
    }
}

// Their tracks are added in order of number.
static struct cpu *new_cpus(struct sched *sched) {
    size_t count = sched->cpus.count;
    struct cpu *cpus = NEW_ARRAY(struct cpu, count);
    int64_t *numbers = NEW_ARRAY(int64_t, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int64_t)sched->cpus.keys[i];
    sort_by_key(numbers, count, sizeof *numbers, 0);
    for (size_t i = 0; i < count; i++)
        cpus[id_map_find(&sched->cpus, (uint64_t)numbers[i])] = (struct cpu){
            .number = numbers[i], .track = trace_track(&sched->trace, TRACK_CPU, "CPU %" PRId64, numbers[i])};
    free(numbers);
    return cpus;
}

static struct thread *new_threads(const struct sched *sched) {
    uint32_t recording = (uint32_t)sched->trace.reader->profile->recordings.count - 1;
    struct thread *threads = NEW_ARRAY(struct thread, sched->threads.count);
    for (size_t i = 0; i < sched->threads.count; i++) {
        const struct sched_thread *logged = &sched->threads.items[i];
        threads[i] = (struct thread){
            .state = STATE_NONE,
            .run = NO_ID,
            .totals = {
                .name = logged->name, .tid = logged->tid, .recording = recording, .state_track = NO_ID}};
    }
    return threads;
}

// By thread: the first part that the recording has for it already, or NO_ID.
static uint32_t *existing_parts(const struct replay *replay) {
    const struct profile *profile = replay->profile;
    uint32_t *parts = alloc_ids(replay->sched->threads.count);
    for (size_t part = profile->parts.count; part-- > profile->first.part;) {
        uint32_t thread = id_map_find(&replay->sched->tids, (uint64_t)profile->parts.items[part].tid);
        if (thread != NO_ID)
            parts[thread] = (uint32_t)part;
    }
    return parts;
}

static uint32_t new_part(struct replay *replay, const struct sched_thread *logged) {
    uint32_t id = reader_part(replay->sched->trace.reader);
    if (id != NO_ID) {
        struct part *part = &replay->profile->parts.items[id];
        part->name = logged->name;
        part->pid = logged->pid;
        part->tid = logged->tid;
    }
    return id;
}

// Hands the thread's slices and switches over to the profile.
static void publish(struct replay *replay, struct thread *thread, uint32_t part) {
    struct profile *profile = replay->profile;
    struct text name = {0};
    text_addf(&name, "%s (%" PRId64 ")", profile_string(profile, thread->totals.name), thread->totals.tid);
    if (!range_log_is_empty(&thread->markers))
        range_log_nest(&thread->markers, &replay->sched->trace,
                       profile_add_track(profile, TRACK_THREAD, text_span(&name), part));
    if (thread->states.count) {
        text_add(&name, " state");
        thread->totals.state_track = profile_add_track(profile, TRACK_STATE, text_span(&name), part);
        VEC_PUSH(&profile->tracks.items[thread->totals.state_track].lanes, thread->states);
    }
    if (thread->states.count || thread->totals.switches.count) {
        VEC_PUSH(&profile->scheduled_threads, thread->totals);
        profile_recording(profile)->has_scheduled_threads = true;
    }
    *thread = (struct thread){.markers = thread->markers};
    text_free(&name);
}

static void finish_threads(struct replay *replay) {
    struct sched *sched = replay->sched;
    uint32_t *parts = existing_parts(replay);
    for (size_t i = 0; i < sched->threads.count; i++) {
        struct thread *thread = &replay->threads[i];
        end_state(replay, thread, sched->trace.extent.end);
        uint32_t part = parts[i] != NO_ID ? parts[i] : new_part(replay, &sched->threads.items[i]);
        if (part != NO_ID)
            publish(replay, thread, part);
        VEC_FREE(&thread->states);
        VEC_FREE(&thread->totals.switches);
        range_log_free(&thread->markers);
    }
    free(parts);
}

void sched_replay(struct sched *sched) {
    static const char *const labels[STATE_NONE] = {"running", "runnable", "sleeping", "uninterruptible"};
    struct replay replay = {sched, sched->trace.reader->profile, new_cpus(sched), new_threads(sched), {0}};
    for (size_t state = 0; state < STATE_NONE; state++)
        replay.labels[state] = profile_intern(replay.profile, span_of(labels[state]));
    VEC_SORT_BY(&sched->events, struct sched_event, time);
    VEC_EACH (const struct sched_event, event, &sched->events)
        play(&replay, event);
    finish_threads(&replay);
    free(replay.cpus);
    free(replay.threads);
}
