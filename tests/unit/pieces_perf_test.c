// Reading `perf script` text gives the same tables and warnings however it is cut and on any number of
// threads.
#include "prowl/read/load.h"
#include "support/run.h"
#include "support/test.h"

#include <inttypes.h>

static void describe_stacks(const struct profile *profile, struct text *out) {
    VEC_EACH (const struct function, function, &profile->functions)
        text_addf(out, "function %s %s\n", profile_string(profile, function->name),
                  profile_string(profile, function->object));
    VEC_EACH (const struct frame, frame, &profile->stacks.frames)
        text_addf(out, "frame %u %s:%u %" PRIx64 "\n", frame->function, profile_string(profile, frame->file),
                  frame->line, frame->address);
    VEC_EACH (const struct stack_node, node, &profile->stacks.nodes)
        text_addf(out, "node %u %u\n", node->parent, node->frame);
}

static void describe_samples(const struct profile *profile, struct text *out) {
    VEC_EACH (const struct part, part, &profile->parts) {
        text_addf(out, "part %s %" PRId64 "\n", profile_string(profile, part->name), part->tid);
        VEC_EACH (const struct series, series, &part->series)
            VEC_EACH (const struct sample, sample, &series->samples)
                text_addf(out, "%u %" PRId64 " %" PRId64 " %u\n", series->event, sample->time, sample->weight,
                          sample->node);
    }
}

static char *describe(struct span bytes, struct read_tuning tuning) {
    struct diagnostics diagnostics = {0};
    struct profile *profile = load_bytes(bytes, tuning, &diagnostics);
    assert_non_null(profile);
    struct text out = {0};
    describe_stacks(profile, &out);
    describe_samples(profile, &out);
    VEC_EACH (const struct diagnostic, diagnostic, &diagnostics.list)
        diagnostic_describe(diagnostic, &out);
    diagnostics_free(&diagnostics);
    profile_free(profile);
    return text_release(&out);
}

static void assert_same_in_any_pieces(struct span bytes) {
    static const struct read_tuning tunings[] = {{1, 1}, {2, 100}, {3, 997}, {8, 4096}, {0, 0}};
    char *whole = describe(bytes, (struct read_tuning){1, 1 << 24});
    for (size_t i = 0; i < COUNT_OF(tunings); i++) {
        char *pieced = describe(bytes, tunings[i]);
        assert_string_equal(pieced, whole);
        free(pieced);
    }
    free(whole);
}

TEST(threads_and_kernel_frames_read_the_same) {
    assert_same_in_any_pieces(file_content("tests/data/stacks/perf-threads.txt.gz"));
}

TEST(source_lines_and_inlined_frames_read_the_same) {
    assert_same_in_any_pieces(file_content("tests/data/stacks/perf-dwarf-srcline.txt.gz"));
}

TEST(a_damaged_and_cut_file_gets_the_same_warnings) {
    struct text text = {0};
    text_add(&text, output_of(RUN("gzip", "-dc", "tests/data/stacks/perf-fp.txt.gz")));
    for (size_t at = 1000; at < text.length; at += 1009)
        text.data[at] = "\n\t#x"[at % 4];
    text_truncate(&text, text.length - 30);
    char *described = describe(text_span(&text), (struct read_tuning){0});
    assert_contains(described, "a sample is cut or damaged");
    free(described);
    assert_same_in_any_pieces(text_span(&text));
    text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_kernel_frames_read_the_same),
        cmocka_unit_test(source_lines_and_inlined_frames_read_the_same),
        cmocka_unit_test(a_damaged_and_cut_file_gets_the_same_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
