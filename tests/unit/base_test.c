#include "prowl/base/checked.h"
#include "prowl/base/diagnostics.h"
#include "prowl/base/process.h"
#include "prowl/base/sort.h"
#include "prowl/base/strings.h"
#include "prowl/base/visible.h"
#include "support/run.h"
#include "support/test.h"

#include <locale.h>
#include <unistd.h>

static int64_t scaled(const char *text, int shift) {
    struct span rest = span_of(text);
    int64_t value = 0;
    assert_true(span_take_scaled(&rest, shift, &value));
    assert_int_equal(rest.length, 0);
    return value;
}

TEST(decimals_convert_exactly_where_a_double_would_not) {
    assert_int_equal(scaled("1660230001853.123", 3), 1660230001853123);
    assert_int_equal(scaled("9007199254.740993", 6), 9007199254740993); // 2^53 + 1
    assert_int_equal(scaled("0.0005", 3), 1);
    assert_int_equal(scaled("0.00049", 3), 0);
    assert_int_equal(scaled("1.5e3", 0), 1500);
    assert_int_equal(scaled("-25E-1", 1), -25);
}

TEST(numbers_beyond_64_bits_are_refused) {
    int64_t value;
    uint64_t hex;
    assert_true(span_to_integer(SPAN("9223372036854775807"), &value));
    assert_false(span_to_integer(SPAN("9223372036854775808"), &value));
    assert_false(span_take_scaled(&SPAN("1e19"), 0, &value));
    assert_false(span_take_hex(&SPAN("10000000000000000"), &hex));
}

TEST(sums_saturate_and_say_so) {
    int64_t sum = INT64_MAX - 1;
    bool overflow = false;
    checked_add(&sum, 1, &overflow);
    assert_false(overflow);
    checked_add(&sum, 1, &overflow);
    assert_true(overflow && sum == INT64_MAX);
    assert_true(checked_multiply(INT64_MAX, -2, &overflow) == INT64_MIN);
}

struct pair {
    int64_t key;
    size_t arrival;
};

// At random; in long runs that overlap a little; in long runs that overlap too much to be merged.
static int64_t key_at(size_t shape, size_t i) {
    return (int64_t)(shape == 0 ? hash_mix(1, i % 37) : shape == 1 ? i % 3000 + i / 3000 * 2900 : i % 3000);
}

TEST(sorting_by_key_is_stable_for_few_and_for_many) {
    for (size_t count = 5, shape = 0; count <= 50000; count *= ++shape % 3 ? 1 : 10) {
        VEC(struct pair) pairs = {0};
        for (size_t i = 0; i < count; i++)
            VEC_PUSH(&pairs, (struct pair){key_at(shape % 3, i), i});
        VEC_SORT_BY(&pairs, struct pair, key);
        for (const struct pair *pair = pairs.items + 1; pair < pairs.items + count; pair++)
            assert_true(pair[-1].key < pair->key ||
                        (pair[-1].key == pair->key && pair[-1].arrival < pair->arrival));
        VEC_FREE(&pairs);
    }
}

TEST(equal_strings_get_equal_ids) {
    struct strings pool = {0};
    for (int round = 0; round < 2; round++)
        for (int i = 1; i <= 3000; i++)
            assert_int_equal(strings_intern(&pool, span_of(formatted("%*d", i % 40, i))), i);
    assert_int_equal(strings_intern(&pool, SPAN("")), 0);
    assert_int_equal(strings_find(&pool, SPAN("absent")), NO_ID);
    assert_string_equal(strings_get(&pool, 3), "  3");
    strings_free(&pool);
}

static const char *shown(const char *raw, enum charset charset) {
    struct text text = {0};
    visible_add(&text, span_of(raw), charset);
    const char *result = formatted("%s", text_string(&text));
    text_free(&text);
    return result;
}

TEST(controls_and_invalid_bytes_become_visible) {
    assert_string_equal(shown("\033[2J\t\n\177", CHARSET_UTF8), "\\x1b[2J\\t\\n\\x7f");
    assert_string_equal(shown("\xc2\x9b \xff \xc0\xaf \xed\xa0\x80", CHARSET_UTF8),
                        "\\u{009b} \\xff \\xc0\\xaf \\xed\\xa0\\x80");
    assert_string_equal(shown("größe", CHARSET_UTF8), "größe");
    assert_string_equal(shown("ö", CHARSET_ASCII), "\\u{00f6}");
}

TEST(wide_and_combining_characters_are_measured_and_never_split) {
    struct span text = SPAN("日本e\xcc\x81x");
    assert_int_equal(visible_width(text), 6);
    assert_true(span_is(visible_head(text, 3), "日"));
    assert_true(span_is(visible_head(text, 5), "日本e\xcc\x81"));
    assert_true(span_is(visible_tail(text, 1), "x"));
    assert_true(span_is(visible_tail(text, 3), "e\xcc\x81x"));
}

TEST(repeats_of_a_warning_are_counted_under_the_first) {
    struct diagnostics diagnostics = {0};
    for (int line = 7; line < 10; line++)
        diagnostics_add(&diagnostics, SEVERITY_WARNING, "a.out", (uint64_t)line, "bad line %d", line);
    struct text text = {0};
    assert_int_equal(diagnostics.list.count, 1);
    diagnostic_describe(diagnostics.list.items, &text);
    assert_string_equal(text.data, "a.out:7: bad line 7 (3 times)");
    text_free(&text);
    diagnostics_free(&diagnostics);
}

TEST(a_child_gets_its_arguments_untouched_and_its_failure_is_quoted) {
    struct process child;
    struct text error = {0};
    char output[64] = "";
    assert_true(process_start(&child, ARGUMENTS("echo", "$(id); *"), -1, &error));
    assert_true(read(child.output, output, sizeof output - 1) > 0);
    assert_string_equal(output, "$(id); *\n");
    assert_true(process_finish(&child, &error));
    assert_true(process_start(&child, ARGUMENTS("cat", "/no/such/file"), -1, &error));
    assert_false(process_finish(&child, &error));
    assert_contains(error.data, "cat failed: cat:");
    assert_false(process_start(&child, ARGUMENTS("no-such-program"), -1, &error));
    assert_contains(error.data, "it is not installed");
    text_free(&error);
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_convert_exactly_where_a_double_would_not),
        cmocka_unit_test(numbers_beyond_64_bits_are_refused),
        cmocka_unit_test(sums_saturate_and_say_so),
        cmocka_unit_test(sorting_by_key_is_stable_for_few_and_for_many),
        cmocka_unit_test(equal_strings_get_equal_ids),
        cmocka_unit_test(controls_and_invalid_bytes_become_visible),
        cmocka_unit_test(wide_and_combining_characters_are_measured_and_never_split),
        cmocka_unit_test(repeats_of_a_warning_are_counted_under_the_first),
        cmocka_unit_test(a_child_gets_its_arguments_untouched_and_its_failure_is_quoted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
