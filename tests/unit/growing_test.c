// What a listener is shown of a stream while it is read.
#include "prowl/read/load.h"
#include "support/run.h"
#include "support/test.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

struct watch {
    int ends[2];
    struct load_request request;
    struct diagnostics diagnostics;
    struct profile *profile;
    pthread_t loader;
    _Atomic int64_t shown; // the samples in the newest snapshot
    struct snapshot newest;
};

// Of the event "samples"; with a name, only those that fell in that function.
static int64_t count_samples(const struct profile *profile, const char *name) {
    int64_t count = 0;
    uint32_t event = events_find(&profile->events, SPAN("samples"));
    VEC_EACH (const struct part, part, &profile->parts)
        VEC_EACH (const struct series, series, &part->series)
            for (size_t i = 0; series->event == event && i < series->samples.count; i++) {
                const struct sample *sample = &series->samples.items[i];
                string_id own =
                    profile->functions.items[stacks_function(&profile->stacks, sample->node)].name;
                count += !name || strcmp(profile_string(profile, own), name) == 0 ? sample->weight : 0;
            }
    return count;
}

static void take(void *context, struct snapshot snapshot) {
    struct watch *watch = context;
    profile_free(watch->newest.profile);
    diagnostics_free(&watch->newest.diagnostics);
    watch->newest = snapshot;
    watch->shown = count_samples(snapshot.profile, NULL);
}

static int open_pipe(void *context, struct diagnostics *unused) {
    (void)unused;
    return ((struct watch *)context)->ends[0];
}

static void *load(void *context) {
    struct watch *watch = context;
    watch->profile = load_profile(&watch->request, &watch->diagnostics, NULL);
    return NULL;
}

static FILE *start(struct watch *watch, bool listens) {
    *watch = (struct watch){
        .request = {.source = {"pipe", open_pipe, watch}, .listener = {listens ? take : NULL, watch}}};
    assert_int_equal(pipe(watch->ends), 0);
    assert_int_equal(pthread_create(&watch->loader, NULL, load, watch), 0);
    return fdopen(watch->ends[1], "w");
}

static void end(struct watch *watch, FILE *writer) {
    fclose(writer);
    pthread_join(watch->loader, NULL);
    assert_non_null(watch->profile);
}

static void forget(struct watch *watch) {
    profile_free(watch->profile);
    profile_free(watch->newest.profile);
    diagnostics_free(&watch->diagnostics);
    diagnostics_free(&watch->newest.diagnostics);
}

static void wait_until_shown(struct watch *watch, FILE *writer, int64_t least) {
    fflush(writer);
    for (int tries = 0; watch->shown < least && tries < 3000; tries++)
        usleep(10000);
    assert_true(watch->shown >= least);
}

TEST(all_that_came_before_a_pause_is_shown) {
    const char *const records[] = {"main;work 1\n",
                                   "app 7 1.5: 10 cycles:\n\t10 work (/app)\n\t20 main (/app)\n\n"};
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        struct watch watch;
        FILE *writer = start(&watch, true);
        for (int count = 1; count <= 3; count++) {
            fputs(records[i], writer);
            wait_until_shown(&watch, writer, count);
        }
        end(&watch, writer);
        assert_int_equal(count_samples(watch.newest.profile, "work"), 3);
        assert_int_equal(count_samples(watch.profile, "work"), 3);
        forget(&watch);
    }
}

static void assert_shown_whole_before_its_end(const char *packed) {
    output_of(RUN("sh", "-c", "gzip -dc $0 >\"$1\"", packed, scratch_path("plain")));
    struct span bytes = file_content(scratch_path("plain"));
    struct watch watch;
    FILE *writer = start(&watch, true);
    struct diagnostics said = {0};
    struct profile *whole = load_bytes(bytes, (struct read_tuning){0}, &said);
    diagnostics_free(&said);
    fwrite(bytes.data, 1, bytes.length, writer);
    wait_until_shown(&watch, writer, count_samples(whole, NULL));
    end(&watch, writer);
    assert_int_equal(count_samples(watch.profile, NULL), count_samples(whole, NULL));
    assert_int_equal(watch.profile->duration, whole->duration);
    profile_free(whole);
    forget(&watch);
}

TEST(a_recording_is_shown_before_its_end_and_ends_as_it_does_unwatched) {
    assert_shown_whole_before_its_end("tests/data/stacks/perf-threads.txt.gz");
    assert_shown_whole_before_its_end("tests/data/perfdata/pipe.perf.data.gz");
}

// Every fourth sample falls in `hot`. With `kinds` of each of two callers, stacks repeat or don't.
static void write_samples(FILE *writer, int count, int kinds) {
    for (int i = 0; i < count; i++)
        fprintf(writer, "app 7 %d.%03d: 10 cycles:\n\t10 %s (/a)\n\t%x f (/a)\n\t%x g (/a)\n\n", 1 + i / 1000,
                i % 1000, i % 4 ? "cold" : "hot", 1 + i % kinds, 1 + i / kinds % kinds);
}

static bool has_said(const struct watch *watch, const char *part) {
    VEC_EACH (const struct diagnostic, diagnostic, &watch->diagnostics.list)
        if (strstr(diagnostic->message, part))
            return true;
    return false;
}

TEST(a_long_stream_stays_within_bounds_with_its_self_costs_exact) {
    enum { COUNT = LIMIT_STREAM_SAMPLES * 3 / 4 }; // each is held for two events
    for (int kinds = 10; kinds <= 1000; kinds *= 100) {
        struct watch watch;
        FILE *writer = start(&watch, true);
        write_samples(writer, COUNT, kinds);
        end(&watch, writer);
        assert_true(summing_count(watch.profile) < LIMIT_STREAM_SAMPLES);
        assert_true(watch.profile->stacks.nodes.count < LIMIT_STREAM_NODES);
        assert_int_equal(count_samples(watch.profile, "hot"), COUNT / 4);
        assert_int_equal(count_samples(watch.profile, NULL), COUNT);
        assert_true(watch.profile->recordings.items[0].summed_until > 0);
        assert_int_equal(has_said(&watch, "inclusive costs are estimates"), kinds == 1000);
        forget(&watch);
    }
}

TEST(a_report_on_a_long_stream_loses_no_stack) {
    enum { COUNT = LIMIT_STREAM_SAMPLES * 3 / 4 };
    struct watch watch;
    FILE *writer = start(&watch, false);
    write_samples(writer, COUNT, 1000);
    end(&watch, writer);
    assert_int_equal(summing_count(watch.profile), 2 * COUNT);
    assert_false(diagnostics_have(&watch.diagnostics, SEVERITY_WARNING));
    forget(&watch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_that_came_before_a_pause_is_shown),
        cmocka_unit_test(a_recording_is_shown_before_its_end_and_ends_as_it_does_unwatched),
        cmocka_unit_test(a_long_stream_stays_within_bounds_with_its_self_costs_exact),
        cmocka_unit_test(a_report_on_a_long_stream_loses_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
