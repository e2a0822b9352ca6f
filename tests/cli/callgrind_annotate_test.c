// Records a program with Valgrind, and compares prowl's figures with callgrind_annotate's.
#include "support/run.h"
#include "support/test.h"

// The figure on callgrind_annotate's line for something, without its commas.
static const char *annotated(const char *report, const char *label) {
    const char *line = strstr(report, label);
    assert_non_null(line);
    while (line > report && line[-1] != '\n')
        line--;
    long long figure = 0;
    for (line += strspn(line, " "); is_digit(*line) || *line == ','; line++)
        figure = *line == ',' ? figure : figure * 10 + (*line - '0');
    return formatted("%lld", figure);
}

TEST(a_fresh_recording_has_the_costs_that_callgrind_annotate_finds) {
    require_program("cc");
    require_program("valgrind");
    require_program("callgrind_annotate");
    const char *program = scratch_path("sums"), *recording = scratch_path("callgrind.out");
    const char *source = scratch_file(
        "sums.c", "static long square(long n) { return n * n; }\n"
                  "static long squares(long n) { long sum = 0; while (n) sum += square(n--); return sum; }\n"
                  "int main(void) { return squares(1000) + square(3) == 0; }\n");
    output_of(RUN("cc", "-gdwarf-4", "-O0", "-o", program, source));
    output_of(RUN("valgrind", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes",
                  formatted("--callgrind-out-file=%s", recording), program));
    const char *self = output_of(RUN("callgrind_annotate", "--auto=no", "--threshold=100", recording));
    const char *inclusive =
        output_of(RUN("callgrind_annotate", "--auto=no", "--threshold=100", "--inclusive=yes", recording));

    assert_string_equal(REPORT("total", "--report=events", recording),
                        formatted("%s\n", annotated(self, "PROGRAM TOTALS")));
    const char *rows = formatted("\n%s", REPORT("name self inclusive calls", recording));
    const char *names[] = {"main", "squares", "square"}, *calls[] = {"1", "1", "1001"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *label = formatted("sums.c:%s [", names[i]);
        assert_contains(rows, formatted("\n%s|%s|%s|%s\n", names[i], annotated(self, label),
                                        annotated(inclusive, label), calls[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fresh_recording_has_the_costs_that_callgrind_annotate_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
