// The Tree, Flame and Graph tabs.
#include "prowl/base/hash.h"
#include "support/screen.h"
#include "support/test.h"

#define TREE "2gt"
#define FLAME "3gt"
#define GRAPH "5gt"
#define CYCLES "tests/data/callgrind/cycles.callgrind"
#define DASHBOARD "tests/data/qml/dashboard-creator.qzt"

// 100 samples, so that a count is also a percentage.
static const char *shop(void) {
    return scratch_file("shop.folded", "main;load;parse;read 10\n"
                                       "main;run 5\n"
                                       "main;run;sort;compare 40\n"
                                       "main;run;read 20\n"
                                       "idle 25\n");
}

static struct screen *open_shop(const char *tab) {
    struct screen *screen = SCREEN(80, 24, shop());
    screen_keys(screen, tab);
    return screen;
}

static void assert_cursor_after(struct screen *screen, const char *keys, const char *text) {
    screen_keys(screen, keys);
    assert_contains(screen_cursor(screen), text);
}

static void click(struct screen *screen, enum mouse_kind kind, const char *text) {
    struct mouse place = screen_find(screen, text);
    screen_mouse(screen, kind, place.x, place.y);
}

TEST(the_tree_opens_unfolded_down_to_the_selected_function) {
    struct screen *screen = open_shop(TREE);
    assert_contains(screen_line(screen, 3), "▾ main");
    assert_contains(screen_line(screen, 4), "├─▾ run");
    assert_contains(screen_line(screen, 5), "│ ├─▾ sort");
    assert_contains(screen_cursor(screen), "│ │ └── compare");
    assert_contains(screen_line(screen, 8), "└─▸ load");
    screen_close(screen);
}

TEST(the_tree_folds_and_finds_forks_and_the_hottest_path) {
    struct screen *screen = open_shop(TREE);
    assert_lacks(screen_keys(screen, "zM"), "run");
    assert_cursor_after(screen, "ll", "▸ run");
    assert_cursor_after(screen, "w", "load");
    assert_cursor_after(screen, "*", "read");
    assert_cursor_after(screen, "hh", "▸ parse");
    assert_cursor_after(screen, "gggh", "compare");
    screen_close(screen);
}

TEST(bottom_up_shows_who_calls_the_function) {
    struct screen *screen = open_shop(TREE);
    assert_contains(screen_keys(screen, "/read<Enter>i"), "bottom-up");
    assert_contains(screen_cursor(screen), "30.0%");
    assert_cursor_after(screen, "j", "20.0%");
    assert_contains(screen_cursor(screen), "run");
    screen_close(screen);
}

TEST(a_function_without_self_cost_is_found_bottom_up) {
    struct screen *screen = SCREEN(80, 24, "-f", "load", shop());
    assert_cursor_after(screen, TREE "i", "load");
    screen_close(screen);
}

TEST(a_search_looks_inside_folds_and_leaves_them_alone_if_cancelled) {
    struct screen *screen = open_shop(TREE);
    assert_contains(screen_keys(screen, "/parse"), "└─▸ parse");
    assert_lacks(screen_keys(screen, "<Esc>"), "parse");
    assert_contains(screen_cursor(screen), "compare");
    assert_cursor_after(screen, "/read<Enter>", "20.0%");
    assert_cursor_after(screen, "n", "10.0%");
    screen_close(screen);
}

TEST(the_selected_function_carries_across_the_tabs) {
    struct screen *screen = open_shop(TREE);
    assert_cursor_after(screen, "k" FLAME, "sort");
    assert_cursor_after(screen, "k" GRAPH, "run");
    assert_cursor_after(screen, "h1gt", "main");
    assert_cursor_after(screen, "/idle<Enter>" TREE, "idle");
    assert_cursor_after(screen, FLAME, "idle");
    screen_close(screen);
}

TEST(flame_boxes_are_as_wide_as_their_cost) {
    struct screen *screen = SCREEN(60, 12, "--ascii", shop());
    screen->explorer->canvas.coloured = false;
    assert_contains(screen_keys(screen, FLAME),
                    "[main 75.0% --------------------------------][idle 25.0% --]\n"
                    "[run 65.0% ---------------------------][load]\n"
                    "[sort 40.0% -----------][read 20.0%]   [par~]\n"
                    "[compare 40.0% --------]               [read]\n");
    screen_close(screen);
}

