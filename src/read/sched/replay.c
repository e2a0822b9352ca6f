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
    struct run run; // so far
    int64_t since;
    uint32_t cpu;                 // while it is running; NO_CPU if unknown
    struct thread_id early_waker; // whose waking came before the thread had left its CPU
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

static struct run run_in(enum thread_state state, struct thread_id thread, int16_t priority) {
    return (struct run){thread, NO_THREAD, NO_THREAD, -1, priority, state, STATE_NONE};
}

// A running thread also leaves its CPU, of which nothing is then known.
static void end_state(struct replay *replay, struct thread *thread, int64_t time) {
    uint32_t run = (uint32_t)replay->profile->runs.count;
    if (thread->run.state != STATE_NONE) {
        VEC_PUSH(&replay->profile->runs, thread->run);
        VEC_PUSH(&thread->states,
                 (struct slice){thread->since, time, replay->labels[thread->run.state], run});
    }
    if (thread->run.state == STATE_RUNNING && thread->cpu != NO_CPU) {
        struct cpu *cpu = &replay->cpus[thread->cpu];
        track_add(&replay->profile->tracks.items[cpu->track], 0,
                  (struct slice){thread->since, time, cpu->name, run});
        cpu->known = false;
    }
    if (thread->run.state == STATE_RUNNING)
        thread->run = run_in(STATE_NONE, thread->run.thread, thread->run.priority);
    thread->run.state = STATE_NONE;
    thread->since = time;
}

static void switch_out(struct replay *replay, const struct sched_event *event) {
    struct thread *thread = &replay->threads[event->previous];
    struct run next = run_in(event->state, thread->run.thread, event->previous_priority);
    next.successor = event->thread == IDLE ? NO_THREAD : replay->threads[event->thread].run.thread;
    next.left_in = event->state;
    if (thread->run.state == STATE_RUNNING && thread->cpu == event->cpu) {
        thread->run.successor = next.successor;
        thread->run.left_in = next.left_in;
    }
    end_state(replay, thread, event->time);
    thread->run = next;
    VEC_PUSH(&thread->totals.switches, event->time);
}

static void switch_in(struct replay *replay, const struct sched_event *event) {
    struct thread *thread = &replay->threads[event->thread];
    end_state(replay, thread, event->time);
    thread->run = run_in(STATE_RUNNING, thread->run.thread, event->priority);
    thread->run.cpu = event->cpu == NO_CPU ? -1 : (int32_t)replay->cpus[event->cpu].number;
    thread->cpu = event->cpu;
    thread->early_waker = NO_THREAD;
}

static bool runs_elsewhere(const struct replay *replay, uint32_t thread, uint32_t cpu) {
    return thread != IDLE && replay->threads[thread].run.state == STATE_RUNNING &&
           replay->threads[thread].cpu != cpu;
}

