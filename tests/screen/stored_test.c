// What a released prowl wrote or accepted still means the same.
#include "support/run.h"
#include "support/screen.h"
#include "support/test.h"

#define STORED "tests/data/stored/"

TEST(a_callgrind_export_keeps_its_events_calls_and_lines) {
    const char *file = STORED "site-0.1.0.callgrind";
    assert_string_equal(PROWL(file).err, "");
    assert_string_equal(
        REPORT("name self inclusive calls second_self", "-E", "Dr", file),
        "render|450|600|1|15\nallocate|250|250|4|10\nparse|200|300|1|70\nmain|100|1000|0|5\n");
    assert_string_equal(REPORT("line self inclusive", "--report=source", "-f", "render", file),
                        "11|50|50\n13|400|550\n");
}

TEST(a_folded_export_keeps_its_stacks) {
    const char *file = STORED "site-0.1.0.folded";
    assert_string_equal(PROWL(file).err, "");
    assert_string_equal(REPORT("name self inclusive", file),
                        "render|450|600\nallocate|250|250\nparse|200|300\nmain|100|1000\n");
}

TEST(a_config_file_still_runs) {
    const char *config = STORED "config-0.1.0";
    struct screen *screen = SCREEN(120, 24, "--config", config, "tests/data/screen/site.callgrind");
    assert_contains(screen_line(screen, 0), "Twice 2,000");
    assert_contains(screen_keys(screen, "<C-t>i"), "Ir 1,000");
    assert_contains(screen_keys(screen, "!"), "all of the input was read");
    screen_close(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_callgrind_export_keeps_its_events_calls_and_lines),
        cmocka_unit_test(a_folded_export_keeps_its_stacks),
        cmocka_unit_test(a_config_file_still_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