TEST(the_flame_graph_is_walked_and_zoomed) {
    struct screen *screen = open_shop(FLAME);
    assert_cursor_after(screen, "kl", "read 20.0%");
    assert_cursor_after(screen, "kj", "read 20.0%");
    assert_cursor_after(screen, "kl", "load");
    assert_contains(screen_keys(screen, "<Enter>"), "zoomed to 10.0%");
    assert_lacks(screen_text(screen), "idle");
    assert_contains(screen_keys(screen, "-"), "zoomed to 75.0%");
    assert_contains(screen_keys(screen, "<Esc>"), "idle");
    assert_contains(screen_keys(screen, "<Enter><Enter>"), "Callers");
    screen_close(screen);
}

TEST(the_flame_graph_inverts_and_flips) {
    struct screen *screen = open_shop(FLAME "i");
    assert_contains(screen_line(screen, 2), "read 30.0%");
    screen_keys(screen, "a");
    assert_contains(screen_line(screen, -4), "read 30.0%");
    assert_cursor_after(screen, "k", "sort");
    screen_close(screen);
}

TEST(a_flame_search_counts_each_stack_once) {
    struct screen *screen = open_shop(FLAME);
    assert_contains(screen_keys(screen, "/read|load<Enter>"), "matches 30.0%");
    assert_contains(screen_emphasised(screen, STYLE_MATCH), "load");
    screen_close(screen);
}

TEST(a_call_too_narrow_for_a_box_can_be_selected_and_zoomed_to) {
    struct screen *screen =
        SCREEN(80, 24, "-f", "rare", scratch_file("rare.folded", "main;common 9999\nmain;rare 1\n"));
    assert_contains(screen_keys(screen, FLAME), "common");
    assert_cursor_after(screen, "<Enter>", "rare <0.1%");
    screen_close(screen);
}

TEST(a_qml_flame_graph_has_calls_and_keeps_compiling_apart) {
    struct screen *screen = SCREEN(200, 30, DASHBOARD);
    assert_contains(screen_keys(screen, FLAME), "create Window (main.qml:6) 48.7%  2 calls");
    // Compiling costs more than signal handlers do, and comes after them all the same.
    assert_cursor_after(screen, "l", "Repeater");
    screen_keys(screen, "l");
    assert_contains(screen_line(screen, -1), "signal onTriggered");
    screen_keys(screen, "$");
    assert_contains(screen_line(screen, -1), "compile");
    screen_close(screen);
}

TEST(a_compared_flame_graph_shows_changes_and_what_is_gone) {
    const char *base =
        scratch_file("base.folded", "main;run 5\nmain;run;sort;compare 20\nmain;run;log 50\nidle 25\n");
    struct screen *screen = SCREEN(120, 24, "--base", base, "-f", "run", shop());
    const char *text = screen_keys(screen, FLAME);
    assert_contains(text, "compare +20.0%");
    assert_contains(text, "read +20.0% new");
    assert_contains(text, "gone from here: log -50.0%");
    screen_close(screen);
}

TEST(estimates_are_labelled) {
    struct screen *screen = SCREEN(80, 24, CYCLES);
    assert_contains(screen_keys(screen, TREE), "estimated");
    assert_contains(screen_keys(screen, FLAME), "estimated");
    assert_contains(screen_keys(screen, GRAPH), "Callee map, estimated");
    assert_lacks(screen_text(screen), "graph, estimated");
    screen_close(screen);
}

TEST(the_call_graph_is_drawn_in_boxes_and_walked) {
    struct screen *screen = SCREEN(80, 24, "-f", "run", shop());
    const char *text = screen_keys(screen, GRAPH);
    assert_contains(text,
                    "┌ 65.0% ───────────────┐    ┌ 65.0% ───────────────┐    ┌ 40.0% ───────────────┐\n"
                    "│ main                 ├───→│ run                  ├─┬─→│ sort                 │\n");
    assert_cursor_after(screen, "lj", "read");
    assert_contains(screen_keys(screen, "<Enter>"), "self 30.0%");
    assert_contains(screen_keys(screen, "<C-o>"), "self 5.0%");
    assert_cursor_after(screen, "ll", "compare");
    screen_close(screen);
}

