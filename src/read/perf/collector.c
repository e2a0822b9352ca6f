#include "prowl/read/perf/collector.h"

void perf_collector_init(struct perf_collector *collector, struct perf_setup *setup) {
    *collector = (struct perf_collector){
        .setup = setup,
        .sampling = {.reader = setup->reader},
        .tasks = {.objects = &collector->locations.objects},
        .walk = {.locations = &collector->locations, .kernel = &collector->tasks.kernel},
        .batch = {.locations = &collector->locations, .sampling = &collector->sampling},
        .scheduling = {.tasks = &collector->tasks, .sched = sched_new(setup->reader)}};
    perf_locations_init(&collector->locations, setup);
}

// An event is added with its first sample, so those that only carry mappings are never shown.
static struct sampled_event event_of(struct perf_collector *collector, uint32_t id) {
    if (id >= collector->events.count)
        VEC_RESIZE(&collector->events, (size_t)id + 1);
    struct sampled_event *sampled = &collector->events.items[id];
    if (sampled->is_known)
        return *sampled;
    const struct perf_attribute *attribute = &collector->setup->attributes.list.items[id];
    const struct tracepoint *tracepoint = perf_setup_tracepoint(collector->setup, attribute);
    struct text name = {0};
    perf_setup_event_name(collector->setup, id, &name);
    sampled->is_known = true;
    sampled->is_weighted =
        attribute->period || attribute->sample_type & (PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ);
    sampled->is_off_cpu = span_starts_with(text_span(&name), "offcpu-time");
    sampled->event = tracepoint
                         ? reader_event(collector->setup->reader, tracepoint->name, "")
                         : sampling_event(&collector->sampling, text_span(&name), sampled->is_weighted);
    text_free(&name);
    return *sampled;
}

static void add_weight(struct perf_collector *collector, struct waiting_sample waiting, uint32_t attribute,
                       uint64_t weight) {
    struct sampled_event sampled = event_of(collector, attribute);
    waiting.event = sampled.event;
    waiting.sample.weight = sampled.is_weighted ? (int64_t)MIN(weight, INT64_MAX) : 1;
    perf_batch_add(&collector->batch, &collector->walk.stack, waiting);
}

// Only a group's leader samples. Each member's weight is how much its count has grown.
static void add_counts(struct perf_collector *collector, struct waiting_sample waiting,
                       const struct perf_sample *sample) {
    const struct perf_attributes *attributes = &collector->setup->attributes;
    for (struct cursor counts = {.rest = sample->counts, .swapped = sample->swapped}; counts.rest.length;) {
        struct cursor entry = cursor_over(&counts, cursor_bytes(&counts, sample->count_bytes));
        uint64_t value = cursor_u64(&entry);
        cursor_bytes(&entry, sample->count_id_offset - sizeof value);
        uint64_t id = cursor_u64(&entry);
        uint32_t attribute = perf_attributes_with_id(attributes, id);
        if (attribute == NO_ID) {
            reader_warn(collector->setup->reader, 0,
                        "a sample has a count of an unknown event; it was left out");
            continue;
        }
        uint32_t thread = attributes->list.items[attribute].is_inherited ? (uint32_t)sample->stamp.tid : 0;
        uint32_t counter =
            id_map_intern(&collector->counters, id_pair(id_map_find(&attributes->ids, id), thread));
        VEC_RESIZE(&collector->last_counts, collector->counters.count);
        uint64_t *last = &collector->last_counts.items[counter];
        if (value != *last)
            add_weight(collector, waiting, attribute, value > *last ? value - *last : value);
        *last = value;
    }
}

static bool is_timed(struct perf_stamp stamp) {
    return stamp.time && stamp.time <= LIMIT_TIME;
}

static const struct last_sample *follow_thread(struct perf_collector *collector, struct perf_stamp stamp) {
    struct sampling *sampling = &collector->sampling;
    struct perf_thread *thread = perf_tasks_thread(&collector->tasks, stamp.tid);
    struct last_sample *last = &thread->last;
    if (last->is_known && last->name == thread->name && last->pid == stamp.pid && last->cpu == stamp.cpu)
        return last;
    struct span comm = strings_span(&sampling->reader->profile->strings, thread->name);
    *last = (struct last_sample){true, thread->name, stamp.pid, stamp.cpu,
                                 .part = sampling_thread(sampling, stamp.tid, stamp.pid, comm)};
    last->labels = sampling_labels(sampling, comm, stamp.pid, stamp.cpu);
    return last;
}

static void add_parsed(struct perf_collector *collector, const struct perf_sample *sample,
                       struct span deferred) {
    struct sampling *sampling = &collector->sampling;
    struct perf_stamp stamp = sample->stamp;
    const struct last_sample *last = follow_thread(collector, stamp);
    struct waiting_sample waiting = {
        .sample = {.time = is_timed(stamp) ? (int64_t)stamp.time : SAMPLE_NO_TIME, .labels = last->labels},
        .part = last->part};
    if (is_timed(stamp))
        extent_include(&sampling->extent, waiting.sample.time);
    perf_walk_sample(&collector->walk, sample, perf_tasks_space(&collector->tasks, stamp.pid), deferred);
    sampling->has_stacks |= sample->ip || sample->chain.length;
    if (sample->counts.length)
        add_counts(collector, waiting, sample);
    else
        add_weight(collector, waiting, stamp.attribute, sample->period);
    collector->count++;
}

