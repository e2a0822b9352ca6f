#include "prowl/base/pattern.h"
#include "support/run.h"
#include "support/test.h"

#include <locale.h>
#include <regex.h>

static bool matches(const char *source, const char *string) {
    struct text error = {0};
    struct pattern *pattern = pattern_new(source, &error);
    assert_non_null(pattern);
    bool found = pattern_matches(pattern, string);
    pattern_free(pattern);
    return found;
}

TEST(a_pattern_minds_case_only_if_it_has_a_capital) {
    assert_true(matches("alloc", "ArenaAlloc"));
    assert_true(matches("^arena.*c$", "ArenaAlloc"));
    assert_false(matches("Alloc", "malloc"));
    assert_true(matches("free|alloc", "malloc"));
    assert_true(matches("mx?alloc", "malloc"));
    assert_true(matches("(xyz)*malloc", "malloc"));
}

static const char *random_words(uint64_t *dice, const char *const *words, size_t count) {
    const char *text = "";
    for (uint64_t left = (*dice = hash_mix(*dice, 1)) % 7; left > 0; left--)
        text = formatted("%s%s", text, words[(*dice = hash_mix(*dice, 1)) % count]);
    return text;
}

static const char *const syntax[] = {"a",
                                     "b",
                                     "ab",
                                     "B",
                                     ".",
                                     ".*",
                                     ".*",
                                     "*",
                                     "?",
                                     "+",
                                     "{0,2}",
                                     "{,1}",
                                     "{2}",
                                     "{1,}",
                                     "{",
                                     "}",
                                     "|",
                                     "(",
                                     ")",
                                     "(a|b)",
                                     "()",
                                     "^",
                                     "$",
                                     "[ab]",
                                     "[]|]",
                                     "[^a]",
                                     "[\\.]",
                                     "[\\]",
                                     "[a-]",
                                     "[(-.]",
                                     "[:a:]",
                                     "[[.-.][=a=]]",
                                     "[[:alpha:](]",
                                     "[[:upper:]]",
                                     "[",
                                     "]",
                                     "\\.",
                                     "\\(",
                                     "\\<",
                                     "\\>",
                                     "\\b",
                                     "\\w",
                                     "\\W",
                                     "\\s",
                                     "\\`",
                                     "\\'",
                                     "\\-",
                                     "#",
                                     " ",
                                     "é",
                                     "[éb]"};
static const char *const letters[] = {"a", "a", "b", "A",  "B", ".", "(", ")",   "|",
                                      " ", "é", "É", "\\", "-", "_", "}", "@[`{"};

// glibc loses the condition of an anchor in a group that it copies for a repeat.
static bool may_repeat_anchor(const char *source) {
    const char *open = strchr(source, '('), *anchor = open ? strpbrk(open, "^$\\") : NULL;
    return anchor &&
           (strstr(anchor, "){") || strstr(anchor, ")+") || strstr(anchor, ")*") || strstr(anchor, ")?"));
}

static void compare_with_regexec(const char *source, uint64_t *dice) {
    regex_t regex;
    struct text error = {0};
    struct pattern *pattern = pattern_new(source, &error);
    text_free(&error);
    if ((regcomp(&regex, source, REG_EXTENDED | (strpbrk(source, "BW") ? 0 : REG_ICASE)) == 0) != !!pattern)
        fail_msg("/%s/ is valid for only one", source);
    for (int trial = 0; pattern && trial < 8; trial++) {
        const char *string = random_words(dice, letters, COUNT_OF(letters));
        if (pattern_matches(pattern, string) != (regexec(&regex, string, 0, NULL, 0) == 0))
            fail_msg("/%s/ on '%s'", source, string);
    }
    if (pattern)
        regfree(&regex);
    pattern_free(pattern);
}

TEST(generated_patterns_mean_what_they_mean_to_regcomp) {
    uint64_t dice = 0;
    for (int round = 0; round < 20000; round++) {
        setlocale(LC_CTYPE, round % 4 ? "C.UTF-8" : "C");
        const char *source = random_words(&dice, syntax, COUNT_OF(syntax));
        if (!may_repeat_anchor(source) && (MB_CUR_MAX > 1 || !strstr(source, "é")))
            compare_with_regexec(source, &dice);
    }
}

TEST(perl_syntax_has_no_meaning_unless_asked_for) {
    struct text error = {0};
    assert_true(matches("^\\d$", "d"));
    assert_true(matches("^a++a$", "aa"));
    assert_true(matches("^(a)\\11$", "aa1"));
    assert_false(matches("a$", "a\n"));
    struct pattern *perl = pattern_new_perl("^(?:a\\d|b)$", &error);
    assert_true(pattern_matches(perl, "a1") && !pattern_matches(perl, "B"));
    pattern_free(perl);
    assert_null(pattern_new("(?i)a", &error));
    assert_null(pattern_new("(*ACCEPT)", &error));
    text_free(&error);
}

TEST(bytes_that_are_not_utf8_can_be_matched) {
    struct text exact = {0};
    pattern_add_exact(&exact, "caf\xe9(é)[]");
    assert_true(matches(exact.data, "caf\xe9(é)[]"));
    assert_false(matches(exact.data, "caf\xe8(é)[]"));
    assert_true(matches("caf.*lait", "caf\xe9 au lait"));
    assert_true(matches("é+$", "\xff éé"));
    text_free(&exact);
}

TEST(a_search_takes_what_is_invalid_literally) {
    struct text error = {0};
    struct pattern *pattern = pattern_new_search("operator[]", &error);
    assert_int_equal(error.length, 0);
    assert_true(pattern_matches(pattern, "Vec::Operator[](int)"));
    assert_false(pattern_matches(pattern, "operator()"));
    assert_string_equal(pattern_source(pattern), "operator[]");
    pattern_free(pattern);
    assert_null(pattern_new_search("a{32767}{32767}", &error));
    assert_contains(error.data, "too large");
    text_free(&error);
}

TEST(too_much_work_is_a_failure_and_long_names_are_not) {
    struct text name = {0}, error = {0};
    text_add_repeated(&name, "ab", 20000);
    assert_true(matches("(|)(\\1\\1)*", "name"));
    assert_true(matches("^(a|b)*$", name.data));
    struct pattern *plain = pattern_new("a.*b.*a.*b.*[c]", &error),
                   *hard = pattern_new("^(a|b|ab)*[^ab]", &error);
    assert_false(pattern_matches(plain, name.data) || pattern_failed(plain, &error));
    assert_false(pattern_matches(hard, name.data));
    pattern_free(pattern_retain(hard));
    assert_true(pattern_failed(hard, &error));
    assert_contains(error.data, "too much work");
    pattern_free(plain);
    pattern_free(hard);
    text_free(&name);
    text_free(&error);
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_minds_case_only_if_it_has_a_capital),
        cmocka_unit_test(generated_patterns_mean_what_they_mean_to_regcomp),
        cmocka_unit_test(perl_syntax_has_no_meaning_unless_asked_for),
        cmocka_unit_test(bytes_that_are_not_utf8_can_be_matched),
        cmocka_unit_test(a_search_takes_what_is_invalid_literally),
        cmocka_unit_test(too_much_work_is_a_failure_and_long_names_are_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