static void play_switch(struct replay *replay, struct sched_event *event) {
    struct cpu *cpu = &replay->cpus[event->cpu];
    if (event->previous == ON_CPU) {
        event->previous = cpu->known ? cpu->thread : IDLE;
        if (event->previous != IDLE)
            event->previous_priority = replay->threads[event->previous].run.priority;
    }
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

static void play_entry(struct replay *replay, const struct sched_event *event) {
    if (event->cpu == NO_CPU) {
        switch_in(replay, event);
        return;
    }
    struct cpu *cpu = &replay->cpus[event->cpu];
    if (cpu->known && cpu->thread != IDLE)
        end_state(replay, &replay->threads[cpu->thread], event->time);
    switch_in(replay, event);
    *cpu = (struct cpu){cpu->number, cpu->track, true, event->thread, event->name};
}

static void play_state(struct replay *replay, const struct sched_event *event) {
    if (event->state == STATE_RUNNING) {
        play_entry(replay, event);
    } else if (event->state == STATE_NONE) {
        end_state(replay, &replay->threads[event->thread], event->time);
    } else {
        struct sched_event leaving = *event;
        leaving.previous = event->thread;
        leaving.previous_priority = NO_PRIORITY;
        leaving.thread = IDLE;
        switch_out(replay, &leaving);
    }
}

static struct thread_id waker_of(const struct replay *replay, const struct sched_event *event) {
    if (event->waker == TID_ON_CPU) {
        const struct cpu *cpu = &replay->cpus[event->cpu];
        if (!cpu->known)
            return NO_THREAD;
        return cpu->thread == IDLE ? (struct thread_id){0} : replay->threads[cpu->thread].run.thread;
    }
    uint32_t known = id_map_find(&replay->sched->tids, (uint64_t)event->waker);
    return known != NO_ID ? replay->threads[known].run.thread
                          : (struct thread_id){event->waker, event->waker > 0 ? event->name : 0};
}

static void play_wakeup(struct replay *replay, const struct sched_event *event) {
    struct thread *thread = &replay->threads[event->thread];
    bool follows_waking = event->kind == SCHED_WAKEUP && thread->early_waker.tid >= 0;
    struct thread_id waker = follows_waking ? thread->early_waker : waker_of(replay, event);
    thread->early_waker =
        event->kind == SCHED_WAKING && thread->run.state == STATE_RUNNING ? waker : NO_THREAD;
    if (thread->run.state == STATE_RUNNING || thread->run.state == STATE_RUNNABLE)
        return;
    end_state(replay, thread, event->time);
    thread->run.state = STATE_RUNNABLE;
    thread->run.waker = waker;
    thread->run.priority = event->priority;
}

static void play(struct replay *replay, struct sched_event *event) {
    struct trace *trace = &replay->sched->trace;
    switch (event->kind) {
    case SCHED_SWITCH:
        play_switch(replay, event);
        break;
    case SCHED_STATE:
        play_state(replay, event);
        break;
    case SCHED_WAKING:
    case SCHED_WAKEUP:
        play_wakeup(replay, event);
        break;
    case SCHED_BEGIN:
        range_log_begin(&replay->threads[event->thread].markers, trace, event->time, event->name,
                        event->labels, event->line);
        break;
    case SCHED_END:
        range_log_end(&replay->threads[event->thread].markers, trace, event->time, event->labels,
                      event->line);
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
            .run = run_in(STATE_NONE, (struct thread_id){(int32_t)logged->tid, logged->name}, NO_PRIORITY),
            .early_waker = NO_THREAD,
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
    if (!range_log_is_empty(&thread->markers)) {
        uint32_t track = profile_add_track(profile, TRACK_THREAD, text_span(&name), part);
        profile->tracks.items[track].labelled = true;
        range_log_nest(&thread->markers, &replay->sched->trace, track);
    }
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

static void warn_of_second_tracks(const struct replay *replay) {
    const struct profile *profile = replay->profile;
    for (size_t id = profile->first.track; id < profile->tracks.count; id++) {
        const struct track *track = &profile->tracks.items[id];
        if (track->kind != TRACK_THREAD || !track->lanes.count)
            continue;
        uint32_t thread = id_map_find(&replay->sched->tids, (uint64_t)profile->parts.items[track->part].tid);
        if (thread != NO_ID && !range_log_is_empty(&replay->threads[thread].markers))
            reader_warn(replay->sched->trace.reader, 0,
                        "%s has both markers and slices; where they overlap, the time counts twice",
                        profile_string(profile, track->name));
    }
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
    struct replay replay = {sched, sched->trace.reader->profile, new_cpus(sched), new_threads(sched), {0}};
    for (enum thread_state state = STATE_RUNNING; state < STATE_NONE; state++)
        replay.labels[state] = profile_intern(replay.profile, span_of(thread_state_name(state)));
    VEC_SORT_BY(&sched->events, struct sched_event, time);
    VEC_EACH (struct sched_event, event, &sched->events)
        play(&replay, event);
    warn_of_second_tracks(&replay);
    finish_threads(&replay);
    free(replay.cpus);
    free(replay.threads);
}
