// Which files a command line stands for, and what is said about those that can't be read.
#include "prowl/read/load.h"
#include "prowl/report/save.h"
#include "support/run.h"
#include "support/test.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *dump(int pid, int part, int cost) {
    return formatted("# callgrind format\npid: %d\npart: %d\nevents: Ir\nfn=work\n1 %d\n", pid, part, cost);
}

static const char *aged(const char *path, time_t when) {
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){{when, 0}, {when, 0}}, 0), 0);
    return path;
}

// Two runs: 812 has an empty first file and dumps of 1 and 2; 900 has dumps of 10 and 20, and is newer.
static int record_two_runs(void **state) {
    (void)state;
    aged(scratch_file("runs/callgrind.out.812", ""), 100);
    aged(scratch_file("runs/callgrind.out.812.1", dump(812, 1, 1)), 100);
    aged(scratch_file("runs/callgrind.out.812.2-02", dump(812, 2, 2)), 100);
    aged(scratch_file("runs/callgrind.out.900.1", dump(900, 1, 10)), 200);
    aged(scratch_file("runs/callgrind.out.900", dump(900, 2, 20)), 201);
    scratch_file("runs/notes.txt", "Slow since build 41\nAsk about issue 7\nand nothing else\n");
    scratch_file("runs/Makefile", "JOBS = 4\n");
    return 0;
}

static struct outcome in(const char *directory, const char *name) {
    return run_command((struct command){ARGUMENTS(prowl_path(), "--format=tsv", name),
                                        .directory = scratch_path(directory)});
}

static const char *self_of(struct outcome outcome) {
    return columns_of(output_of(outcome), "self");
}

TEST(with_no_name_the_newest_profile_opens_with_all_its_dumps) {
    struct outcome outcome = in("runs", NULL);
    assert_string_equal(self_of(outcome), "30\n");
    assert_contains(outcome.err, "callgrind.out.900, in 2 dumps");
}

TEST(with_no_profile_in_sight_it_says_how_to_record_one) {
    scratch_file("bare/main.c", "int main(void) { return 0; }\n");
    struct outcome outcome = in("bare", NULL);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "valgrind --tool=callgrind");
}

TEST(an_empty_or_missing_prefix_stands_for_its_dumps) {
    assert_string_equal(self_of(in("runs", "callgrind.out.812")), "3\n");
    assert_string_equal(self_of(in("runs", "callgrind.out")), "33\n");
    assert_int_equal(in("runs", "callgrind.out.81").status, 1);
}

TEST(one_dump_of_several_says_that_there_are_more) {
    struct outcome outcome = in("runs", "callgrind.out.900");
    assert_string_equal(self_of(outcome), "20\n");
    assert_contains(outcome.err, "one of 2 dumps");
}

TEST(a_directory_gives_its_profiles_and_no_file_counts_twice) {
    assert_string_equal(REPORT("self", scratch_path("runs"), scratch_path("runs/../runs/callgrind.out.900")),
                        "33\n");
}

TEST(a_profile_without_costs_does_not_keep_its_directory_from_opening) {
    scratch_file("some/a", "events: Ir\nfn=work\n1 7\n");
    scratch_file("some/b", "{\"traceEvents\":[]}");
    struct outcome outcome = PROWL("--format=tsv", scratch_path("some"));
    assert_string_equal(self_of(outcome), "7\n");
    assert_contains(outcome.err, "it was skipped");
}

TEST(formats_mix) {
    const char *folded = scratch_file("mix.folded", "main;work 5\n");
    assert_string_equal(
        REPORT("name total", "--report=events", scratch_path("runs/callgrind.out.900"), folded),
        "Ir|20\nsamples|5\n");
}

TEST(a_pipe_is_read_with_or_without_a_dash) {
    struct command command = {ARGUMENTS(prowl_path(), "--format=tsv"),
                              .input = scratch_path("runs/callgrind.out.900")};
    assert_string_equal(self_of(run_command(command)), "20\n");
    command.arguments = ARGUMENTS(prowl_path(), "--format=tsv", "-");
    assert_string_equal(self_of(run_command(command)), "20\n");
}

