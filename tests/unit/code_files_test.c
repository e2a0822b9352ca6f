// Finding and reading source files.
#include "prowl/code/source.h"
#include "prowl/symbols/regular_file.h"
#include "support/run.h"
#include "support/test.h"

#include <sys/stat.h>

struct search {
    const char *home, *directory, *mapping; // within the scratch directory; the last two may be NULL
};

// The path found, less the scratch directory; or else what was tried.
static const char *locate(struct search search, const char *recorded) {
    struct code_paths paths = {0};
    if (search.directory)
        VEC_PUSH(&paths.directories, alloc_string(scratch_path(search.directory)));
    if (search.mapping)
        VEC_PUSH(&paths.mappings, alloc_string(search.mapping));
    struct finder finder = {.paths = &paths};
    VEC_PUSH(&finder.homes, alloc_string(scratch_path(search.home)));
    struct text tried = {0};
    char *path = finder_locate(&finder, recorded, SEARCH_SUBDIRECTORIES, &tried);
    const char *result =
        path ? formatted("%s", path + strlen(scratch_path(""))) : formatted("tried %s", text_string(&tried));
    free(path);
    text_free(&tried);
    finder_free(&finder);
    string_vec_free(&paths.directories);
    string_vec_free(&paths.mappings);
    return result;
}

static struct source *load(const char *name, struct span content) {
    struct code_paths paths = {0};
    struct finder finder = {.paths = &paths};
    struct source *source = source_load(&finder, scratch_bytes(name, content));
    finder_free(&finder);
    return source;
}

TEST(the_recorded_path_then_directories_then_mappings_then_suffixes_are_tried) {
    const char *recorded = scratch_path("order/built/a.c");
    struct search search = {"order/home", "order/given",
                            formatted("%s=%s", scratch_path("order/built"), scratch_path("order/mapped"))};
    static const char *const least_wanted_first[] = {"order/home/a.c", "order/mapped/a.c", "order/given/a.c",
                                                     "order/built/a.c"};
    for (size_t i = 0; i < COUNT_OF(least_wanted_first); i++) {
        scratch_file(least_wanted_first[i], "");
        assert_string_equal(locate(search, recorded), least_wanted_first[i]);
    }
}

TEST(a_mapping_replaces_whole_components_only) {
    scratch_file("whole/mapped/2/a.c", "");
    struct search search = {"whole/none", .mapping = formatted("/build=%s", scratch_path("whole/mapped"))};
    assert_string_equal(locate(search, "/build/2/a.c"), "whole/mapped/2/a.c");
    assert_contains(locate(search, "/build2/a.c"), "tried");
    assert_contains(locate(search, "/build/b.c"), "whole/mapped/b.c");
}

TEST(the_longest_suffix_wins_at_any_depth) {
    scratch_file("longest/io.c", "");
    scratch_file("longest/disk/io.c", "");
    scratch_file("longest/lib/net/io.c", "");
    struct search search = {.home = "longest"};
    assert_string_equal(locate(search, "/build/disk/io.c"), "longest/disk/io.c");
    assert_string_equal(locate(search, "/build/net/io.c"), "longest/lib/net/io.c");
    assert_string_equal(locate(search, "/build/other/io.c"), "longest/io.c");
}

TEST(resources_and_bare_names_are_found_in_subdirectories) {
    scratch_file("urls/qml/My Gauge.qml", "");
    struct search search = {.home = "urls"};
    assert_string_equal(locate(search, "qrc:/My%20Gauge.qml"), "urls/qml/My Gauge.qml");
    assert_string_equal(locate(search, "qrc:///App/qml/My Gauge.qml"), "urls/qml/My Gauge.qml");
    assert_string_equal(locate(search, "My Gauge.qml"), "urls/qml/My Gauge.qml");
}

TEST(a_weak_match_or_a_tie_is_suggested_but_not_taken) {
    scratch_file("weak/mine/malloc.c", "");
    scratch_file("weak/a/util.c", "");
    scratch_file("weak/b/util.c", "");
    struct search search = {.home = "weak"};
    assert_contains(locate(search, "/glibc/malloc/malloc.c"),
                    formatted("it may be %s", scratch_path("weak/mine/malloc.c")));
    assert_contains(locate(search, "util.c"), "tried");
    assert_contains(locate(search, "util.c"), "weak/a/util.c");
    assert_contains(locate(search, "util.c"), "weak/b/util.c");
}

TEST(pipes_and_directories_are_not_sources) {
    assert_int_equal(mkfifo(scratch_path("odd/pipe.c"), 0600), 0);
    scratch_file("odd/folder.c/inside", "");
    struct search search = {.home = "odd"};
    assert_contains(locate(search, scratch_path("odd/pipe.c")), "tried");
    assert_contains(locate(search, scratch_path("odd/folder.c")), "tried");
    struct regular_file file;
    assert_false(regular_file_open(&file, scratch_path("odd/pipe.c")));
}

