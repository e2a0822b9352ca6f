#include "prowl/read/publish.h"

#include "prowl/base/clock.h"
#include "prowl/model/snapshot.h"

#define SECOND INT64_C(1000000000)
// A file is shown after this long, and this often.
#define FILE_INTERVAL (SECOND / 2)
// But not when its end is this near; nor again once a copy takes this long, and so that much memory.
#define NEARLY_DONE (SECOND / 5)
#define COSTLY_COPY (SECOND / 4)
// A stream is shown at once, then at intervals that double.
#define FIRST_INTERVAL (SECOND / 8)
#define LAST_INTERVAL SECOND
// A stream that is silent this long is shown once more, at a rate of 0.
#define QUIET_INTERVAL (2 * SECOND)

// An interval is at least this many times what a copy takes. Showing one takes about ten times as long.
enum { FILE_PACE = 10, STREAM_PACE = 250 };
enum { SAMPLES_BETWEEN_COUNTS = 16384 };

void publisher_begin_file(struct publisher *publisher, bool is_stream, bool sums) {
    publisher->in_stream = is_stream;
    publisher->sums = sums;
    publisher->last.samples = publisher->samples_at_count = publisher->samples_left = publisher->nodes_left =
        0;
    publisher->summing = SUM_SAME_STACK;
}

static bool is_count_due(const struct publisher *publisher, const struct growth *growth) {
    return publisher->sums && growth->samples - publisher->samples_at_count >= SAMPLES_BETWEEN_COUNTS;
}

static void say_what_is_summed(struct reader *reader, enum summing summing) {
    if (summing == SUM_SAME_FUNCTION)
        reader_warn(
            reader, 0,
            "there are too many stacks to keep, so old samples are summed by function: self costs are exact, "
            "but lines, callers and inclusive costs are estimates; a file is read exactly");
    else
        reader_warn(reader, 0,
                    "there are too many functions and threads to keep apart, so old samples are thinned: the "
                    "totals of threads "
                    "and labels are exact, but all other costs are estimates; a file is read exactly");
}

// Loses no more than it must; and for a report, which has an end, no cost at all.
static int64_t make_room(struct reader *reader, size_t kept, bool drops_stacks) {
    struct publisher *publisher = reader->publisher;
    for (;; say_what_is_summed(reader, ++publisher->summing)) {
        int64_t until = summing_reduce(reader->profile, kept, publisher->summing);
        if (drops_stacks)
            summing_drop_stacks(reader->profile);
        publisher->samples_left = summing_count(reader->profile);
        publisher->nodes_left = drops_stacks ? reader->profile->stacks.nodes.count : 0;
        bool has_room = publisher->samples_left <= LIMIT_STREAM_SAMPLES * 2 / 3 &&
                        publisher->nodes_left <= LIMIT_STREAM_NODES * 2 / 3;
        if (has_room || !publisher->listener.take || publisher->summing == SUM_ANY)
            return until;
    }
}

static void keep_within_bounds(struct reader *reader, const struct growth *growth) {
    struct publisher *publisher = reader->publisher;
    struct profile *profile = reader->profile;
    publisher->samples_at_count = growth->samples;
    bool drops_stacks = publisher->listener.take && growth->forget_stacks;
    size_t held = summing_count(profile), kept = MIN(held, LIMIT_STREAM_SAMPLES) / 4 + 1;
    if (held < MAX(LIMIT_STREAM_SAMPLES, publisher->samples_left * 3 / 2) &&
        (!drops_stacks ||
         profile->stacks.nodes.count < MAX(LIMIT_STREAM_NODES, publisher->nodes_left * 3 / 2)))
        return;
    int64_t until = make_room(reader, kept, drops_stacks);
    if (drops_stacks)
        growth->forget_stacks(growth->context);
    struct recording *recording = profile_recording(profile);
    if (growth->extent.known && !recording->summed_until)
        reader_note(reader, "the stream is long, so old samples are summed: the costs of a time window among "
                            "them are estimates");
    if (growth->extent.known)
        recording->summed_until =
            MAX(CLAMP(until, growth->extent.origin, growth->extent.end) - growth->extent.origin, 1);
}

