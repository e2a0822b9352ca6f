// The binary form of QML traces, in files put together here.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#include <zlib.h>

// Events with one-byte fields: the widths, the time, the type, the count of values, and the range's stage.
#define START(time) "\0" time "\0\1\1"
#define END(time) "\0" time "\0\1\4"

static void add_length(struct text *file, size_t length) {
    for (int shift = 24; shift >= 0; shift -= 8)
        text_add_char(file, (char)(length >> shift));
}

static void add_block(struct text *file, struct span content) {
    Bytef packed[256];
    uLongf size = sizeof packed;
    assert_int_equal(compress(packed, &size, (const Bytef *)content.data, content.length), Z_OK);
    add_length(file, 4 + size);
    add_length(file, content.length);
    text_add_span(file, (struct span){(const char *)packed, size});
}

// A trace from 0 to 100 with one type and no events yet.
static struct text begin_file(void) {
    struct text file = {0};
    text_add_span(&file, SPAN("\0\0\0\x0bQMLPROFILER"
                              "\0\0\0\x14"
                              "\0\0\0\0\0\0\0\0"
                              "\0\0\0\0\0\0\0\x64"));
    add_block(&file, SPAN("\0\0\0\1"
                          "\xff\xff\xff\xff"                       // no display name
                          "\0\0\0\x08\0\xe9\x20\xac\xd8\x3d\xde\0" // U+E9, U+20AC and U+1F600 as the details
                          "\0\0\0\2\0a"                            // the URL
                          "\0\0\0\7\0\0\0\1"                       // line and column
                          "\xff\5\0\0\0\0"));                      // no message, but a JavaScript range
    text_add_span(&file, SPAN("\0\0\0\4\0\0\0\0"));                // empty notes
    return file;
}

// Frees the file.
static void assert_loads(struct text *file, const char *self_and_calls, const char *warning) {
    struct outcome outcome = PROWL("--format=tsv", scratch_bytes("trace.qzt", text_span(file)));
    text_free(file);
    assert_string_equal(columns_of(output_of(outcome), "name"), "js é€😀 (a:7)\n");
    assert_string_equal(columns_of(outcome.out, "self calls"), self_and_calls);
    if (warning)
        assert_contains(outcome.err, warning);
    else
        assert_string_equal(outcome.err, "");
}

TEST(a_range_may_span_blocks) {
    struct text file = begin_file();
    add_block(&file, SPAN(START("\1") END("\3") START("\x10")));
    add_block(&file, SPAN(END("\x15")));
    assert_loads(&file, "7|2\n", NULL);
}

TEST(fields_may_have_any_width) {
    struct text file = begin_file();
    // 8 bytes of time, 4 of type, 2 of count and 2 for each value.
    add_block(&file, SPAN(START("\0") "\x5b"
                                      "\0\0\0\1\0\0\0\0"
                                      "\0\0\0\0"
                                      "\0\1"
                                      "\0\4"));
    assert_loads(&file, "4294967296|1\n", NULL);
}

TEST(an_open_range_lasts_to_the_end_of_the_trace) {
    struct text file = begin_file();
    add_block(&file, SPAN(START("\x0a")));
    assert_loads(&file, "90|1\n", "never end");
}

TEST(a_stray_end_is_skipped) {
    struct text file = begin_file();
    add_block(&file, SPAN(END("\1") START("\2") END("\5")));
    assert_loads(&file, "3|1\n", "never started");
}

TEST(an_undeclared_type_loses_only_its_event) {
    struct text file = begin_file();
    add_block(&file, SPAN(START("\2") "\0\3\x09\1\4" END("\5")));
    assert_loads(&file, "3|1\n", "event type 9 is not declared");
}

TEST(in_a_cut_file_an_open_range_lasts_only_to_the_last_event) {
    struct text file = begin_file();
    add_block(&file, SPAN(START("\1") START("\2") END("\5")));
    text_truncate(&file, file.length - 1);
    assert_loads(&file, "4|2\n", "cut short");
}

TEST(a_block_with_a_wrong_checksum_is_not_used) {
    struct text file = begin_file();
    add_block(&file, SPAN(START("\1") END("\3")));
    add_block(&file, SPAN(START("\4") END("\7")));
    file.data[file.length - 1] ^= 1;
    assert_loads(&file, "2|1\n", "damaged");
}

TEST(a_claimed_size_is_not_trusted) {
    struct text file = begin_file();
    add_block(&file, SPAN(START("\1") END("\3")));
    text_add_span(&file, SPAN("\x7f\xff\xff\xff\x7f\xff\xff\xff"));
    assert_loads(&file, "2|1\n", "damaged");
}

TEST(a_real_file_cut_anywhere_says_so) {
    struct span whole = file_content("tests/data/qml/gallery-creator.qzt");
    for (size_t length = 15; length < whole.length; length += 97)
        assert_contains(PROWL("--report", scratch_bytes("cut.qzt", (struct span){whole.data, length})).err,
                        "cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_may_span_blocks),
        cmocka_unit_test(fields_may_have_any_width),
        cmocka_unit_test(an_open_range_lasts_to_the_end_of_the_trace),
        cmocka_unit_test(a_stray_end_is_skipped),
        cmocka_unit_test(an_undeclared_type_loses_only_its_event),
        cmocka_unit_test(in_a_cut_file_an_open_range_lasts_only_to_the_last_event),
        cmocka_unit_test(a_block_with_a_wrong_checksum_is_not_used),
        cmocka_unit_test(a_claimed_size_is_not_trusted),
        cmocka_unit_test(a_real_file_cut_anywhere_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
