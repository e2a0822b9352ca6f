// Records with perf, and compares with what perf reads. These are skipped where perf can't record.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#include <inttypes.h>
#include <unistd.h>

#define RECORD "perf", "record", "--quiet", "--no-buildid-cache", "-e", "cpu-clock:u", "-F", "2000"

// Work for the recorded prowl.
static const char *many_stacks(void) {
    struct text text = {0};
    for (int i = 0; i < 100000; i++)
        text_addf(&text, "main;a%d;b%d;c%d 1\n", i % 101, i % 103, i % 107);
    const char *path = scratch_file("work.folded", text.data);
    text_free(&text);
    return path;
}

static const char *recording(void) {
    require_program("perf");
    const char *path = scratch_path("perf.data");
    if (access(path, F_OK) != 0 &&
        RUN(RECORD, "-g", "-o", path, prowl_path(), "--report", many_stacks()).status) {
        unlink(path);
        skip();
    }
    return path;
}

static int64_t sample_count(struct outcome outcome) {
    const char *events = columns_of(output_of(outcome), "name total");
    struct span rest = span_of(strstr(events, "samples|") + strlen("samples|"));
    int64_t count = 0;
    assert_true(span_take_integer(&rest, &count));
    return count;
}

#define COUNTING "--report=events", "--format=tsv"

// The sum of the last cells of the rows that start with `prefix`.
static int64_t sum_of(const char *rows, const char *prefix) {
    int64_t sum = 0, cell;
    for (struct span rest = span_of(rows); rest.length;) {
        struct span row = span_take_line(&rest);
        if (span_skip(&row, prefix) && span_to_integer(row, &cell))
            sum += cell;
    }
    return sum;
}

// perf's rows as "SYMBOL|PERIOD", with "?" for addresses that have no symbol.
static const char *perf_report(const char *path) {
    struct span rest =
        span_of(output_of(RUN("perf", "report", "-i", path, "--stdio", "--quiet", "--no-children",
                              "--no-inline", "--call-graph=none", "--fields=period,symbol")));
    const char *rows = "";
    while (rest.length) {
        struct span line = span_take_line(&rest), period = span_take_word(&line);
        span_take_word(&line); // "[.]"
        line = span_trim(line);
        if (line.length)
            rows = formatted("%s%s|%.*s\n", rows,
                             span_starts_with(line, "0x") || is_digit(line.data[0])
                                 ? "?"
                                 : formatted("%.*s", (int)line.length, line.data),
                             SPAN_QUOTE(period));
    }
    return rows;
}

TEST(self_costs_are_those_of_perf_report) {
    const char *theirs = perf_report(recording()), *ours = REPORT("name self", recording());
    int64_t total = sum_of(theirs, "?|"), named = 0;
    for (struct span rest = span_of(theirs); rest.length;) {
        struct span row = span_take_line(&rest), name = span_take_until(&row, '|');
        const char *prefix = formatted("%.*s|", (int)name.length, name.data);
        int64_t period = 0;
        if (span_is(name, "?") || !span_to_integer(row, &period))
            continue;
        assert_int_equal(sum_of(ours, prefix), sum_of(theirs, prefix));
        total += period;
        named++;
    }
    assert_true(named > 0);
    assert_int_equal(sum_of(REPORT("name total", "--report=events", recording()), "cpu-clock|"), total);
}

// Its frame pointer leads to a return address of -1, which makes perf drop the whole chain.
TEST(samples_whose_stack_perf_drops_keep_their_self_cost) {
#ifndef __x86_64__
    skip();
#endif
    recording();
    const char *source = scratch_file(
        "broken.c", "long frame[2] = {0, -1};\n"
                    "void spin(void) { __asm__(\"push %rbp; lea frame(%rip), %rbp; mov $400000000, %ecx;\"\n"
                    "                          \"1: dec %ecx; jnz 1b; pop %rbp\"); }\n"
                    "int main(void) { spin(); }\n");
    const char *program = scratch_path("broken"), *path = scratch_path("broken.data");
    output_of(RUN("cc", "-o", program, source));
    output_of(RUN(RECORD, "-g", "-o", path, program));
    int64_t expected = sum_of(perf_report(path), "spin|");
    assert_true(expected > 0);
    assert_int_equal(sum_of(REPORT("name self", path), "spin|"), expected);
}

TEST(a_recording_that_is_a_directory_is_read) {
    recording();
    const char *path = scratch_path("directory.data");
    if (RUN(RECORD, "--threads", "-o", path, prowl_path(), "--report", many_stacks()).status)
        skip();
    int64_t printed = 0;
    for (const char *at = output_of(RUN("perf", "script", "-i", path)); *at; at++)
        printed += *at == '\n';
    assert_int_equal(sample_count(PROWL(COUNTING, path)), printed);
}

// All the cost of `spin` is on line 2.
static void assert_line_is_found(const char *position, const char *stacks) {
    const char *source =
        scratch_file("spin.c", "volatile long sink;\n"
                               "void spin(void) { for (long i = 0; i < 50000000; i++) sink += i; }\n"
                               "int main(void) { spin(); }\n");
    const char *program = scratch_path("spin"), *data = scratch_path("spin.data");
    if (RUN("cc", "-g", "-fPIC", position, "-o", program, source).status)
        skip();
    output_of(RUN(RECORD, stacks, "-o", data, program));
    const char *lines = REPORT("line self", "--report=source", "-f", "spin", data);
    assert_string_equal(lines, formatted("2|%" PRId64 "\n", sum_of(REPORT("name self", data), "spin|")));
}

TEST(lines_are_found_with_or_without_stacks_and_position_independence) {
    recording();
    require_program("cc");
    assert_line_is_found("-pie", "-g");
    assert_line_is_found("-pie", "--period");
    assert_line_is_found("-no-pie", "-g");
    assert_line_is_found("-no-pie", "--period");
    assert_line_is_found("-pie", "--per-thread"); // which keeps no times
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(self_costs_are_those_of_perf_report),
        cmocka_unit_test(samples_whose_stack_perf_drops_keep_their_self_cost),
        cmocka_unit_test(a_recording_that_is_a_directory_is_read),
        cmocka_unit_test(lines_are_found_with_or_without_stacks_and_position_independence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