TEST(line_endings_and_a_byte_order_mark_leave_the_same_lines) {
    static const char *const forms[] = {"a\n\nb\n", "a\n\nb", "a\r\n\r\nb\r\n", "a\r\rb\r",
                                        "\357\273\277a\n\nb\n"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct source *source = load("endings.c", span_of(forms[i]));
        assert_int_equal(source->lines.count, 3);
        assert_true(span_is(source_line(source, 1), "a"));
        assert_true(span_is(source_line(source, 3), "b"));
        assert_int_equal(source_line(source, 4).length, 0);
        source_free(source);
    }
}

TEST(a_binary_file_says_why_it_has_no_lines) {
    struct source *source = load("binary.c", SPAN("a\0b\n"));
    assert_int_equal(source->lines.count, 0);
    assert_contains(text_string(&source->problem), "is binary");
    source_free(source);
}

TEST(a_very_long_line_is_cut_between_characters) {
    struct text line = {0};
    text_add(&line, "x");
    text_add_repeated(&line, "é", 2000);
    struct source *source = load("long.js", text_span(&line));
    assert_int_equal(source_line(source, 1).length, 1 + 2 * 499);
    source_free(source);
    text_free(&line);
}

TEST(tabs_reach_the_next_stop) {
    struct text shown = {0};
    source_add_expanded(&shown, SPAN("\té\tabcde\tx"));
    assert_string_equal(text_string(&shown), "    é   abcde   x");
    text_free(&shown);
}

TEST(the_block_around_a_line_is_its_function_with_its_comment) {
    struct source *source = load("block.c", SPAN("int before;\n"
                                                 "// Counts.\n"
                                                 "static int\n"
                                                 "count(void)\n"
                                                 "{\n"
                                                 "again:\n"
                                                 "#if SLOW\n"
                                                 "    work();\n"
                                                 "#endif\n"
                                                 "\n"
                                                 "}\n"
                                                 "int after;\n"));
    assert_int_equal(source_block_around(source, 8).first, 2);
    assert_int_equal(source_block_around(source, 8).last, 11);
    source_free(source);

    source = load("block.py",
                  SPAN("import os\n\n@cached\ndef f():\n    a()\n\n    b()\n\n\ndef g():\n    pass\n"));
    assert_int_equal(source_block_around(source, 5).first, 3);
    assert_int_equal(source_block_around(source, 5).last, 7);
    source_free(source);
}

// A letter for each byte of one line: Comment, String, Keyword, or a dot.
static const char *colours(const char *name, const char *content, uint32_t line) {
    struct source *source = load(name, span_of(content));
    struct text letters = {0};
    syntax_state state = source_syntax_at(source, line);
    for (struct span rest = source_line(source, line); rest.length;) {
        struct token token = syntax_take(source->language, &state, &rest);
        text_add_repeated(&letters, (const char *const[]){".", "C", "S", "K"}[token.kind], token.text.length);
    }
    const char *result = formatted("%s", text_string(&letters));
    text_free(&letters);
    source_free(source);
    return result;
}

TEST(keywords_count_only_as_whole_words_outside_strings_and_comments) {
    assert_string_equal(colours("a.c", "if (iffy) f(\"if \\\" //\"); // if", 1),
                        "KK..........SSSSSSSSSS...CCCCC");
    assert_string_equal(colours("a.py", "def f(): 'a' // b # c", 1), "KKK......SSS......CCC");
}

TEST(comments_and_long_strings_carry_over_lines_but_plain_strings_do_not) {
    assert_string_equal(colours("a.c", "/* a\n\nif */ if", 3), "CCCCC.KK");
    assert_string_equal(colours("a.py", "\"\"\"a\nif\"\"\" if", 2), "SSSSS.KK");
    assert_string_equal(colours("a.js", "`a\nif` if", 2), "SSS.KK");
    assert_string_equal(colours("a.c", "\"a\nif", 2), "KK");
}

TEST(an_apostrophe_need_not_open_a_string) {
    assert_string_equal(colours("a.rs", "fn f<'a>(c: '\"')", 1), "KK..........SSS.");
    assert_null(language_of("notes.txt"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_recorded_path_then_directories_then_mappings_then_suffixes_are_tried),
        cmocka_unit_test(a_mapping_replaces_whole_components_only),
        cmocka_unit_test(the_longest_suffix_wins_at_any_depth),
        cmocka_unit_test(resources_and_bare_names_are_found_in_subdirectories),
        cmocka_unit_test(a_weak_match_or_a_tie_is_suggested_but_not_taken),
        cmocka_unit_test(pipes_and_directories_are_not_sources),
        cmocka_unit_test(line_endings_and_a_byte_order_mark_leave_the_same_lines),
        cmocka_unit_test(a_binary_file_says_why_it_has_no_lines),
        cmocka_unit_test(a_very_long_line_is_cut_between_characters),
        cmocka_unit_test(tabs_reach_the_next_stop),
        cmocka_unit_test(the_block_around_a_line_is_its_function_with_its_comment),
        cmocka_unit_test(keywords_count_only_as_whole_words_outside_strings_and_comments),
        cmocka_unit_test(comments_and_long_strings_carry_over_lines_but_plain_strings_do_not),
        cmocka_unit_test(an_apostrophe_need_not_open_a_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
