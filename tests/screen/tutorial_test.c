// Replays prowl-tutorial(7) from the page itself.
#include "support/run.h"
#include "support/screen.h"
#include "support/test.h"

#include <unistd.h>

static struct screen *open_command(struct span words) {
    const char *arguments[16] = {0};
    for (size_t i = 0; words.length && i + 1 < COUNT_OF(arguments); i++) {
        struct span word = span_take_word(&words);
        arguments[i] = formatted("%.*s", (int)word.length, word.data);
    }
    struct screen *screen = screen_open(72, 20, arguments);
    screen->explorer->canvas.coloured = false;
    return screen;
}

static void press(struct screen *screen, struct span words) {
    while (words.length) {
        struct span word = span_take_word(&words);
        bool is_named = span_is(word, "Enter") || span_is(word, "Tab");
        screen_keys(screen, span_is(word, "Backspace")
                                ? "<BS>"
                                : formatted(is_named ? "<%.*s>" : "%.*s", (int)word.length, word.data));
    }
}

TEST(each_screen_is_what_its_keys_give) {
    struct span page = file_content("man/prowl-tutorial.7");
    assert_int_equal(chdir("tests/data"), 0);
    struct screen *screen = NULL;
    int compared = 0;
    while (page.length) {
        struct span line = span_take_line(&page);
        if (span_skip(&line, ".Dl $ prowl ")) {
            if (screen)
                screen_close(screen);
            screen = open_command(line);
        } else if (span_skip(&line, ".Dl Ic ")) {
            press(screen, line);
        } else if (span_is(line, ".Bd -literal")) {
            int length = (int)(span_find(page, ".Ed\n") - page.data);
            assert_contains(screen_text(screen), formatted("%.*s", length, page.data));
            compared++;
        }
    }
    screen_close(screen);
    assert_int_equal(compared, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_screen_is_what_its_keys_give)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
