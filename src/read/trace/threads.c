#include "prowl/read/trace/threads.h"

#include "prowl/base/sort.h"

uint32_t trace_threads_intern(struct trace_threads *threads, task_id pid, task_id tid) {
    uint64_t hash = hash_mix((uint64_t)pid << 32, (uint64_t)tid);
    struct hash_probe probe = hash_index_probe(&threads->index, hash);
    for (uint32_t id; (id = hash_probe_next(&probe)) != NO_ID;)
        if (threads->list.items[id].pid == pid && threads->list.items[id].tid == tid)
            return id;
    hash_index_add(&threads->index, hash, (uint32_t)threads->list.count);
    VEC_PUSH(&threads->list, (struct trace_thread){.pid = pid, .tid = tid, .part = NO_ID});
    return (uint32_t)threads->list.count - 1;
}

void task_names_set(struct task_names *names, task_id task, string_id name) {
    uint32_t id = id_map_intern(&names->ids, (uint64_t)task);
    VEC_RESIZE(&names->names, names->ids.count);
    names->names.items[id] = name;
}

string_id task_names_find(const struct task_names *names, task_id task) {
    uint32_t id = id_map_find(&names->ids, (uint64_t)task);
    return id == NO_ID ? 0 : names->names.items[id];
}

uint32_t trace_thread_part(const struct trace_threads *threads, struct trace_thread *thread,
                           struct trace *trace) {
    if (thread->part != NO_ID)
        return thread->part;
    thread->part = reader_part(trace->reader);
    if (thread->part == NO_ID)
        return NO_ID;
    struct profile *profile = trace->reader->profile;
    struct part *part = &profile->parts.items[thread->part];
    string_id name = thread->name ? thread->name : task_names_find(&threads->by_tid, thread->tid);
    part->name = name ? name : profile_intern(profile, SPAN("thread"));
    part->description = task_names_find(&threads->by_pid, thread->pid);
    part->pid = MAX(thread->pid, -1);
    part->tid = MAX(thread->tid, -1);
    return thread->part;
}

static bool has_tracks(const struct trace_thread *thread) {
    return !range_log_is_empty(&thread->ranges) || thread->marks.count;
}

void trace_threads_add_parts(struct trace_threads *threads, struct trace *trace) {
    VEC_EACH (struct trace_thread, thread, &threads->list) {
        VEC_EACH (const struct slice, begun, &thread->unfinished)
            range_log_whole(&thread->ranges, trace, begun->start, UNTIL_THE_END, begun->label, begun->detail);
        if (has_tracks(thread))
            trace_thread_part(threads, thread, trace);
    }
}

static void add_tracks(struct trace_thread *thread, struct trace *trace) {
    struct profile *profile = trace->reader->profile;
    uint32_t part = thread->part;
    char digits[24];
    struct text name = {0};
    text_addf(&name, "%s (%s)", profile_string(profile, profile->parts.items[part].name),
              task_id_text(profile, thread->tid, digits));
    uint32_t track = profile_add_track(profile, TRACK_THREAD, text_span(&name), part);
    profile->tracks.items[track].labelled = true;
    range_log_nest(&thread->ranges, trace, track);
    if (thread->marks.count) {
        text_add(&name, " marks");
        track = profile_add_track(profile, TRACK_MARKS, text_span(&name), part);
        profile->tracks.items[track].labelled = true;
        VEC_SORT_BY(&thread->marks, struct slice, start);
        VEC_PUSH(&profile->tracks.items[track].lanes, thread->marks);
        thread->marks = (slice_vec){0};
    }
    text_free(&name);
}

void trace_threads_add_tracks(struct trace_threads *threads, struct trace *trace) {
    VEC_EACH (struct trace_thread, thread, &threads->list)
        if (has_tracks(thread) && !trace->reader->refused && !job_cancelled())
            add_tracks(thread, trace);
    if (trace->slices_cut)
        reader_warn(trace->reader, 0,
                    "a slice outlasts the one it starts in; cut %zu such, by %.3f ms in all",
                    trace->slices_cut, (double)trace->time_cut / 1e6);
}

static void task_names_free(struct task_names *names) {
    id_map_free(&names->ids);
    VEC_FREE(&names->names);
}

void trace_threads_free(struct trace_threads *threads) {
    VEC_EACH (struct trace_thread, thread, &threads->list) {
        range_log_free(&thread->ranges);
        VEC_FREE(&thread->marks);
        VEC_FREE(&thread->unfinished);
    }
    VEC_FREE(&threads->list);
    hash_index_free(&threads->index);
    task_names_free(&threads->by_tid);
    task_names_free(&threads->by_pid);
}
