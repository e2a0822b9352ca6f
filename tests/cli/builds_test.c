// Inlined code, rebuilt binaries and mangled names, with samples at known places of binaries built here.
#include "prowl/read/load.h"
#include "prowl/symbols/elf_file.h"
#include "prowl/view/code/listing.h"
#include "support/recording.h"
#include "support/screen.h"
#include "support/test.h"

#include <sys/time.h>

#define PROGRAM                                                                                              \
    "#define AT(label) __asm__ volatile(#label \": nop\" ::: \"memory\")\n"                                  \
    "#define INLINE static inline __attribute__((always_inline))\n"                                          \
    "__attribute__((noinline)) void leaf(void) { AT(in_leaf); }\n"                                           \
    "INLINE void inner(void) { AT(in_inner); }\n"                                                            \
    "INLINE void middle(void) {\n"                                                                           \
    "    inner();\n"                                                                                         \
    "    leaf(); AT(after_leaf);\n"                                                                          \
    "}\n"                                                                                                    \
    "int main(void) {\n"                                                                                     \
    "    AT(in_main);\n"                                                                                     \
    "    middle();\n"                                                                                        \
    "}\n"

static const char *compile(const char *folder, const char *code) {
    require_program("cc");
    require_program("objdump");
    setenv("HOME", scratch_path(formatted("%s/home", folder)), 1);
    unsetenv("DEBUGINFOD_URLS");
    const char *binary = scratch_path(formatted("%s/app", folder));
    output_of(RUN("cc", "-g", "-O1", "-fpie", "-pie", "-Wl,--build-id=sha1", "-o", binary,
                  scratch_file(formatted("%s/app.c", folder), code)));
    return binary;
}

static const char *record(const char *name, const char *binary, unsigned in_inner) {
    return RECORDING(name, binary, {in_inner, {"in_inner"}}, {20, {"in_main"}},
                     {4, {"in_leaf", "after_leaf"}});
}

static const char *sampled(const char *folder) {
    return record(formatted("%s/perf.data", folder), compile(folder, PROGRAM), 30);
}

TEST(inlined_code_counts_for_its_host_unless_it_is_asked_for) {
    const char *profile = sampled("hosts");
    assert_string_equal(REPORT("name self inclusive", profile), "main|50|54\nleaf|4|4\n");
    assert_contains(REPORT("name file", profile), formatted("main|%s\n", scratch_path("hosts/app.c")));
    assert_string_equal(REPORT("name self inclusive", "--inline", profile),
                        "inner|30|30\nmain|20|54\nleaf|4|4\nmiddle|0|34\n");
    assert_string_equal(REPORT("name inclusive", "--report=callers", "-f", "leaf", "--inline", profile),
                        "middle|4\n");
}

TEST(a_line_that_calls_inlined_code_has_its_cost_either_way) {
    const char *profile = sampled("lines");
    assert_string_equal(REPORT("line self inclusive", "--report=source", "-f", "main", profile),
                        "4|30|30\n6|0|30\n7|0|4\n10|20|20\n11|0|34\n");
    assert_string_equal(REPORT("line self inclusive", "--report=source", "-f", "main", "--inline", profile),
                        "10|20|20\n11|0|34\n");
    assert_contains(output_of(PROWL("--report=source", "-f", "main", profile)), "-> middle  [inlined]");
}

TEST(hidden_inlined_code_costs_the_line_that_calls_it) {
    assert_string_equal(
        REPORT("line self", "--report=source", "-f", "main", "--hide=^inner$", sampled("hidden")),
        "6|30\n7|0\n10|20\n11|0\n");
}

TEST(a_call_from_inlined_code_is_on_its_instruction_either_way) {
    const char *profile = sampled("calls");
    const char *folded = REPORT("address inclusive text", "--report=asm", "-f", "main", profile);
    assert_contains(folded, "<leaf>");
    assert_string_equal(REPORT("address inclusive text", "--report=asm", "-f", "main", "--inline", profile),
                        folded);
}