TEST(the_treemap_and_the_lists_lead_to_other_functions) {
    struct screen *screen = SCREEN(120, 40, "-f", "main", shop());
    assert_contains(screen_keys(screen, GRAPH), "All callees 6");
    assert_cursor_after(screen, "<Tab>", "run 65.0%");
    assert_cursor_after(screen, "j", "sort 40.0%");
    assert_contains(screen_keys(screen, "<Enter>"), "All callers 2");
    assert_contains(screen_keys(screen, "<Tab>j<Enter>"), "All callers 0");
    assert_contains(screen_keys(screen, ":function compare<Enter>"), "It calls nothing else.\n");
    screen_close(screen);
}

TEST(clicks_select_and_double_clicks_open) {
    struct screen *screen = open_shop(TREE);
    click(screen, MOUSE_PRESS, "load");
    click(screen, MOUSE_DOUBLE, "load");
    assert_contains(screen_text(screen), "parse");
    screen_keys(screen, FLAME);
    click(screen, MOUSE_PRESS, "sort");
    assert_contains(screen_cursor(screen), "sort");
    click(screen, MOUSE_DOUBLE, "sort");
    assert_contains(screen_text(screen), "zoomed to 40.0%");
    screen_keys(screen, GRAPH);
    click(screen, MOUSE_PRESS, "│ run");
    assert_contains(screen_line(screen, -1), "run");
    screen_close(screen);
}

TEST(a_stack_a_hundred_thousand_deep_is_drawn) {
    struct text stack = {0};
    text_add_repeated(&stack, "f;", 99999);
    text_add(&stack, "leaf 3\n");
    struct screen *screen = SCREEN(80, 24, "-f", "leaf", scratch_file("deep.folded", stack.data));
    assert_cursor_after(screen, TREE, "leaf");
    assert_contains(screen_text(screen), "depth 99999");
    assert_contains(screen_keys(screen, "i*"), "bottom-up  depth 99999");
    assert_cursor_after(screen, FLAME "gh", "leaf 100.0%");
    assert_contains(screen_keys(screen, GRAPH), "All callers 1");
    screen_close(screen);
    text_free(&stack);
}

TEST(the_tabs_say_when_nothing_is_left_and_recover) {
    static const char *const tabs[] = {TREE, FLAME, GRAPH};
    for (size_t i = 0; i < COUNT_OF(tabs); i++) {
        struct screen *screen = open_shop(tabs[i]);
        assert_contains(screen_keys(screen, ":ignore .<Enter>jlhk*gh<Enter>+-/a<Enter>"),
                        "Nothing that is selected");
        assert_contains(screen_keys(screen, "u"), "sort");
        screen_close(screen);
    }
}

TEST(no_keys_clicks_or_sizes_break_the_pictures) {
    static const char *const keys[] = {
        TREE,    FLAME,   GRAPH,   "h",      "j",         "k",        "l",         "j",     "l",
        "9j",    "9l",    "w",     "W",      "0",         "$",        "gg",        "G",     "gh",
        "*",     "+",     "-",     "i",      "a",         "zR",       "zM",        "zc",    "%",
        "r",     "c",     "x",     "f",      "u",         "u",        "n",         "<Tab>", "<Enter>",
        "<Esc>", "<C-o>", "<C-d>", "<C-w>o", "/e<Enter>", "/zz<Esc>", "&a<Enter>", "K<Esc>"};
    const char *const *const profiles[] = {
        ARGUMENTS(CYCLES), ARGUMENTS("--ascii", DASHBOARD),
        ARGUMENTS("--base", "tests/data/stacks/go-cpu-before.pb.gz", "tests/data/stacks/go-cpu-after.pb.gz")};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        struct screen *screen = screen_open(80, 24, profiles[i]);
        for (uint64_t step = 0; step < 1000; step++) {
            uint64_t random = hash_mix(i + 1, step), scale = random >> 60 < 4 ? 4 : 90;
            int x = (int)((random >> 16) % scale), y = (int)((random >> 32) % scale / 2);
            if (step % 25 == 0)
                screen_resize(screen, x + 1, y + 1);
            else if (step % 7 == 0)
                screen_mouse(screen, (enum mouse_kind)(random % (MOUSE_WHEEL_DOWN + 1)), x, y);
            else
                screen_keys(screen, keys[random % COUNT_OF(keys)]);
        }
        screen_resize(screen, 80, 24);
        assert_contains(screen_keys(screen, "<Esc>" FLAME), " Flame  ");
        screen_close(screen);
    }
}

