// Real recordings, read with no other program at hand. The figures are perf's.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#define SYMFS "--symfs=tests/data/perfdata/symfs"
#define ALONE(...) RUN("env", "PATH=/nowhere", prowl_path(), SYMFS, "--format=tsv", __VA_ARGS__)
#define ROWS(keys, ...) formatted("\n%s", columns_of(output_of(ALONE(__VA_ARGS__)), keys))
#define SAMPLES(keys, ...) ROWS(keys, "-e", "samples", __VA_ARGS__)

static const char *packed(const char *name) {
    return formatted("tests/data/perfdata/%s.perf.data.gz", name);
}

static struct span unpacked(const char *name) {
    const char *path = scratch_path(name);
    output_of(RUN("sh", "-c", "gzip -dc \"$0\" >\"$1\"", packed(name), path));
    return file_content(path);
}

static int64_t sample_count(struct outcome outcome) {
    struct span rest = span_of(strstr(columns_of(output_of(outcome), "name total"), "samples|"));
    int64_t count = 0;
    assert_true(span_skip(&rest, "samples|") && span_take_integer(&rest, &count));
    return count;
}

TEST(frame_pointers_give_perfs_costs_from_a_file_or_a_pipe) {
    const char *rows = ROWS("name self inclusive", packed("fp"));
    assert_contains(rows, "\nbread|12036108|49147441\n");
    assert_contains(rows, "\nfold|23069207|24072216\n");
    assert_contains(rows, "\nmain|0|201604809\n");
    const char *plain = scratch_bytes("-x; $(y)", unpacked("fp"));
    assert_string_equal(ROWS("name self inclusive", plain), rows);
    struct outcome piped =
        run_command((struct command){ARGUMENTS(prowl_path(), SYMFS, "--format=tsv"), .input = plain});
    assert_string_equal(columns_of(output_of(piped), "name self inclusive"), rows + 1);
}

TEST(a_stream_is_read) {
    assert_contains(ROWS("name self inclusive", packed("pipe")), "\nbread|21063189|76228684\n");
}

TEST(compressed_records_are_read_and_threads_have_their_last_names) {
    assert_string_equal(SAMPLES("name tid self", "--report=parts", packed("zstd")),
                        "\ncrew|26029|155\nport oar|26030|441\nstarboard oar|26031|252\ngalley|26032|175\n");
}

TEST(an_exec_gives_the_same_addresses_other_names) {
    const char *rows = SAMPLES("name self", "--thread=26025", packed("fork-exec"));
    assert_contains(rows, "\nbefore_exec|25\n");
    assert_contains(rows, "\nstamp|22\n");
    assert_contains(SAMPLES("key value self", "--report=labels", packed("fork-exec")), "\ncomm|clerk|31\n");
}

TEST(each_event_has_its_own_periods) {
    const char *events = ROWS("name unit total", "--report=events", packed("two-events"));
    assert_contains(events, "\ncpu-clock|ns|110330990\n");
    assert_contains(events, "\npage-faults||7640\n");
    assert_contains(ROWS("name inclusive", "-e", "page-faults", packed("two-events")), "\nwide|6000\n");
}

TEST(a_tracepoint_weighs_its_period) {
    const char *parts = ROWS("tid self", "--report=parts", packed("tracepoint"));
    assert_contains(parts, "\n31442|42954048\n");
    assert_contains(parts, "\n31443|4947204\n");
}

TEST(stacks_are_unwound_and_inlined_code_is_shown_on_request) {
    const char *rows = SAMPLES("name self inclusive", packed("inline"));
    assert_contains(rows, "\nsky::System::step|62|76\n");
    assert_contains(rows, "\nmain|0|138\n");
    assert_lacks(rows, "sky::Body::pull");
    rows = SAMPLES("name self inclusive", "--inline", packed("inline"));
    assert_contains(rows, "\nsky::System::step|8|76\n");
    assert_contains(rows, "\nsky::Body::pull|22|38\n");
}

TEST(stacks_that_lack_their_binaries_get_advice) {
    assert_contains(PROWL("--report", packed("inline")).err, "of the stacks stop short");
}

TEST(a_rebuilt_program_gives_no_names_but_its_library_does) {
    struct outcome outcome = ALONE("-e", "samples", packed("stale"));
    const char *rows = columns_of(output_of(outcome), "name self");
    assert_contains(rows, "gauge_settle|20\n");
    assert_contains(rows, "[meter]|40\n");
    assert_contains(outcome.err, "rebuilt");
}

TEST(switches_give_each_threads_sleep) {
    assert_contains(ROWS("tid sleeping", "--report=threads", packed("switch")), "\n26093|219751116\n");
}

enum { DATA_OFFSET_AT = 40, DATA_SIZE_AT = 48, FEATURES_AT = 72, DIRECTORY_BYTE = FEATURES_AT + 3 };