static struct table *pane_of(const char *profile, const char *function) {
    struct choices choices = {0};
    choices_add(&choices, RULE_FOLD_INTERRUPTS, "");
    struct load_request request = {0};
    VEC_PUSH(&request.names, alloc_string(profile));
    struct diagnostics diagnostics = {0};
    struct loaded *loaded = loaded_new(load_profile(&request, &diagnostics, NULL), &diagnostics);
    const struct result *result = result_new(loaded, &choices, &(struct code_paths){0});
    struct query query = {result_find_function(result, function, NULL), .interactive = true};
    struct table *table = listing_view_nearest(result, &query, LISTING_SOURCE);
    choices_free(&choices);
    result_release(result);
    loaded_release(loaded);
    string_vec_free(&request.names);
    return table;
}

// "SUBJECT @ LINE", then what there is to say of that row.
static const char *first_sight(const char *profile, const char *function) {
    struct table *table = pane_of(profile, function);
    const struct listing *listing = table->data;
    struct text details = {0};
    listing_describe_row(table, table->start_row, &details);
    const char *text =
        formatted("%s%s%s @ %u\n%s", listing->lacks_code ? "empty: " : "",
                  listing->mode == LISTING_ASSEMBLY ? "assembly: " : "", text_string(&table->subject),
                  table_row(table, table->start_row).line, text_string(&details));
    text_free(&details);
    table_free(table);
    return text;
}

TEST(a_pane_opens_on_the_call_of_inlined_code_and_tells_its_chain) {
    assert_string_equal(
        first_sight(sampled("chain"), "main"),
        "main @ 11\nin inner, app.c:4\n  inlined into middle, app.c:6\n  inlined into main, app.c:11\n");
}

TEST(in_a_call_graph_inlined_code_counts_for_the_line_before_it) {
    const char *source = scratch_file("guess/a.c", "one();\ntwo();\nthree();\n");
    const char *graph =
        formatted("events: Ir\nfl=%s\nfn=f\n1 8\n2 1\nfi=a.h\n9 30\nfe=%s\n3 5\n", source, source);
    assert_contains(first_sight(scratch_file("guess/graph", graph), "f"), "f @ 2\n");
}

TEST(without_source_a_pane_shows_assembly_and_without_that_nothing) {
    const char *profile = sampled("bare");
    output_of(RUN("rm", scratch_path("bare/app.c")));
    assert_contains(first_sight(profile, "leaf"), "assembly: leaf; can't find app.c @ 3\ncan't find");
    assert_contains(first_sight(scratch_file("bare/folded", "main;leaf 3\n"), "leaf"), "empty: leaf @ 0");
}

TEST(without_source_a_pane_shows_the_line_that_leads_to_the_function) {
    const char *source =
        scratch_file("nearest/words.c", "void insert() {\n    print(a);\n    print(b);\n}\n");
    const char *stacks = "";
    static const struct {
        int weight, line;
        const char *leaf;
    } samples[] = {{90, 2, "write"}, {2, 2, "strlen"}, {8, 3, "strlen"}};
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        stacks = formatted("%sapp 1 1.0: %d cycles:\n\t1 %s (/gone/libc)\n\t2 print (/gone/libc)\n\t3 insert "
                           "(/gone/app)\n  %s:%d\n\n",
                           stacks, samples[i].weight, samples[i].leaf, source, samples[i].line);
    assert_contains(first_sight(scratch_file("nearest/stacks", stacks), "strlen"),
                    "called from insert, words.c:3 @ 3\n");
    const char *graph = formatted("events: Ir\nfl=%s\nfn=insert\n2 50\ncfi=gone.S\ncfn=strlen\ncalls=1 9\n3 "
                                  "8\nfl=gone.S\nfn=strlen\n9 8\n",
                                  source);
    assert_contains(first_sight(scratch_file("nearest/graph", graph), "strlen"),
                    "called from insert, words.c:3 @ 3\ncan't find gone.S");
}