static style paint_of(struct screen *screen, const char *text) {
    struct mouse at = screen_find(screen, text);
    return canvas_at(&screen->explorer->canvas, at.x, at.y)->style & PAINT_MASK;
}

TEST(objects_never_share_a_colour_while_the_palette_lasts) {
    struct text profile = {0};
    text_add(&profile, "# callgrind format\nevents: Ir\n");
    for (int i = 0; i < PALETTE_SIZE; i++)
        text_addf(&profile, "ob=lib%d.so\nfn=work_%c\n1 10\n", i, 'a' + i);
    struct screen *screen = SCREEN(160, 24, scratch_file("objects.callgrind", profile.data));
    screen_keys(screen, FLAME);
    bool used[PAINT_COUNT] = {0};
    for (int i = 0; i < PALETTE_SIZE; i++) {
        text_fail(&profile, "work_%c", 'a' + i);
        assert_false(used[paint_of(screen, profile.data)]);
        used[paint_of(screen, profile.data)] = true;
    }
    text_free(&profile);
    screen_close(screen);
}

TEST(in_a_huge_profile_the_indirect_lists_wait_until_the_keys_rest) {
    struct text stacks = {0};
    for (int i = 0; i < 20000; i++)
        text_addf(&stacks, "main;run;f%d 1\n", i);
    struct screen *screen = SCREEN(80, 24, "--function=main", scratch_file("wide.folded", stacks.data));
    assert_contains(screen_keys(screen, GRAPH), "All callees 20,001");
    screen_press(screen, (struct keystroke){.key = 'l'});
    assert_false(job_queue_is_idle(screen->explorer->jobs));
    assert_contains(screen_keys(screen, "hl"), "All callees 20,000");
    text_free(&stacks);
    screen_close(screen);
}

TEST(a_line_in_two_functions_names_them_in_the_summary) {
    scratch_file("both.c", "shared();\n");
    struct screen *screen =
        SCREEN(80, 24,
               scratch_file("both.callgrind",
                            "# callgrind format\nevents: Ir\nfl=both.c\nfn=first\n1 6\nfn=second\n1 4\n"));
    assert_contains(screen_keys(screen, "6gt"), "shared(); second");
    screen_close(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_opens_unfolded_down_to_the_selected_function),
        cmocka_unit_test(the_tree_folds_and_finds_forks_and_the_hottest_path),
        cmocka_unit_test(bottom_up_shows_who_calls_the_function),
        cmocka_unit_test(a_function_without_self_cost_is_found_bottom_up),
        cmocka_unit_test(a_search_looks_inside_folds_and_leaves_them_alone_if_cancelled),
        cmocka_unit_test(the_selected_function_carries_across_the_tabs),
        cmocka_unit_test(flame_boxes_are_as_wide_as_their_cost),
        cmocka_unit_test(the_flame_graph_is_walked_and_zoomed),
        cmocka_unit_test(the_flame_graph_inverts_and_flips),
        cmocka_unit_test(a_flame_search_counts_each_stack_once),
        cmocka_unit_test(a_call_too_narrow_for_a_box_can_be_selected_and_zoomed_to),
        cmocka_unit_test(a_qml_flame_graph_has_calls_and_keeps_compiling_apart),
        cmocka_unit_test(a_compared_flame_graph_shows_changes_and_what_is_gone),
        cmocka_unit_test(estimates_are_labelled),
        cmocka_unit_test(the_call_graph_is_drawn_in_boxes_and_walked),
        cmocka_unit_test(the_treemap_and_the_lists_lead_to_other_functions),
        cmocka_unit_test(clicks_select_and_double_clicks_open),
        cmocka_unit_test(a_stack_a_hundred_thousand_deep_is_drawn),
        cmocka_unit_test(the_tabs_say_when_nothing_is_left_and_recover),
        cmocka_unit_test(no_keys_clicks_or_sizes_break_the_pictures),
        cmocka_unit_test(objects_never_share_a_colour_while_the_palette_lasts),
        cmocka_unit_test(in_a_huge_profile_the_indirect_lists_wait_until_the_keys_rest),
        cmocka_unit_test(a_line_in_two_functions_names_them_in_the_summary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