// 0 unless the chain ends in the promise of a later record.
static uint64_t cookie_of(const struct perf_sample *sample) {
    enum { PROMISE_BYTES = 2 * sizeof(uint64_t) };
    if (sample->chain.length < PROMISE_BYTES)
        return 0;
    struct cursor end = {.rest = span_from(sample->chain, sample->chain.length - PROMISE_BYTES),
                         .swapped = sample->swapped};
    return cursor_u64(&end) == CONTEXT_DEFERRED ? cursor_u64(&end) : 0;
}

// Adds the samples that wait in a thread: with `chain` those that have its cookie, the others as they are.
static void add_waiting(struct perf_collector *collector, struct perf_thread *thread, uint64_t cookie,
                        struct span chain) {
    byte_vec waiting = thread->waiting;
    thread->waiting = (byte_vec){0};
    for (size_t at = 0; at < waiting.count;) {
        struct perf_record record;
        memcpy(&record, waiting.items + at, sizeof record);
        record.body.rest.data = waiting.items + at + sizeof record;
        at += sizeof record + record.body.rest.length;
        struct perf_sample sample;
        if (perf_sample_parse(&collector->setup->attributes, &record, &sample))
            add_parsed(collector, &sample, cookie_of(&sample) == cookie ? chain : SPAN(""));
    }
    VEC_FREE(&waiting);
}

void perf_collector_add(struct perf_collector *collector, const struct perf_record *record) {
    struct perf_setup *setup = collector->setup;
    struct perf_sample sample;
    if (!setup->attributes.list.count || !perf_sample_parse(&setup->attributes, record, &sample) ||
        (sample.raw.length && event_of(collector, sample.stamp.attribute).is_off_cpu &&
         !perf_sample_unwrap(&sample))) {
        reader_warn(setup->reader, 0,
                    "a sample is damaged, or of an event that the header lacks; it was skipped");
        sampling_skip(&collector->sampling, 1, NO_ID, 0);
        return;
    }
    if (sample.raw.length && is_timed(sample.stamp) &&
        setup->attributes.list.items[sample.stamp.attribute].type == PERF_TYPE_TRACEPOINT)
        perf_scheduling_add_tracepoint(&collector->scheduling, &sample);
    if (!cookie_of(&sample)) {
        add_parsed(collector, &sample, SPAN(""));
        return;
    }
    byte_vec *waiting = &perf_tasks_thread(&collector->tasks, sample.stamp.tid)->waiting;
    VEC_APPEND(waiting, record, sizeof *record);
    VEC_APPEND(waiting, record->body.rest.data, record->body.rest.length);
}

void perf_collector_complete(struct perf_collector *collector, struct perf_record record,
                             struct perf_stamp stamp) {
    uint64_t cookie = cursor_u64(&record.body);
    struct span chain = cursor_array(&record.body, cursor_u64(&record.body), sizeof(uint64_t));
    add_waiting(collector, perf_tasks_thread(&collector->tasks, stamp.tid), cookie, chain);
}

void perf_collector_add_switch(struct perf_collector *collector, const struct perf_record *record,
                               struct perf_stamp stamp) {
    if (!is_timed(stamp))
        return;
    if (record->type != PERF_RECORD_EXIT)
        extent_include(&collector->sampling.extent, (int64_t)stamp.time);
    perf_scheduling_add_record(&collector->scheduling, record, stamp);
}

uint32_t perf_collector_main_event(const struct perf_collector *collector) {
    VEC_EACH (const struct sampled_event, sampled, &collector->events)
        if (sampled->is_known)
            return sampled->event;
    return NO_ID;
}

void perf_collector_finish(struct perf_collector *collector) {
    for (size_t i = 0; i < collector->tasks.threads.count; i++)
        add_waiting(collector, &collector->tasks.threads.items[i], 0, SPAN(""));
    perf_batch_flush(&collector->batch);
    perf_batch_free(&collector->batch);
    perf_walk_free(&collector->walk);
    perf_tasks_free(&collector->tasks);
    perf_locations_free(&collector->locations);
    struct extent *extent = &collector->sampling.extent,
                  scheduled = sched_extent(collector->scheduling.sched);
    if (scheduled.known) {
        extent_include(extent, scheduled.origin);
        extent_include(extent, scheduled.end);
    }
    sched_finish(collector->scheduling.sched, extent->end);
    uint32_t main_event = perf_collector_main_event(collector);
    if (main_event == NO_ID && extent->known) // it has only switches
        profile_set_clock(collector->setup->reader->profile, extent->origin, extent->end);
    sampling_finish(&collector->sampling, main_event);
    VEC_FREE(&collector->events);
    id_map_free(&collector->counters);
    VEC_FREE(&collector->last_counts);
}