TEST(a_caller_that_accounts_for_almost_nothing_stands_in_for_nothing) {
    const char *source = scratch_file("slight/a.c", "lookup();\n");
    for (int other = 20; other <= 200; other *= 10) {
        const char *graph =
            formatted("events: Ir\nfl=%s\nfn=main\ncfi=gone.c\ncfn=lookup\ncalls=1 9\n1 5\nfl=gone.c\n"
                      "fn=start\ncfn=lookup\ncalls=1 9\n2 %d\nfn=lookup\n9 %d\n",
                      source, other, other + 5);
        assert_contains(first_sight(scratch_file("slight/graph", graph), "lookup"),
                        other == 20 ? "called from main" : "empty: lookup");
    }
}

TEST(a_pane_has_one_row_for_all_interrupts_and_a_report_has_each) {
    const char *source = scratch_file("interrupted/a.c", "one();\ntwo();\n"), *stacks = "";
    static const char *const entries[] = {"asm_sysvec_apic_timer_interrupt", "asm_common_interrupt",
                                          "asm_exc_page_fault"};
    for (int i = 0; i < 3; i++)
        stacks = formatted("%sapp 1 1.0: %d cycles:\n\tffffffff81000000 %s ([kernel.kallsyms])\n\t3 main "
                           "(/gone/app)\n  %s:%d\n\n",
                           stacks, 1 << i, entries[i], source, 1 + i % 2);
    const char *profile = scratch_file("interrupted/stacks", stacks), *rows = "";
    struct table *table = pane_of(profile, "main");
    for (size_t row = 0; row < table->rows.count; row++) {
        int inclusive = (int)table_keyed_cell(table, row, "inclusive").integer;
        rows = formatted("%s%d %s\n", rows, inclusive, table_keyed_cell(table, row, "text").text);
    }
    table_free(table);
    assert_string_equal(
        rows, "5 one();\n4   -> asm_exc_page_fault\n2 two();\n3 -> [interrupts]  (anywhere above)\n");
    assert_contains(REPORT("name inclusive", "--report=callees", "-f", "main", profile),
                    "asm_common_interrupt|2\n");
}

TEST(a_pane_lists_only_the_hottest_parts_of_a_stripped_program_and_a_report_lists_all) {
    enum { PLACES = 20, LISTED = 16 };
    const char *code = "int main(void) {}\n";
    struct made_sample samples[PLACES];
    for (unsigned i = 0; i < PLACES; i++) {
        code = formatted("%s__asm__(\".text; at%u: nop; .balign 8192\");\n", code, i);
        samples[i] = (struct made_sample){i + 1, {formatted("at%u", i)}};
    }
    const char *binary = compile("stripped", code);
    const char *profile = made_recording("stripped/perf.data", binary, samples, PLACES);
    output_of(RUN("strip", binary));
    struct table *table = pane_of(profile, "[app]");
    const struct listing *listing = table->data;
    int64_t sum = 0;
    VEC_EACH (const struct entry, entry, &listing->entries)
        sum += entry->annotated.self[SIDE_CURRENT];
    assert_int_equal(sum, (PLACES + PLACES - LISTED + 1) * LISTED / 2);
    assert_contains(text_string(&table->note), "only its hottest parts are listed");
    table_free(table);
    assert_contains(REPORT("self", "--report=asm", "-f", "[app]", profile), "1\n2\n3\n4\n5\n");
}

TEST(the_summary_says_how_much_has_no_lines) {
    const char *profile = scratch_file(
        "lineless", "events: Ir\nob=/bin/app\nfl=a.c\nfn=f\n1 60\nob=/lib/c.so\nfl=???\nfn=g\n0 40\n");
    assert_contains(output_of(PROWL("--report=summary", profile)), "40% has no lines, most of all in c.so");
}