static size_t word_at(struct span file, size_t at) {
    size_t word = 0;
    for (size_t i = sizeof(uint32_t); i-- > 0;)
        word = word << 8 | (unsigned char)file.data[at + i];
    return word;
}

static size_t data_end(struct span file) {
    return word_at(file, DATA_OFFSET_AT) + word_at(file, DATA_SIZE_AT);
}

static struct outcome count_first(struct span file, size_t length) {
    return ALONE("--report=events", scratch_bytes("cut.data", (struct span){file.data, length}));
}

TEST(a_cut_recording_keeps_its_whole_samples) {
    struct span file = unpacked("fp");
    struct outcome outcome = count_first(file, data_end(file) + 3);
    assert_int_equal(sample_count(outcome), 202);
    assert_contains(outcome.err, "is cut");
    outcome = count_first(file, data_end(file) / 2);
    assert_in_range(sample_count(outcome), 1, 201);
    assert_contains(outcome.err, "is cut");
    outcome = count_first(file, 60);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "it is cut");
    file = unpacked("pipe");
    outcome = count_first(file, file.length * 3 / 4 + 1);
    assert_in_range(sample_count(outcome), 1, 240);
    assert_contains(outcome.err, "is cut");
}

static const char *killed(const char *name) {
    struct span file = unpacked(name);
    struct text bytes = {0};
    text_add_span(&bytes, (struct span){file.data, data_end(file)});
    memset(bytes.data + DATA_SIZE_AT, 0, sizeof(uint64_t));
    const char *path = scratch_bytes("killed.data", text_span(&bytes));
    text_free(&bytes);
    return path;
}

TEST(a_recording_that_was_killed_keeps_its_samples) {
    struct outcome outcome = ALONE("--report=events", killed("zstd"));
    assert_int_equal(sample_count(outcome), 1023);
    assert_contains(outcome.err, "didn't finish");
    assert_contains(SAMPLES("name inclusive", killed("inline")), "\nmain|138\n");
    outcome = ALONE("--report=events", killed("tracepoint"));
    assert_contains(output_of(outcome), "47901252");
    assert_contains(outcome.err, "layouts of its tracepoints are missing");
}

// Deals the records with a time to two files in turn, and leaves the first, its features gone, in "data".
static const char *as_directory(struct span file) {
    enum { SIZE_AT = 6, FIRST_RECORDERS_TYPE = 64 };
    struct text files[3] = {0};
    size_t at = word_at(file, DATA_OFFSET_AT);
    text_add_span(&files[0], (struct span){file.data, at});
    memset(files[0].data + DATA_SIZE_AT, 0, sizeof(uint64_t));
    files[0].data[DIRECTORY_BYTE] |= 1;
    for (size_t turn = 0, size; at < data_end(file); at += size, turn++) {
        size = word_at(file, at + SIZE_AT) & UINT16_MAX;
        if (word_at(file, at) < FIRST_RECORDERS_TYPE)
            text_add_span(&files[1 + turn % 2], (struct span){file.data + at, size});
    }
    const char *const names[] = {"threads/data", "threads/data.0", "threads/data.1"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scratch_bytes(names[i], text_span(&files[i]));
        text_free(&files[i]);
    }
    scratch_file("threads/data.2", "");
    return scratch_path("threads");
}

TEST(the_files_of_a_directory_are_merged_by_time) {
    const char *directory = as_directory(unpacked("fork-exec"));
    const char *rows = SAMPLES("name self", directory);
    assert_contains(rows, "\nbefore_exec|25\n");
    assert_contains(rows, "\nstamp|22\n");
    assert_int_equal(sample_count(ALONE("--report=events", directory)), 99);
    struct outcome outcome = ALONE(scratch_bytes("alone", file_content(scratch_path("threads/data"))));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "open that directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frame_pointers_give_perfs_costs_from_a_file_or_a_pipe),
        cmocka_unit_test(a_stream_is_read),
        cmocka_unit_test(compressed_records_are_read_and_threads_have_their_last_names),
        cmocka_unit_test(an_exec_gives_the_same_addresses_other_names),
        cmocka_unit_test(each_event_has_its_own_periods),
        cmocka_unit_test(a_tracepoint_weighs_its_period),
        cmocka_unit_test(stacks_are_unwound_and_inlined_code_is_shown_on_request),
        cmocka_unit_test(stacks_that_lack_their_binaries_get_advice),
        cmocka_unit_test(a_rebuilt_program_gives_no_names_but_its_library_does),
        cmocka_unit_test(switches_give_each_threads_sleep),
        cmocka_unit_test(a_cut_recording_keeps_its_whole_samples),
        cmocka_unit_test(a_recording_that_was_killed_keeps_its_samples),
        cmocka_unit_test(the_files_of_a_directory_are_merged_by_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
