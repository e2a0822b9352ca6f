// What any heap profile shows. The figures follow from the programs in tests/data/heap/src.
#include "support/screen.h"
#include "support/test.h"

#define SOURCES "--map-path=/opt/demo/src=tests/data/heap/src"
#define CACHE "tests/data/heap/cache.heaptrack.zst"
#define INVERTED "tests/data/heap/inverted.heaptrack.zst"

enum { HEADER, SIZE, SELECTED };

TEST(a_heap_opens_on_its_peak_under_a_strip_of_its_size) {
    struct screen *screen = SCREEN(80, 24, SOURCES, CACHE);
    assert_contains(screen_line(screen, HEADER), "peak 0.99 MiB");
    assert_contains(screen_line(screen, SIZE), "Heap size");
    assert_contains(screen_text(screen), "684 KiB");
    assert_contains(screen_text(screen), "malloc(size)");
    screen_keys(screen, "tgh");
    assert_contains(screen_line(screen, -1), "up to 0.99 MiB");
    screen_close(screen);
}

TEST(the_leak_is_the_programs_own_line) {
    struct screen *screen = SCREEN(100, 24, SOURCES, CACHE);
    const char *text = screen_keys(screen, "ej<Enter>");
    assert_contains(screen_cursor(screen), "cache_fill");
    assert_contains(text, "strdup(key)");
    assert_contains(text, "allocators hidden");
    // The tree is built last, and never freed.
    screen_keys(screen, "j");
    assert_contains(screen_line(screen, SELECTED), "selected                    ");
    assert_true(span_ends_with(span_of(screen_line(screen, SELECTED)), "█"));
    assert_contains(screen_keys(screen, ":set nohide-allocators<Enter>"), "__GI___strdup");
    screen_close(screen);
}

TEST(containers_count_for_the_lines_that_fill_them) {
    const char *functions = REPORT("name self", "--hide-allocators", "-e", "allocations", INVERTED);
    assert_contains(functions, "make_word[abi:cxx11](unsigned int)|10000\n");
    assert_lacks(functions, "\nstd::");
    const char *stacks = scratch_file(
        "stacks", "main;core::Engine::run();void std::vector<int>::resize(int);xmalloc 1\n"
                  "main;app::load;<T as alloc::string::ToString>::to_string;alloc::raw_vec::finish_grow 2\n"
                  "main;my_alloc(std::size_t);operator new[](unsigned long, std::align_val_t) 4\n");
    assert_string_equal(REPORT("name self", "--hide-allocators", stacks),
                        "my_alloc(std::size_t)|4\napp::load|2\ncore::Engine::run()|1\nmain|0\n");
}

TEST(the_runtimes_own_pool_is_never_the_first_selection) {
    struct screen *screen = SCREEN(100, 24, SOURCES, "--ignore=checked_alloc|log_grow", CACHE);
    assert_contains(screen_text(screen), "[hidden]");
    assert_contains(screen_cursor(screen), "cache_fill");
    assert_contains(screen_keys(screen, "gT"), "96% is [hidden]");
    screen_close(screen);
}

TEST(the_summary_adds_up_a_line_of_a_template) {
    const char *file =
        scratch_file("templates", "v 10400 3\ns 4 f<1>\ns 4 f<2>\ns 3 t.h\ni 1 0 1 3 9\ni 2 0 2 3 9\n"
                                  "t 1 0\nt 2 0\na 1 1\na 2 2\n+ 0\n+ 1\n# ips: 2\n");
    assert_contains(REPORT("section cost where", "--report=summary", file), "peak|3|t.h:9\n");
}

TEST(a_window_shows_growth_unless_an_event_was_chosen) {
    const char *text = output_of(PROWL("--range=134ms..", CACHE));
    assert_contains(text, "growth -0.99 MiB");
    assert_contains(REPORT("name self", "-n1", "--range=134ms..", CACHE), "tree_build|1008\n");
    assert_contains(output_of(PROWL("--range=134ms..", "-e", "peak", CACHE)), "peak 0");
    struct screen *screen = SCREEN(80, 24, SOURCES, CACHE);
    screen_keys(screen, "t$v20h<Enter>");
    assert_contains(screen_line(screen, HEADER), "growth");
    screen_keys(screen, "t<Esc>");
    assert_contains(screen_line(screen, HEADER), "peak");
    screen_close(screen);
}

TEST(the_summary_has_the_total_and_top_lines_of_each_event) {
    const char *rows = REPORT("section cost where", "--report=summary", SOURCES, CACHE);
    assert_contains(rows, "peak|1037938|at 133.0ms\npeak|700000|cache.c:13\npeak|262144|cache.c:45\n");
    assert_contains(rows, "leaked|4098|\nleaked|3090|cache.c:32\nleaked|1008|cache.c:51\n");
    assert_contains(rows, "temporary|408|\n");
    struct screen *screen = SCREEN(100, 24, SOURCES, CACHE);
    screen_keys(screen, "gT/strdup<Enter><Enter>");
    assert_contains(screen_line(screen, HEADER), "leaked 4.00 KiB");
    assert_contains(screen_cursor(screen), "strdup(key)");
    screen_close(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_opens_on_its_peak_under_a_strip_of_its_size),
        cmocka_unit_test(the_leak_is_the_programs_own_line),
        cmocka_unit_test(containers_count_for_the_lines_that_fill_them),
        cmocka_unit_test(the_runtimes_own_pool_is_never_the_first_selection),
        cmocka_unit_test(the_summary_adds_up_a_line_of_a_template),
        cmocka_unit_test(a_window_shows_growth_unless_an_event_was_chosen),
        cmocka_unit_test(the_summary_has_the_total_and_top_lines_of_each_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