TEST(a_rebuilt_binary_gives_no_name_or_line_and_a_warning) {
    const char *profile = sampled("rebuilt");
    compile("rebuilt", "\n" PROGRAM);
    struct outcome outcome = PROWL("--format=tsv", profile);
    assert_string_equal(columns_of(outcome.out, "name self"), "[app]|54\n");
    assert_contains(outcome.err, "app was rebuilt");
    assert_contains(outcome.err, "perf's cache");
    assert_string_equal(REPORT("text", "--report=asm", profile), "\n\n\n\n");
}

static const char *id_of(const char *binary) {
    struct text id = {0};
    file_build_id(binary, &id);
    const char *kept = formatted("%s", text_string(&id));
    text_free(&id);
    return kept;
}

static void make_old(const char *path, time_t seconds) {
    assert_int_equal(utimes(path, (struct timeval[]){{seconds, 0}, {seconds, 0}}), 0);
}

// Records a baseline, keeps its binary in perf's cache, adds two lines at the top and records again.
static void record_around_an_edit(const char *folder, const char **before, const char **after) {
    const char *binary = compile(folder, PROGRAM), *id = id_of(binary);
    *before = record(formatted("%s-old/perf.data", folder), binary, 30);
    make_old(*before, 1000);
    output_of(RUN("mv", binary,
                  scratch_path(formatted("%s/home/.debug/.build-id/%.2s/%s/elf", folder, id, id + 2))));
    scratch_file(formatted("server/buildid/%s/source%s.c", id, binary), PROGRAM);
    *after = record(formatted("%s/perf.data", folder), compile(folder, "// one\n// two\n" PROGRAM), 70);
}

#define CHANGED_LINES(before, after) REPORT("line delta_self", "--report=lines", "--base", before, after)

TEST(a_baseline_s_lines_follow_their_text_if_its_source_is_beside_it) {
    const char *before, *after;
    record_around_an_edit("copied", &before, &after);
    const char *summary = REPORT("section delta where", "--report=summary", "--base", before, after);
    assert_contains(summary, "function|40|");
    assert_lacks(summary, "\nline|");
    scratch_file("copied-old/app.c", PROGRAM);
    assert_string_equal(CHANGED_LINES(before, after), "6|40\n");
    assert_contains(REPORT("section delta where", "--report=summary", "--base", before, after),
                    "line|40|app.c:6\n");
}

TEST(a_baseline_s_source_may_come_from_debuginfod) {
    require_program("debuginfod-find");
    const char *before, *after;
    record_around_an_edit("served", &before, &after);
    setenv("DEBUGINFOD_CACHE_PATH", scratch_path("served/cache"), 1);
    setenv("DEBUGINFOD_URLS", formatted("file://%s", scratch_path("server")), 1);
    assert_string_equal(CHANGED_LINES(before, after), "6|40\n");
    assert_contains(REPORT("section delta where", "--report=summary", "--base", before, after),
                    "line|40|app.c:6\n");
}

static const char *profile_of(const char *folder, const char *code, const char *costs) {
    const char *source = scratch_file(formatted("%s/a.c", folder), code);
    make_old(source, 1000);
    return scratch_file(formatted("%s/out", folder), formatted("events: Ir\nfl=%s\nfn=f\n%s", source, costs));
}

TEST(lines_that_were_replaced_pair_up_and_those_that_are_gone_have_none) {
    const char *before = profile_of("one", "a\nb\nc\ngone\nd\ne\n", "1 1\n2 2\n3 3\n4 4\n5 5\n6 6\n"),
               *after = profile_of("two", "new\n  a\nB\nc\nd\nnew\ne\n", "2 1\n3 9\n4 3\n5 5\n7 6\n");
    assert_string_equal(REPORT("line self base_self", "--report=source", "--base", before, after),
                        "0|0|4\n2|1|1\n3|9|2\n4|3|3\n5|5|5\n7|6|6\n");
}

TEST(a_source_from_before_the_baseline_keeps_its_line_numbers) {
    const char *before =
        scratch_bytes("same/before", file_content(profile_of("same", "a\nb\n", "1 1\n2 2\n")));
    assert_contains(REPORT("section delta where", "--report=summary", "--base", before,
                           profile_of("same", "a\nb\n", "1 1\n2 9\n")),
                    "line|7|a.c:2\n");
}

