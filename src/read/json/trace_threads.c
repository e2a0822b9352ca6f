#include "prowl/read/json/trace_threads.h"

#include "prowl/base/sort.h"

struct trace_thread *trace_threads_find(struct trace_threads *threads, task_id pid, task_id tid) {
    uint64_t hash = hash_mix((uint64_t)pid << 32, (uint64_t)tid);
    struct hash_probe probe = hash_index_probe(&threads->index, hash);
    for (uint32_t id; (id = hash_probe_next(&probe)) != NO_ID;)
        if (threads->list.items[id].pid == pid && threads->list.items[id].tid == tid)
            return &threads->list.items[id];
    hash_index_add(&threads->index, hash, (uint32_t)threads->list.count);
    VEC_PUSH(&threads->list, (struct trace_thread){.pid = pid, .tid = tid});
    return VEC_LAST(&threads->list);
}

static void set_name(struct task_names *names, task_id task, string_id name) {
    uint32_t id = id_map_intern(&names->ids, (uint64_t)task);
    VEC_RESIZE(&names->names, names->ids.count);
    names->names.items[id] = name;
}

static string_id name_of(const struct task_names *names, task_id task) {
    uint32_t id = id_map_find(&names->ids, (uint64_t)task);
    return id == NO_ID ? 0 : names->names.items[id];
}

void trace_threads_name_thread(struct trace_threads *threads, task_id pid, task_id tid, string_id name) {
    trace_threads_find(threads, pid, tid)->name = name;
    set_name(&threads->by_tid, tid, name);
}

void trace_threads_name_process(struct trace_threads *threads, task_id pid, string_id name) {
    set_name(&threads->by_pid, pid, name);
}

static void describe_part(const struct trace_threads *threads, const struct trace_thread *thread,
                          struct profile *profile, struct part *part) {
    // uftrace names each thread as if it were a process.
    string_id name = thread->name ? thread->name : name_of(&threads->by_tid, thread->tid);
    part->name = name ? name : profile_intern(profile, SPAN("thread"));
    part->description = name_of(&threads->by_pid, thread->pid);
    part->pid = MAX(thread->pid, -1);
    part->tid = MAX(thread->tid, -1);
    part->counts_calls = true;
}

static void add_tracks(struct trace_thread *thread, struct trace *trace, uint32_t part) {
    struct profile *profile = trace->reader->profile;
    char digits[24];
    struct text name = {0};
    text_addf(&name, "%s (%s)", profile_string(profile, profile->parts.items[part].name),
              task_id_text(profile, thread->tid, digits));
    range_log_nest(&thread->ranges, trace, profile_add_track(profile, TRACK_THREAD, text_span(&name), part));
    if (thread->marks.count) {
        text_add(&name, " marks");
        uint32_t track = profile_add_track(profile, TRACK_MARKS, text_span(&name), part);
        VEC_SORT_BY(&thread->marks, struct slice, start);
        VEC_PUSH(&profile->tracks.items[track].lanes, thread->marks);
        thread->marks = (slice_vec){0};
    }
    text_free(&name);
}

void trace_threads_build(struct trace_threads *threads, struct trace *trace) {
    struct profile *profile = trace->reader->profile;
    VEC_EACH (struct trace_thread, thread, &threads->list) {
        if (range_log_is_empty(&thread->ranges) && !thread->marks.count)
            continue;
        uint32_t part = reader_part(trace->reader);
        if (trace->reader->refused)
            return;
        describe_part(threads, thread, profile, &profile->parts.items[part]);
        add_tracks(thread, trace, part);
    }
}

static void task_names_free(struct task_names *names) {
    id_map_free(&names->ids);
    VEC_FREE(&names->names);
}

void trace_threads_free(struct trace_threads *threads) {
    VEC_EACH (struct trace_thread, thread, &threads->list) {
        range_log_free(&thread->ranges);
        VEC_FREE(&thread->marks);
    }
    VEC_FREE(&threads->list);
    hash_index_free(&threads->index);
    task_names_free(&threads->by_tid);
    task_names_free(&threads->by_pid);
}
