// The real program in a real terminal.
#include "support/test.h"
#include "support/tmux.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#define SITE "tests/data/screen/site.callgrind"

// Runs prowl between two readings of the terminal's modes. Its pid is left in a file.
static void start(const char *environment, const char *arguments) {
    const char *script = formatted("before=$(stty -g)\n"
                                   "%s sh -c 'echo $$ >\"$SCRATCH/pid\"; exec \"$PROWL\" \"$@\"' sh %s\n"
                                   "status=$?\n"
                                   "[ \"$(stty -g)\" = \"$before\" ] && echo \"restored after $status.\"\n",
                                   environment, arguments);
    tmux_start(80, 24);
    tmux_type(formatted("sh %s", scratch_file("start", script)));
}

static const char *assert_restored(int status) {
    const char *screen = tmux_wait_for(formatted("restored after %d.", status));
    tmux_wait_for_state("#{alternate_on} #{cursor_flag} #{mouse_any_flag}", "0 1 0");
    return screen;
}

static pid_t prowl_pid(void) {
    return (pid_t)strtol(file_content(scratch_path("pid")).data, NULL, 10);
}

static void move_and_quit(void) {
    tmux_wait_for("Functions 1/4");
    TMUX_KEYS("Down", "Down");
    tmux_wait_for("Functions 3/4");
    TMUX_KEYS("Home");
    tmux_wait_for("Functions 1/4");
    TMUX_KEYS("q");
    assert_restored(0);
}

TEST(a_user_finds_the_hot_line_and_leaves_the_terminal_as_it_was) {
    start("", SITE);
    tmux_wait_for("draw_row(row, allocate(80));");
    tmux_wait_for_state("#{alternate_on} #{cursor_flag} #{mouse_any_flag}", "1 0 1");
    TMUX_KEYS("/", "m", "a", "Escape");
    move_and_quit();
}

TEST(it_works_whatever_the_server_knows_of_the_terminal) {
    static const char *const environments[] = {
        "TERM=xterm",  "TERM=screen",       "TERM=linux", "TERM=vt100", "TERM=xterm-from-the-future",
        "env -u TERM", "LINES=5 COLUMNS=9",
    };
    for (size_t i = 0; i < COUNT_OF(environments); i++) {
        start(environments[i], SITE);
        move_and_quit();
    }
}

TEST(the_locale_decides_between_utf8_and_ascii) {
    start("LC_ALL=C", SITE);
    tmux_wait_for("- Functions 1/4 ---");
    start("LC_ALL=xx_XX.UTF-8", SITE);
    tmux_wait_for("─ Functions 1/4 ───");
    start("", "--ascii " SITE);
    tmux_wait_for("- Functions 1/4 ---");
}

static const char *attributes_with(const char *environment) {
    start(environment, SITE);
    tmux_wait_for("? help");
    return tmux_command(ARGUMENTS("capture-pane", "-p", "-e"));
}

TEST(colours_suit_the_terminal_and_the_cursor_shows_without_them) {
    assert_contains(attributes_with("TERM=xterm-from-the-future"), "\033[48;5;25m");
    assert_contains(attributes_with("TERM=xterm"), "\033[44m");
    const char *plain = attributes_with("TERM=xterm-from-the-future NO_COLOR=1");
    assert_lacks(plain, "8;5;");
    assert_contains(plain, "7m");
}

TEST(a_terminal_that_cannot_draw_gets_a_report) {
    start("TERM=dumb", SITE);
    assert_contains(assert_restored(0), "allocate");
}

TEST(a_piped_profile_leaves_the_keys_to_the_terminal) {
    start("cat " SITE " |", "");
    tmux_wait_for("Functions 1/4");
    TMUX_KEYS("R");
    tmux_wait_for("a pipe can't be read again");
    move_and_quit();
}

TEST(a_load_that_fails_says_why_on_the_restored_screen) {
    start("", "no-such-file");
    assert_contains(assert_restored(1), "prowl: no-such-file: ");
}

TEST(a_long_load_shows_progress_and_q_cancels_it) {
    assert_int_equal(mkfifo(scratch_path("endless"), 0600), 0);
    start("", scratch_path("endless"));
    tmux_wait_for("q cancels");
    TMUX_KEYS("q");
    assert_restored(130);
}

TEST(a_signal_ends_it_with_the_terminal_restored) {
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        start("", SITE);
        tmux_wait_for("? help");
        kill(prowl_pid(), signals[i]);
        assert_restored(128 + signals[i]);
    }
}

TEST(it_ends_when_the_terminal_goes_even_if_no_signal_says_so) {
    const char *ended = scratch_path("ended");
    tmux_start(80, 24);
    tmux_type(formatted("sh -c 'trap \"\" HUP; \"$PROWL\" " SITE "; echo gone >%s'", ended));
    tmux_wait_for("? help");
    tmux_start(80, 24);
    tmux_type(formatted("until [ -s %s ]; do sleep 0.1; done; echo it has $(cat %s)", ended, ended));
    tmux_wait_for("it has gone");
}

