// The JSON scanner.
#include "prowl/read/json/json.h"
#include "support/json_dump.h"
#include "support/run.h"
#include "support/test.h"

#include <stdlib.h>

enum { DOCUMENTS = 300 };

// However the text is cut into pieces.
static void assert_dump(struct span text, const char *expected) {
    const size_t piece_bytes[] = {0, 1, 2, 3, 7, 61};
    for (size_t i = 0; i < COUNT_OF(piece_bytes); i++) {
        char *dump = json_dump(text, piece_bytes[i]);
        assert_string_equal(dump, expected);
        free(dump);
    }
}

TEST(generated_documents_read_as_in_python) {
    require_program("python3");
    output_of(
        RUN("python3", "tests/support/json_documents.py", scratch_path("."), formatted("%d", DOCUMENTS)));
    for (int i = 0; i < DOCUMENTS; i++)
        assert_dump(file_content(scratch_path(formatted("%d.json", i))),
                    file_content(scratch_path(formatted("%d.tokens", i))).data);
}

TEST(any_bare_word_is_a_value_and_commas_may_be_missing_or_spare) {
    assert_dump(SPAN("[NaN,-inf,-nan(ind) 1.#INF,,{\"a\":None,}{},]"),
                "NaN -inf -nan(ind) 1.#INF { a: None } { } ] ");
}

TEST(a_string_with_a_stray_backslash_keeps_all_of_them) {
    assert_dump(SPAN("[\"model\\train\\layers.py\",\"C:\\users\\\",\"a\\d \\\"b\\\" \\u00e9\"]"),
                "'model\\train\\layers.py 'C:\\users\\ 'a\\d%20\"b\"%20%C3%A9 ] ");
}

TEST(strings_may_hold_control_characters_bare_quotes_and_bad_utf8) {
    assert_dump(SPAN("[\"a\tb\nc\0\x1b\",\"say \"hi\" twice\",\"\xff\",\"\\ud800x\\udc00\",}"),
                "'a%09b%0Ac%00%1B 'say%20\"hi\"%20twice '%FF '%EF%BF%BDx%EF%BF%BD "
                "line:2: malformed JSON (a value is missing); the last 1 bytes are skipped");
}

TEST(reading_resumes_at_an_object_with_the_key_and_not_at_one_inside_the_damage) {
    assert_dump(
        SPAN("[\n{\"a\" [{\"b\":1},{\"c\":2}],\"ph\":1},\n{\"d\":{},\"ph\":2}]"),
        "{ { d: { } ph: 2 } ] line:2: malformed JSON (a string is cut, or lacks what must follow it); "
        "skipped to the next event");
}

TEST(a_cut_string_does_not_swallow_the_next_object) {
    const char *expected =
        "{ a: { ph: 2 } ] line:1: malformed JSON (a string is cut, or lacks what must follow "
        "it); skipped to the next event";
    assert_dump(SPAN("[{\"a\":\"cu\n{\"ph\":2}]"), expected);
    assert_dump(SPAN("[{\"a\":\"cu{\"ph\":2}]"), expected);
}

TEST(a_value_at_a_cut_is_not_given) {
    const char *expected = "1 line:1: the JSON ends too soon, so the file is cut; kept what was whole";
    assert_dump(SPAN("[1,23"), expected);
    assert_dump(SPAN("[1,\"a\\"), expected);
}

static void assert_number(struct span digits, int shift) {
    struct reader reader = {0};
    struct json json;
    json_start(&json, &reader, span_of(formatted("[%.*s,", (int)digits.length, digits.data)));
    json_enter(&json, JSON_ARRAY);
    int64_t got = -1, expected = -1;
    bool is_number = span_take_scaled(&digits, shift, &expected) && !digits.length;
    assert_int_equal(json_number(&json, shift, &got), is_number);
    assert_int_equal(got, is_number ? expected : -1);
    assert_int_equal(json_next_byte(&json), ',');
    json_free(&json);
}

TEST(numbers_of_every_length_convert_as_they_do_digit_by_digit) {
    const char *const wholes[] = {"99999999999999999999", "12345678901234567890", "09080706050403020100"};
    const char *const fractions[] = {"", ".", ".5", ".25", ".999", ".9995", ".123456789", "e2", "x"};
    for (size_t whole = 0; whole < COUNT_OF(wholes); whole++)
        for (int length = 1; length <= 20; length++)
            for (size_t fraction = 0; fraction < COUNT_OF(fractions); fraction++)
                for (int shift = 0; shift <= 6; shift += 3)
                    assert_number(span_of(formatted("%.*s%s", length, wholes[whole], fractions[fraction])),
                                  shift);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_documents_read_as_in_python),
        cmocka_unit_test(any_bare_word_is_a_value_and_commas_may_be_missing_or_spare),
        cmocka_unit_test(a_string_with_a_stray_backslash_keeps_all_of_them),
        cmocka_unit_test(strings_may_hold_control_characters_bare_quotes_and_bad_utf8),
        cmocka_unit_test(reading_resumes_at_an_object_with_the_key_and_not_at_one_inside_the_damage),
        cmocka_unit_test(a_cut_string_does_not_swallow_the_next_object),
        cmocka_unit_test(a_value_at_a_cut_is_not_given),
        cmocka_unit_test(numbers_of_every_length_convert_as_they_do_digit_by_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