static void assert_refused(const char *path, const char *cause) {
    struct outcome outcome = PROWL(path);
    assert_int_equal(outcome.status, 1);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, formatted("prowl: %s: %s", path, cause));
    assert_string_equal(strchr(outcome.err, '\n'), "\n");
}

TEST(what_is_no_profile_gets_one_line_with_the_cause) {
    assert_refused(scratch_path("absent"), "No such file");
    assert_refused(scratch_file("empty", ""), "is empty");
    assert_refused(scratch_file("blank", "\r\n\n"), "is empty");
    assert_refused(scratch_file("prose", "Dear all,\nhello.\n"), "is not a profile");
    assert_refused(scratch_bytes("wide", SPAN("\xff\xfe"
                                              "e\0v\0")),
                   "is UTF-16");
    assert_refused(prowl_path(), "is a program");
    assert_refused(scratch_file("lz4", "\x04\x22\x4d\x18\x64\x40"), "is compressed with lz4");
    assert_refused(scratch_file("cr", "# tracer: nop\r#\r"), "has lines that end in CR alone");
    assert_refused(scratch_file("chatter", "==7== Callgrind\n==7== Command: app\nevents: Ir\nfn=f\n1 1\n"),
                   "has other text above the profile; open it with `tail -n +3 < ");
}

static const char *packed(const char *packer, const char *path) {
    require_program(packer);
    const char *result = formatted("%s.%s", path, packer);
    output_of(RUN("sh", "-c", "\"$0\" -c <\"$1\" >\"$2\"", packer, path, result));
    return result;
}

TEST(compressed_files_open_in_place_and_appended_members_count) {
    const char *const packers[] = {"gzip", "zstd", "xz", "bzip2"};
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        const char *once = packed(packers[i], scratch_file("stacks", "a;b 7\n"));
        assert_string_equal(REPORT("name self", once), "b|7\na|0\n");
        output_of(RUN("sh", "-c", "cat \"$0\" \"$0\" >\"$0\".twice", once));
        assert_string_equal(REPORT("name self", formatted("%s.twice", once)), "b|14\na|0\n");
    }
}

TEST(a_gzip_checksum_that_fails_is_reported) {
    struct span bytes = file_content(packed("gzip", scratch_file("sum", "a;b 7\n")));
    ((char *)bytes.data)[bytes.length - 8] ^= 1;
    assert_contains(PROWL(scratch_bytes("damaged", bytes)).err, "cut or damaged");
}

TEST(a_byte_order_mark_and_crlf_change_nothing) {
    assert_string_equal(REPORT("name self", scratch_file("saved", "\xef\xbb\xbf"
                                                                  "events: Ir\r\nfn=work\r\n1 4\r\n")),
                        "work|4\n");
    assert_string_equal(REPORT("name inclusive", scratch_file("joined", BYTE_ORDER_MARK
                                                              "a;b 1\r\n" BYTE_ORDER_MARK "a;b 2\r\n")),
                        "b|3\na|3\n");
}

TEST(zeros_after_gzip_data_are_no_damage) {
    const char *path = packed("gzip", scratch_file("padded", "a;b 7\n"));
    output_of(RUN("sh", "-c", "head -c 512 /dev/zero >>\"$0\"", path));
    assert_string_equal(PROWL(path).err, "");
}

TEST(each_of_several_files_keeps_its_own_clock_and_warnings) {
    scratch_file("own/a", "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":100,\"dur\":2}, 1, 1]");
    scratch_file("own/b", "[{\"ph\":\"X\",\"name\":\"b\",\"ts\":900,\"dur\":3}, 1]");
    scratch_file("own/c", "some words\n");
    scratch_file("own/d", "more words\n");
    struct outcome outcome =
        PROWL("--format=tsv", "--report=functions", "--range=0ns..2500ns", scratch_path("own"));
    assert_string_equal(columns_of(output_of(outcome), "name self"), "b|2500\na|2000\n");
    assert_contains(outcome.err, "own/a:1: an event is not an object; skipped it (2 times)\n");
    assert_contains(outcome.err, "own/b:1: an event is not an object; skipped it\n");
    assert_contains(outcome.err, "own/c (2 times)\n");
}

