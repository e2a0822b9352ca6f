// prowl(1) against the tables that the program runs on.
#include "prowl/cli/options.h"
#include "prowl/report/writers.h"
#include "prowl/tui/commands/commands.h"
#include "prowl/tui/commands/settings.h"
#include "prowl/tui/input/actions.h"
#include "prowl/view/views.h"
#include "support/run.h"
#include "support/test.h"

// The page's lines that start with `macro`, without roff's quoting, each between blanks.
static const char *lines_of(const char *macro) {
    struct text lines = {0};
    for (struct span page = file_content("man/prowl.1"); page.length;) {
        struct span line = span_take_line(&page);
        if (!span_skip(&line, macro))
            continue;
        for (; line.length; line = span_from(line, 1)) {
            span_skip(&line, "\"");
            span_skip(&line, "\\&");
            if (!line.length)
                break;
            text_add_char(&lines, line.data[0]);
        }
        text_add(&lines, " \n");
    }
    const char *kept = formatted("%s", text_string(&lines));
    text_free(&lines);
    return kept;
}

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(the_manual_has_every_option_and_no_other) {
    const char *items = lines_of(".It");
    size_t count = 0;
    for (size_t i = 0; option_at(i); i++) {
        const struct option_row *row = option_at(i);
        count += row->name != NULL;
        if (row->letter)
            assert_contains(items, formatted(" Fl %c , Fl -%s ", row->letter, row->name));
        else if (row->name)
            assert_contains(items, formatted(" Fl -%s ", row->name));
    }
    assert_int_equal(occurrences(items, " Fl -"), count);
}

// "gg <C-w>j" is written "gg , C-w j".
static const char *keys_as_written(struct span keys) {
    const char *written = "";
    while (keys.length) {
        struct span sequence = span_take_word(&keys);
        while (sequence.length > 1 && span_skip(&sequence, "<")) {
            struct span name = span_take_until(&sequence, '>');
            name = span_is(name, "lt") ? SPAN("<") : name;
            written = formatted("%s%.*s%s", written, (int)name.length, name.data, sequence.length ? " " : "");
        }
        written =
            formatted("%s%.*s%s", written, (int)sequence.length, sequence.data, keys.length ? " , " : "");
    }
    return written;
}

TEST(the_manual_has_every_action_with_its_keys_and_no_other) {
    const char *items = lines_of(".It");
    for (enum action action = 0; action < ACTION_COUNT; action++) {
        const struct action_info *info = action_info(action);
        assert_contains(items,
                        formatted(" Ic %s Pq Cm %s \n", keys_as_written(span_of(info->keys)), info->name));
    }
    assert_int_equal(occurrences(items, " Pq Cm "), ACTION_COUNT);
}

TEST(the_manual_has_every_command_setting_and_view) {
    const char *items = lines_of(".It");
    for (size_t i = 0; command_at(i); i++)
        assert_contains(items, formatted(" Cm %s ", command_at(i)->name));
    for (size_t i = 0; setting_at(i); i++)
        assert_contains(items, formatted(" Cm %s ", setting_at(i)->name));
    for (size_t i = 0; view_at(i); i++)
        assert_contains(items, formatted(" %s ", view_at(i)->name));
    for (size_t i = 0; export_at(i); i++)
        assert_contains(items, formatted(" %s ", export_at(i)->name));
}

TEST(help_lists_every_option_within_80_columns) {
    const char *help = output_of(PROWL("--help"));
    for (size_t i = 0; option_at(i); i++)
        assert_contains(help, option_at(i)->help);
    for (struct span rest = span_of(help); rest.length;)
        assert_in_range(span_take_line(&rest).length, 0, 80);
    assert_string_equal(output_of(PROWL("--version")), "prowl " PROWL_VERSION "\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_has_every_option_and_no_other),
        cmocka_unit_test(the_manual_has_every_action_with_its_keys_and_no_other),
        cmocka_unit_test(the_manual_has_every_command_setting_and_view),
        cmocka_unit_test(help_lists_every_option_within_80_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