static bool is_quiet(const struct reader *reader, const struct growth *growth) {
    const struct publisher *publisher = reader->publisher;
    return growth->samples == publisher->last.samples &&
           (growth->samples || reader->progress->done == publisher->last.done);
}

static bool is_due(const struct reader *reader, const struct growth *growth, int64_t now) {
    const struct publisher *publisher = reader->publisher;
    if (!publisher->listener.take || now < publisher->due)
        return false;
    if (publisher->in_stream)
        return !is_quiet(reader, growth) ||
               (!publisher->last.was_quiet && now - publisher->last.when > QUIET_INTERVAL);
    double done = (double)reader->progress->done, total = (double)reader->progress->total;
    int64_t elapsed = now - publisher->started;
    return elapsed >= FILE_INTERVAL && (total == 0 || (double)elapsed * (total - done) > NEARLY_DONE * done);
}

// By the stream's own clock if it has one, since writers send samples in bursts.
static double rate_of(const struct publisher *publisher, const struct growth *growth, int64_t now) {
    bool is_first = !publisher->last.samples;
    int64_t elapsed = now - (is_first ? publisher->started : publisher->last.when);
    if (growth->extent.known)
        elapsed = growth->extent.end - (is_first ? growth->extent.origin : publisher->last.end);
    bool is_known = publisher->in_stream && elapsed > 0;
    return is_known ? (double)(growth->samples - publisher->last.samples) * SECOND / (double)elapsed : 0;
}

// NULL if there is nothing to show yet.
static struct profile *finished_copy(const struct reader *reader, const struct growth *growth,
                                     struct diagnostics *diagnostics) {
    diagnostics_copy(diagnostics, reader->publisher->earlier);
    if (reader->diagnostics != reader->publisher->earlier)
        diagnostics_copy(diagnostics, reader->diagnostics);
    struct profile *copy = snapshot_of(reader->profile);
    struct reader of_copy = {copy, .name = reader->name, .diagnostics = diagnostics,
                             .progress = reader->progress};
    if (growth->complete)
        growth->complete(&of_copy, growth->context);
    if (of_copy.refused || (!copy->parts.count && !copy->tracks.count)) {
        profile_free(copy);
        diagnostics_free(diagnostics);
        return NULL;
    }
    if (growth->main_event < copy->events.list.count)
        profile_suggest_event(copy, growth->main_event);
    if (growth->extent.known)
        profile_set_clock(copy, growth->extent.origin, growth->extent.end);
    profile_finish(copy);
    return copy;
}

// Unlike the wall's, it doesn't run while a busy machine has this thread wait.
static int64_t thread_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static void schedule(struct publisher *publisher, int64_t now, int64_t cost) {
    publisher->interval = CLAMP(2 * publisher->interval, FIRST_INTERVAL, LAST_INTERVAL);
    if (publisher->in_stream)
        publisher->due = now + MAX(publisher->interval, STREAM_PACE * cost);
    else
        publisher->due = cost > COSTLY_COPY ? INT64_MAX : now + MAX(FILE_INTERVAL, FILE_PACE * cost);
}

bool reader_is_due(const struct reader *reader, struct growth growth) {
    return reader->publisher &&
           (is_count_due(reader->publisher, &growth) || is_due(reader, &growth, clock_nanoseconds()));
}

void reader_publish(struct reader *reader, struct growth growth) {
    struct publisher *publisher = reader->publisher;
    if (!publisher || reader->refused || reader->progress->cancelled)
        return;
    if (is_count_due(publisher, &growth))
        keep_within_bounds(reader, &growth);
    int64_t now = clock_nanoseconds();
    if (!is_due(reader, &growth, now))
        return;
    int64_t before = thread_nanoseconds();
    struct snapshot snapshot = {.done = reader->progress->done,
                                .total = reader->progress->total,
                                .rate = rate_of(publisher, &growth, now),
                                .lost = growth.lost};
    snapshot.profile = finished_copy(reader, &growth, &snapshot.diagnostics);
    if (!snapshot.profile)
        return;
    schedule(publisher, now, thread_nanoseconds() - before);
    publisher->last.was_quiet = is_quiet(reader, &growth);
    publisher->last.when = now;
    publisher->last.end = growth.extent.end;
    publisher->last.done = snapshot.done;
    publisher->last.samples = growth.samples;
    publisher->listener.take(publisher->listener.context, snapshot);
}