TEST(an_event_in_two_units_is_never_summed_silently) {
    const char *micro = scratch_file("units/micro", "event: T : time (in us)\nevents: T\nfn=work\n1 4\n");
    const char *milli = scratch_file("units/milli", "event: T : time (in ms)\nevents: T\nfn=work\n1 4\n");
    struct outcome outcome = PROWL("--report=functions", micro, milli);
    assert_int_not_equal(outcome.status, 0);
    assert_contains(outcome.err, "has \"T\" in ms, but an earlier file or dump has it in us");
    assert_int_not_equal(PROWL("--report=functions", "--base", micro, milli).status, 0);

    // Without periods, perf's samples count 1 each instead of nanoseconds.
    const char *periods = scratch_file("units/periods", "app 7 1.5: 1000 cpu-clock:\n\t10 work (/app)\n\n");
    const char *counts = scratch_file("units/counts", "app 7 1.5: cpu-clock:\n\t10 work (/app)\n\n");
    outcome = PROWL("--report=functions", periods, counts);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "\"cpu-clock\" is in ns in some of the input and has no unit in the rest");
}

TEST(an_export_keeps_the_unit_of_its_original) {
    const char *trace = scratch_file("export/trace", "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":2}]");
    const char *dump = scratch_file("export/dump", output_of(PROWL("--report=callgrind", trace)));
    assert_string_equal(REPORT("name unit", "--report=events", dump), "time|ns\n");
    assert_string_equal(PROWL("--report=functions", "--base", dump, trace).err, "");
}

TEST(an_export_that_is_killed_leaves_nothing_behind) {
    const char *folder = scratch_path("killed/");
    struct profile *profile = profile_new();
    struct saved_file file;
    struct text error = {0};
    pid_t child = fork();
    if (child == 0) {
        if (save_begin(&file, formatted("%sout", folder), false, profile, &error))
            (void)(fputs("half", file.stream), fflush(file.stream), raise(SIGKILL));
        _exit(1);
    }
    int status;
    assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    assert_true(save_begin(&file, formatted("%sout", folder), false, profile, &error));
    save_abandon(&file);
    assert_string_equal(output_of(RUN("ls", "-A", folder)), "");
    profile_free(profile);
}

static struct outcome shell(const char *directory, const char *script) {
    return run_command((struct command){
        ARGUMENTS("sh", "-c", formatted("prowl() { \"$0\" --format=tsv \"$@\"; }; %s", script), prowl_path()),
        .directory = scratch_path(directory)});
}

TEST(an_archive_opens_like_a_directory_also_from_a_pipe) {
    const char *const scripts[] = {
        "tar cf a.tar runs && prowl a.tar",
        "tar czf a.tgz runs && prowl a.tgz",
        "tar cf - --format=v7 runs | xz | prowl",
        "zip -qr a.zip runs && prowl a.zip",
        "zip -qr0 - runs | cat | prowl",
        "cp -r runs p && gzip p/c* && cp p/*900.1.gz p/._x && ln p/*900.gz p/link && tar c p | prowl"};
    require_program("zip");
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        struct outcome outcome = shell(".", scripts[i]);
        assert_string_equal(self_of(outcome), "33\n");
        assert_contains(outcome.err, "skipped what is not a profile");
    }
}

TEST(an_archive_that_is_cut_or_holds_no_profile_says_so) {
    scratch_file("cut/a", "a;b 1\n");
    scratch_file("cut/b", "words\n");
    struct outcome outcome =
        shell("cut", "seq 9999 | sed 's/.*/a;c& 0/' >c; tar c a c | head -c 9000 | prowl -n1");
    assert_string_equal(self_of(outcome), "1\n");
    assert_contains(outcome.err, "the archive is cut");
    assert_contains(shell("cut", "tar c b | prowl").err, "is an archive with no profile in it");
    assert_contains(shell("cut", "tar cf t a; tar rf t a; prowl t").err, "holds a more than once");
    assert_contains(shell("cut", "prowl t --force -o t").err, "t: is the profile itself");
}

