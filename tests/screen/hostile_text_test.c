// Whatever a profile, its sources or its own name hold stays visible text, in every report and on the screen.
#include "prowl/report/report.h"
#include "support/qtd.h"
#include "support/screen.h"
#include "support/test.h"
#include "support/views.h"

#include <sys/stat.h>

// A formula, a title change, a C1 control and a byte that is not UTF-8.
#define WORD "=\033]0;x\a\xc2\x9b\xff"
#define TEXT WORD "\ty"
#define JSON_TEXT "\"@\\u001b]0;x\\u0007\xc2\x9b\xff\\t\\r\\ny\""
#define XML_TEXT "+\xc2\x9b&#9;&#13;&#10;y"
#define SWITCH(time, from, to)                                                                               \
    WORD "-" from " [000] " time ": sched_switch: prev_comm=" WORD " prev_pid=" from                         \
         " prev_prio=1 prev_state=R ==> next_comm=" WORD " next_pid=" to " next_prio=1\n"

// NULL past the last.
static const char *hostile_profile(size_t index) {
    const char *const contents[] = {
        formatted("cmd: " TEXT "\ndesc: Trigger: " TEXT "\npositions: instr line\nevent: " WORD " : " TEXT
                  "\nevents: " WORD "\nob=" TEXT "\nfl=%s\nfn=" TEXT "\n1 1 5\ncfn=-" TEXT
                  "\ncalls=1 1 1\n2 2 3\nfn=-" TEXT "\n3 1 3\n" TEXT "\n",
                  scratch_file(TEXT ".c", TEXT "\n" TEXT "\n")),
        WORD " 1 1.0: 5 " WORD ":\n\t12 " TEXT "+0x1 (" TEXT ")\n\t13 -" TEXT "+0x1 (" TEXT ")\n\n",
        "[{\"ph\":\"M\",\"name\":\"thread_name\",\"args\":{\"name\":" JSON_TEXT "}},"
        "{\"ph\":\"X\",\"ts\":0,\"dur\":4,\"name\":" JSON_TEXT ",\"args\":{" JSON_TEXT ":" JSON_TEXT "}},"
        "{\"ph\":\"i\",\"ts\":1,\"name\":" JSON_TEXT "},"
        "{\"ph\":\"C\",\"ts\":1,\"name\":" JSON_TEXT ",\"args\":{" JSON_TEXT ":1}}]",
        QTD(TYPE(0, "Javascript", FIELD("filename", XML_TEXT) FIELD("line", "1") FIELD("details", XML_TEXT)),
            TYPE(1, "DebugMessage", FIELD("level", "1")), RANGE(0, 1, 5),
            INSTANT(1, 2, "text='" XML_TEXT "'")),
        SWITCH("1.1", "1", "2") SWITCH("1.2", "2", "1") SWITCH("1.3", "1", "2"),
    };
    return index < COUNT_OF(contents) ? scratch_file(TEXT "\nprofile", contents[index]) : NULL;
}

static void assert_visible(const char *text, bool has_tabs) {
    const char *const raw[] = {"\033", "\a", "\r", "\xc2\x9b", "\xff", "\ny"};
    for (size_t i = 0; i < COUNT_OF(raw); i++)
        assert_lacks(text, raw[i]);
    assert_lacks(text, has_tabs ? "\ty" : "\t");
}

static void assert_no_formula(const char *tsv) {
    for (const char *start = "=+-@"; *start; start++) {
        assert_lacks(tsv, formatted("\t%c", *start));
        assert_lacks(tsv, formatted("\n%c", *start));
    }
}

TEST(no_report_passes_on_a_control_code_or_a_formula) {
    struct text all_json = {0};
    const char *path;
    for (size_t i = 0; (path = hostile_profile(i)); i++) {
        for (size_t view = 0; report_option(view); view++) {
            const char *option = report_option(view);
            struct outcome text = PROWL(option, path);
            assert_visible(output_of(text), false);
            assert_visible(text.err, false);
            if (report_is_export(strchr(option, '=') + 1))
                continue;
            const char *tsv = output_of(PROWL(option, "--format=tsv", path));
            assert_visible(tsv, true);
            assert_no_formula(tsv);
            const char *json = output_of(PROWL(option, "--format=json", path));
            assert_visible(json, false);
            text_add(&all_json, json);
        }
    }
    const char *lines = scratch_file("reports.json", text_string(&all_json));
    text_free(&all_json);
    require_program("python3");
    output_of(RUN("python3", "-m", "json.tool", "--json-lines", lines));
}

TEST(no_tab_or_overlay_passes_on_a_control_code) {
    const char *const steps[] = {"2", "3", "4", "5", "6", "1", "K", "<Esc>!"};
    const char *path;
    for (size_t i = 0; (path = hostile_profile(i)); i++) {
        struct screen *screen = SCREEN(200, 40, path);
        assert_contains(screen_text(screen), "\\x1b]0;x\\x07");
        for (size_t step = 0; step < COUNT_OF(steps); step++)
            assert_visible(screen_keys(screen, steps[step]), false);
        screen_close(screen);
    }
}

TEST(a_source_or_binary_that_is_no_regular_file_is_never_read) {
    assert_int_equal(mkfifo(scratch_path("fifo"), 0600), 0);
    const char *const paths[] = {scratch_path("fifo"), "/dev/zero", "/dev/stdin", "--version", "@fifo"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *profile = scratch_file(
            "special", formatted("positions: instr line\nevents: A\nob=%s\nfl=%s\nfn=f\n0x10 1 5\n", paths[i],
                                 paths[i]));
        assert_string_equal(REPORT("line self text", "--report=source", profile), "1|5|\n");
        assert_string_equal(REPORT("address self text", "--report=asm", profile), "0x10|5|\n");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_report_passes_on_a_control_code_or_a_formula),
        cmocka_unit_test(no_tab_or_overlay_passes_on_a_control_code),
        cmocka_unit_test(a_source_or_binary_that_is_no_regular_file_is_never_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
