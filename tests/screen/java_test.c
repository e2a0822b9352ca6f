// From a flight recording's first screen to the lock that tests/data/runtimes/src has.
#include "support/screen.h"
#include "support/test.h"

TEST(a_contended_lock_is_a_few_keys_away) {
    static const int sizes[][2] = {{80, 24}, {160, 50}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct screen *screen = SCREEN(sizes[i][0], sizes[i][1], "tests/data/runtimes/till-jdk8.jfr.gz");
        assert_contains(screen_text(screen), "sum = sum");
        assert_contains(screen_line(screen, -1), "more events: allocated, lock, wait, sleep (e picks)");
        assert_contains(screen_keys(screen, "ejj<Enter>"), "synchronized (LEDGER)");
        assert_contains(screen_cursor(screen), "shop.Till.post");
        assert_contains(screen_keys(screen, "T"), "shop.Till$Ledger");
        screen_close(screen);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_contended_lock_is_a_few_keys_away)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
