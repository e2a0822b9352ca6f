#include "prowl/read/publish.h"

#include "prowl/base/clock.h"
#include "prowl/model/snapshot.h"
#include "prowl/model/summing.h"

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

// An interval is at least this many times what a copy takes.
enum { FILE_PACE = 10, STREAM_PACE = 50 };
enum { SAMPLES_BETWEEN_COUNTS = 16384 };

void publisher_begin_file(struct publisher *publisher, bool is_stream, bool sums) {
    publisher->in_stream = is_stream;
    publisher->sums = sums;
    publisher->last.samples = publisher->samples_at_count = publisher->held_after_summing = 0;
}

static bool is_count_due(const struct publisher *publisher, const struct growth *growth) {
    return publisher->sums && growth->samples - publisher->samples_at_count >= SAMPLES_BETWEEN_COUNTS;
}

static void keep_within_bounds(struct reader *reader, const struct growth *growth) {
    struct publisher *publisher = reader->publisher;
    publisher->samples_at_count = growth->samples;
    if (summing_count(reader->profile) < MAX(LIMIT_STREAM_SAMPLES, publisher->held_after_summing * 3 / 2))
        return;
    int64_t until = summing_reduce(reader->profile, LIMIT_STREAM_SAMPLES / 4);
    publisher->held_after_summing = summing_count(reader->profile);
    struct recording *recording = profile_recording(reader->profile);
    if (!growth->extent.known)
        return;
    if (!recording->summed_until)
        reader_note(reader,
                    "old samples are summed, as a stream keeps about %d; costs are exact, but those of a "
                    "time window among them are estimates",
                    LIMIT_STREAM_SAMPLES);
    recording->summed_until = MAX(MIN(until, growth->extent.end) - growth->extent.origin, 1);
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