TEST(it_survives_a_storm_of_resizes_and_a_suspension) {
    tmux_start(80, 24);
    tmux_type("\"$PROWL\" " SITE);
    tmux_wait_for("Callers");
    for (int i = 0; i < 20; i++)
        tmux_command(ARGUMENTS("resize-window", "-x", formatted("%d", 1 + i * 37 % 150), "-y",
                               formatted("%d", 1 + i * 13 % 50)));
    tmux_command(ARGUMENTS("resize-window", "-x", "50", "-y", "24"));
    tmux_wait_until_gone("Callers");
    TMUX_KEYS("C-z");
    tmux_wait_for_state("#{alternate_on} #{cursor_flag} #{mouse_any_flag}", "0 1 0");
    tmux_command(ARGUMENTS("resize-window", "-x", "100", "-y", "30"));
    tmux_type("echo back in the $((1 + 1))nd shell");
    tmux_wait_for("the 2nd shell");
    tmux_type("fg");
    tmux_wait_for("Callers");
    TMUX_KEYS("j");
    tmux_wait_for("Functions 2/4");
}

TEST(the_editor_gets_the_line_and_the_clipboard_the_name) {
    const char *editor = scratch_file("editor", "echo \"editing $*\"; read -r line\n");
    start(formatted("EDITOR='sh %s --flag'", editor), SITE);
    tmux_command(ARGUMENTS("set-option", "-s", "set-clipboard", "on"));
    tmux_wait_for("? help");
    TMUX_KEYS("o");
    tmux_wait_for("editing --flag +13 ./tests/data/screen/site.c");
    TMUX_KEYS("Enter");
    tmux_wait_for("Functions 1/4");
    TMUX_KEYS("j", "y");
    tmux_wait_for("copied allocate");
    tmux_wait_for_state("#{buffer_sample}", "allocate");
}

TEST(clicks_arrive_from_the_terminal) {
    start("TERM=xterm", SITE);
    tmux_wait_for("? help");
    TMUX_KEYS("-l", "\033[<0;10;6M\033[<0;10;6m");
    tmux_wait_for("Functions 3/4");
}

TEST(watching_takes_in_new_dumps) {
    scratch_file("dumps/callgrind.out.7.1", "pid: 7\npart: 1\nevents: Ir\nfn=early\n1 5\n");
    start("", formatted("--watch %s", scratch_path("dumps/callgrind.out.7")));
    tmux_wait_for("watching");
    scratch_file("dumps/callgrind.out.7.2", "pid: 7\npart: 2\nevents: Ir\nfn=late\n1 20\n");
    assert_contains(tmux_wait_for("late"), "Ir 25");
}

TEST(the_usual_config_file_is_read) {
    scratch_file("home/prowl/config", "set costs=absolute nomouse\n");
    start(formatted("XDG_CONFIG_HOME=%s", scratch_path("home")), SITE);
    tmux_wait_for(" 450 ");
    tmux_wait_for_state("#{alternate_on} #{mouse_any_flag}", "1 0");
}

TEST(running_out_of_memory_leaves_the_terminal_as_it_was) {
    // Sanitizers can't run under the limit.
    if (RUN("sh", "-c", "ulimit -v 200000; exec \"$0\" --version", prowl_path()).status != 0)
        skip();
    start("ulimit -v 200000; (echo events: A; seq 999999999 | sed s/^/fn=f/) |", "-j2");
    assert_contains(assert_restored(1), "prowl: out of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_user_finds_the_hot_line_and_leaves_the_terminal_as_it_was),
        cmocka_unit_test(it_works_whatever_the_server_knows_of_the_terminal),
        cmocka_unit_test(the_locale_decides_between_utf8_and_ascii),
        cmocka_unit_test(colours_suit_the_terminal_and_the_cursor_shows_without_them),
        cmocka_unit_test(a_terminal_that_cannot_draw_gets_a_report),
        cmocka_unit_test(a_piped_profile_leaves_the_keys_to_the_terminal),
        cmocka_unit_test(a_load_that_fails_says_why_on_the_restored_screen),
        cmocka_unit_test(a_long_load_shows_progress_and_q_cancels_it),
        cmocka_unit_test(a_signal_ends_it_with_the_terminal_restored),
        cmocka_unit_test(it_ends_when_the_terminal_goes_even_if_no_signal_says_so),
        cmocka_unit_test(it_survives_a_storm_of_resizes_and_a_suspension),
        cmocka_unit_test(the_editor_gets_the_line_and_the_clipboard_the_name),
        cmocka_unit_test(clicks_arrive_from_the_terminal),
        cmocka_unit_test(watching_takes_in_new_dumps),
        cmocka_unit_test(the_usual_config_file_is_read),
        cmocka_unit_test(running_out_of_memory_leaves_the_terminal_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, tmux_stop);
}