TEST(mangled_names_are_demangled_in_any_format_and_overloads_stay_apart) {
    const char *const profiles[] = {scratch_file("folded", "_Z3puti 5\n_Z3putd 3\n"),
                                    scratch_file("graph", "events: Ir\nfn=_Z3puti\n1 5\nfn=_Z3putd\n1 3\n")};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        assert_string_equal(REPORT("name self", profiles[i]), "put(int)|5\nput(double)|3\n");
        assert_string_equal(REPORT("self", "--report=source", "-f", "_Z3putd", profiles[i]), "3\n");
    }
}

TEST(overloads_from_a_symbol_table_are_told_apart_by_their_parameters) {
    const char *binary = compile("overloads", "void _Z3puti(void) { __asm__(\"in_int: nop\"); }\n"
                                              "void _Z3putd(void) { __asm__(\"in_double: nop\"); }\n"
                                              "int main(void) {}\n");
    struct screen *screen =
        SCREEN(100, 30, RECORDING("overloads/perf.data", binary, {5, {"in_int"}}, {3, {"in_double"}}));
    assert_contains(screen_text(screen), "put (int)");
    assert_contains(screen_text(screen), "put (double)");
    assert_contains(screen_keys(screen, "K"), "Parameters  (int)");
    screen_close(screen);
}

TEST(objdump_takes_arguments_even_if_its_path_has_blanks) {
    const char *profile = sampled("flavour"), *log = scratch_path("flavour/log");
    const char *objdump =
        scratch_file("flavour/my tools/objdump", formatted("#!/bin/sh\necho \"$@\" >'%s'\n", log));
    output_of(RUN("chmod", "+x", objdump));
    output_of(PROWL("--report=asm", "--objdump", formatted("%s -M intel", objdump), profile));
    assert_contains(file_content(log).data, "-M intel -d");
    assert_contains(REPORT("text", "--report=asm", "--objdump", "--wide", profile), "nop");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inlined_code_counts_for_its_host_unless_it_is_asked_for),
        cmocka_unit_test(a_line_that_calls_inlined_code_has_its_cost_either_way),
        cmocka_unit_test(hidden_inlined_code_costs_the_line_that_calls_it),
        cmocka_unit_test(a_call_from_inlined_code_is_on_its_instruction_either_way),
        cmocka_unit_test(a_pane_opens_on_the_call_of_inlined_code_and_tells_its_chain),
        cmocka_unit_test(in_a_call_graph_inlined_code_counts_for_the_line_before_it),
        cmocka_unit_test(without_source_a_pane_shows_assembly_and_without_that_nothing),
        cmocka_unit_test(without_source_a_pane_shows_the_line_that_leads_to_the_function),
        cmocka_unit_test(a_caller_that_accounts_for_almost_nothing_stands_in_for_nothing),
        cmocka_unit_test(a_pane_has_one_row_for_all_interrupts_and_a_report_has_each),
        cmocka_unit_test(a_pane_lists_only_the_hottest_parts_of_a_stripped_program_and_a_report_lists_all),
        cmocka_unit_test(the_summary_says_how_much_has_no_lines),
        cmocka_unit_test(a_rebuilt_binary_gives_no_name_or_line_and_a_warning),
        cmocka_unit_test(a_baseline_s_lines_follow_their_text_if_its_source_is_beside_it),
        cmocka_unit_test(a_baseline_s_source_may_come_from_debuginfod),
        cmocka_unit_test(lines_that_were_replaced_pair_up_and_those_that_are_gone_have_none),
        cmocka_unit_test(a_source_from_before_the_baseline_keeps_its_line_numbers),
        cmocka_unit_test(mangled_names_are_demangled_in_any_format_and_overloads_stay_apart),
        cmocka_unit_test(overloads_from_a_symbol_table_are_told_apart_by_their_parameters),
        cmocka_unit_test(objdump_takes_arguments_even_if_its_path_has_blanks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