TEST(an_archive_among_a_directorys_files_does_not_count_them_twice) {
    scratch_file("beside/a", "a 1\na;a 1\n");
    struct outcome outcome = shell("beside", "tar cf a.tar a; prowl .");
    assert_string_equal(self_of(outcome), "2\n");
    assert_contains(outcome.err, "skipped, as it is an archive");
}

TEST(files_that_are_left_out_neither_count_nor_change_the_fingerprint) {
    const char *own = scratch_file("watched/dump.1", dump(1, 1, 5));
    struct load_request request = {0};
    VEC_PUSH(&request.names, alloc_string(scratch_path("watched/dump")));
    VEC_PUSH(&request.left_out, alloc_string(scratch_path("watched/./dump.2")));
    uint64_t before = load_fingerprint(&request);
    scratch_file("watched/dump.2", dump(1, 2, 5));
    assert_true(load_fingerprint(&request) == before && before > LOAD_FINGERPRINT_MISSING);
    VEC_PUSH(&request.names, alloc_string(scratch_path("watched")));
    struct diagnostics diagnostics = {0};
    struct profile *profile = load_profile(&request, &diagnostics, NULL);
    assert_int_equal(profile->recordings.count, 1);
    unlink(own);
    assert_int_equal(load_fingerprint(&request), LOAD_FINGERPRINT_MISSING);
    profile_free(profile);
    diagnostics_free(&diagnostics);
    string_vec_free(&request.names);
    string_vec_free(&request.left_out);
}

TEST(an_export_beside_its_source_gets_a_warning) {
    const char *source = scratch_file("exported/a.folded", "main;work 5\n");
    output_of(PROWL("--report=callgrind", "-o", scratch_path("exported/b.callgrind"), source));
    assert_contains(PROWL("--report", scratch_path("exported")).err, "their costs count twice");
    assert_int_equal(remove(source), 0);
    assert_lacks(PROWL("--report", scratch_path("exported")).err, "twice");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_name_the_newest_profile_opens_with_all_its_dumps),
        cmocka_unit_test(with_no_profile_in_sight_it_says_how_to_record_one),
        cmocka_unit_test(an_empty_or_missing_prefix_stands_for_its_dumps),
        cmocka_unit_test(one_dump_of_several_says_that_there_are_more),
        cmocka_unit_test(a_directory_gives_its_profiles_and_no_file_counts_twice),
        cmocka_unit_test(a_profile_without_costs_does_not_keep_its_directory_from_opening),
        cmocka_unit_test(formats_mix),
        cmocka_unit_test(a_pipe_is_read_with_or_without_a_dash),
        cmocka_unit_test(what_is_no_profile_gets_one_line_with_the_cause),
        cmocka_unit_test(compressed_files_open_in_place_and_appended_members_count),
        cmocka_unit_test(a_gzip_checksum_that_fails_is_reported),
        cmocka_unit_test(a_byte_order_mark_and_crlf_change_nothing),
        cmocka_unit_test(zeros_after_gzip_data_are_no_damage),
        cmocka_unit_test(each_of_several_files_keeps_its_own_clock_and_warnings),
        cmocka_unit_test(an_event_in_two_units_is_never_summed_silently),
        cmocka_unit_test(an_export_keeps_the_unit_of_its_original),
        cmocka_unit_test(an_export_that_is_killed_leaves_nothing_behind),
        cmocka_unit_test(an_archive_opens_like_a_directory_also_from_a_pipe),
        cmocka_unit_test(an_archive_that_is_cut_or_holds_no_profile_says_so),
        cmocka_unit_test(an_archive_among_a_directorys_files_does_not_count_them_twice),
        cmocka_unit_test(files_that_are_left_out_neither_count_nor_change_the_fingerprint),
        cmocka_unit_test(an_export_beside_its_source_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, record_two_runs, NULL);
}
