// The bytes that terminals send, as keys.
#include "prowl/tui/terminal/keyboard.h"
#include "support/run.h"
#include "support/test.h"

static const char *take_all(struct keyboard *keyboard, const char *bytes, bool force) {
    struct text keys = {0};
    assert_int_equal(keyboard_push(keyboard, span_of(bytes)), strlen(bytes));
    for (struct keystroke stroke; keyboard_take(keyboard, force, &stroke);) {
        text_add(&keys, keys.length ? " " : "");
        if (stroke.key == K_MOUSE)
            text_addf(&keys, "mouse%d:%d,%d", stroke.mouse.kind, stroke.mouse.x, stroke.mouse.y);
        else
            key_describe(stroke.key, &keys);
    }
    const char *result = formatted("%s", text_string(&keys));
    text_free(&keys);
    return result;
}

TEST(keys_read_alike_whatever_the_terminal_sends_for_them) {
    struct keyboard *keyboard = keyboard_new("no-such-terminal");
    assert_string_equal(take_all(keyboard, "\033[A\033OA\033[H\033[1~\033[4~", false), "Up Up Home Home End");
    assert_string_equal(take_all(keyboard, "\x7f\b\r\n\t\033[Z", false), "BS BS Enter Enter Tab S-Tab");
    assert_string_equal(take_all(keyboard, "é \x17\033OP", false), "é Space C-w F1");
    keyboard_free(keyboard);
}

TEST(escape_and_a_key_that_arrive_together_stay_two_keys) {
    struct keyboard *keyboard = keyboard_new("xterm");
    assert_string_equal(take_all(keyboard, "\033k", false), "Esc k");
    keyboard_free(keyboard);
}

TEST(a_sequence_that_arrives_in_pieces_is_waited_for) {
    struct keyboard *keyboard = keyboard_new("xterm");
    assert_string_equal(take_all(keyboard, "\033", false), "");
    assert_true(keyboard_is_waiting(keyboard));
    assert_string_equal(take_all(keyboard, "[B\033", false), "Down");
    assert_string_equal(take_all(keyboard, "", true), "Esc");
    assert_false(keyboard_is_waiting(keyboard));
    keyboard_free(keyboard);
}

TEST(the_mouse_counts_from_zero_and_unknown_sequences_are_dropped) {
    struct keyboard *keyboard = keyboard_new("xterm");
    assert_string_equal(take_all(keyboard, "\033[<0;300;2M\033[200~\033[<2;1;1M\033[<65;1;1M", false),
                        formatted("mouse%d:299,1 mouse%d:0,0", MOUSE_PRESS, MOUSE_WHEEL_DOWN));
    keyboard_free(keyboard);
}

TEST(a_malformed_sequence_is_dropped_and_the_next_key_still_reads) {
    static const char *const sequences[] = {
        "\033[<5;9,D",
        "\033[?A",
        "\033[<D",
        "\033[;u",
        "\033[27;5;~",
        "\033[1;2;3;4;5;6;7;8;9;1;2;3;4;5;6;7;8;9;1;2A",
        "\033[99999999999999999999999~",
    };
    struct keyboard *keyboard = keyboard_new("xterm");
    for (size_t i = 0; i < COUNT_OF(sequences); i++)
        assert_string_equal(take_all(keyboard, formatted("%sj", sequences[i]), false), "j");
    assert_string_equal(take_all(keyboard, "\033[1;5Aě\033[<32;1000;500M", false),
                        formatted("C-Up ě mouse%d:999,499", MOUSE_DRAG));
    assert_contains(take_all(keyboard, "\033[M !\xc3\x9b?A", false), "? A");
    assert_contains(take_all(keyboard, "\x9b?A", false), "? A");
    keyboard_free(keyboard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_read_alike_whatever_the_terminal_sends_for_them),
        cmocka_unit_test(escape_and_a_key_that_arrive_together_stay_two_keys),
        cmocka_unit_test(a_sequence_that_arrives_in_pieces_is_waited_for),
        cmocka_unit_test(the_mouse_counts_from_zero_and_unknown_sequences_are_dropped),
        cmocka_unit_test(a_malformed_sequence_is_dropped_and_the_next_key_still_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
