// The section recorder. It records once in a process, so each test runs in a child and prowl reads the file.
#include "prowl/sections.h"
#include "support/run.h"
#include "support/test.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>

// A chunk holds 62 sections.
enum { CHUNK_BYTES = 2048, PLENTY = 1 << 20, THREADS = 4 };

#define CALLS(file) REPORT("name calls", "--sort=name", file)

static void require(bool condition) {
    if (!condition)
        _exit(1);
}

static const char *record(void (*program)(void)) {
    const char *path = scratch_path("sections.json");
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        program();
        exit(prowl_sections_write(path) != 0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    return path;
}

static void repeat(const char *name, int times) {
    for (int i = 0; i < times; i++) {
        PROWL_SECTION(name);
    }
}

static void nest(void) {
    require(prowl_sections_start(PLENTY) == 0);
    PROWL_SECTION("outer");
    prowl_section_begin("middle");
    repeat("inner", 200);
    prowl_section_end();
}

TEST(sections_nest_across_chunks) {
    const char *file = record(nest);
    assert_string_equal(REPORT("depth name calls", "--report=tree", file),
                        "0|outer|1\n1|middle|1\n2|inner|200\n");
    assert_string_equal(PROWL("--report", file).err, "");
}

static void *work_and_exit(void *name) {
    prowl_sections_name_thread(name);
    repeat("work", 100);
    pthread_exit(NULL);
}

static void run_threads_one_by_one(void) {
    require(prowl_sections_start(PLENTY) == 0);
    for (int i = 0; i < 2; i++) {
        char name[32];
        snprintf(name, sizeof name, "worker %d", i);
        pthread_t thread;
        require(pthread_create(&thread, NULL, work_and_exit, name) == 0 && pthread_join(thread, NULL) == 0);
    }
}

TEST(threads_that_have_exited_are_kept_with_their_names) {
    const char *file = record(run_threads_one_by_one);
    assert_string_equal(REPORT("name count", "--report=tracks", file),
                        "worker 0 (1)|100\nworker 1 (2)|100\n");
    assert_string_equal(REPORT("name calls", "--thread=2", file), "work|100\n");
}

static void start_and_stop(void) {
    prowl_section_begin("begun before the start");
    require(prowl_sections_start(PLENTY) == 0);
    prowl_section_begin("ended while stopped");
    prowl_sections_stop();
    prowl_section_end();
    repeat("stopped", 1);
    require(prowl_sections_start(0) == 0);
    prowl_section_begin("outer");
    prowl_sections_stop();
    prowl_section_begin("skipped");
    require(prowl_sections_start(0) == 0);
    repeat("inner", 1);
    prowl_section_end();
    repeat("inner", 1);
    prowl_section_end();
    prowl_section_end();
    prowl_section_end(); // one too many
    repeat("last", 1);
}

TEST(only_sections_begun_while_recording_count) {
    const char *file = record(start_and_stop);
    assert_string_equal(REPORT("name depth", "--report=slices", file),
                        "ended while stopped|0\nouter|0\ninner|1\ninner|1\nlast|0\n");
    assert_string_equal(PROWL("--report", file).err, "");
}

static void overfill(void) {
    require(prowl_sections_start(CHUNK_BYTES) == 0);
    PROWL_SECTION("outer");
    repeat("inner", 70);
    pthread_t thread;
    require(pthread_create(&thread, NULL, work_and_exit, "late") == 0 && pthread_join(thread, NULL) == 0);
}

TEST(a_full_buffer_drops_later_sections_and_counts_them) {
    const char *file = record(overfill);
    assert_string_equal(CALLS(file), "inner|61\nouter|1\n");
    // 9 inner sections, and the 100 of the thread that found no room.
    assert_contains(PROWL("--report", file).err, "dropped 109 sections");
}

static void *start_and_work(void *finished) {
    require(prowl_sections_start(PLENTY) == 0);
    repeat("work", 5000);
    ++*(atomic_int *)finished;
    return NULL;
}

static void write_while_threads_record(void) {
    pthread_t threads[THREADS];
    atomic_int finished = 0;
    for (int i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, start_and_work, &finished) == 0);
    do
        require(prowl_sections_write("/dev/null") == 0);
    while (finished < THREADS);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

TEST(threads_may_start_record_and_write_at_once) {
    assert_string_equal(REPORT("count", "--report=tracks", record(write_while_threads_record)),
                        "5000\n5000\n5000\n5000\n");
}

static void leave_open(void) {
    require(prowl_sections_start(PLENTY) == 0);
    prowl_section_begin("open");
    repeat("closed", 1);
}

TEST(a_section_still_open_is_written_without_an_end) {
    const char *file = record(leave_open);
    assert_string_equal(REPORT("depth name", "--report=tree", file), "0|open\n1|closed\n");
    assert_string_not_equal(PROWL("--report", file).err, "");
}

static void use_odd_names(void) {
    require(prowl_sections_start(PLENTY) == 0);
    // 46 bytes, so the limit of 47 falls inside the last character.
    prowl_sections_name_thread("0123456789012345678901234567890123456789012345é");
    repeat("say \"é\"\\\n", 1);
}

TEST(names_are_escaped_and_cut_between_characters) {
    const char *file = record(use_odd_names);
    assert_contains(file_content(file).data, "\"say \\u0022é\\u0022\\u005c\\u000a\"");
    assert_contains(REPORT("name", file), "say \"é\"");
    assert_string_equal(REPORT("name", "--report=tracks", file),
                        "0123456789012345678901234567890123456789012345 (1)\n");
}

static void fail_to_start_and_write(void) {
    require(prowl_sections_start(CHUNK_BYTES - 1) == -1 && errno == EINVAL);
    require(prowl_sections_write("tests") == -1 && errno == EISDIR);
    repeat("unrecorded", 1);
}

TEST(failures_set_errno_and_record_nothing) {
    assert_lacks(file_content(record(fail_to_start_and_write)).data, "unrecorded");
}

TEST(the_measured_overhead_is_taken_out) {
    const char *file = record(nest);
    long long time = atoll(REPORT("self", "--report=parts", file));
    long long corrected = atoll(REPORT("self", "--report=parts", "--event=corrected", file));
    assert_in_range(corrected, 0, time - 1);
}

// Programs that users would build

static const char *compile(const char *compiler, const char *standard, const char *option,
                           const char *source) {
    require_program(compiler);
    const char *object = formatted("%s.o", scratch_path(span_basename(span_of(source)).data));
    output_of(RUN(compiler, standard, option, "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic",
                  "-Werror", "-Iinclude", "-c", source, "-o", object));
    return object;
}

// Returns the path of the sections.json that it may write.
static const char *link_and_run(const char *linker, const char *first_object, const char *second_object) {
    const char *program = scratch_path("program");
    remove(scratch_path("sections.json"));
    output_of(RUN(linker, "-pthread", "-o", program, first_object, second_object));
    output_of(run_command((struct command){.arguments = ARGUMENTS(program), .directory = scratch_path(".")}));
    return scratch_path("sections.json");
}

static void assert_c_and_cxx_share_a_recording(const char *cc, const char *cxx) {
    const char *c = scratch_file("library.c", "#include <prowl/sections.h>\n"
                                              "void library(void) { PROWL_SECTION(__func__); }\n");
    const char *cpp = scratch_file("main.cpp", "#include <prowl/sections.h>\n"
                                               "extern \"C\" void library();\n"
                                               "int main() {\n"
                                               "    prowl_sections_start(1 << 16);\n"
                                               "    try {\n"
                                               "        PROWL_SECTION(\"throws\");\n"
                                               "        library();\n"
                                               "        throw 1;\n"
                                               "    } catch (int) {\n"
                                               "        PROWL_SECTION(\"catches\");\n"
                                               "    }\n"
                                               "    return prowl_sections_write(\"sections.json\");\n"
                                               "}\n");
    const char *file =
        link_and_run(cxx, compile(cc, "-std=c11", "-O0", c), compile(cxx, "-std=c++11", "-O2", cpp));
    assert_string_equal(REPORT("name depth", "--report=slices", file), "throws|0\nlibrary|1\ncatches|0\n");
}

TEST(c_and_cxx_files_share_a_recording_with_gcc) {
    assert_c_and_cxx_share_a_recording("gcc", "g++");
}

TEST(c_and_cxx_files_share_a_recording_with_clang) {
    assert_c_and_cxx_share_a_recording("clang", "clang++");
}

TEST(a_section_has_the_line_where_it_begins) {
    const char *source = scratch_file("lines.c", "#include <prowl/sections.h>\n"
                                                 "int main(void) {\n"
                                                 "    prowl_sections_start(1 << 16);\n"
                                                 "    { PROWL_SECTION(\"twice\"); }\n"
                                                 "    prowl_section_begin(\"twice\");\n"
                                                 "    prowl_section_end();\n"
                                                 "    return prowl_sections_write(\"sections.json\");\n"
                                                 "}\n");
    const char *file = link_and_run("cc", compile("cc", "-std=c11", "-O2", source), NULL);
    assert_contains(file_content(file).data, "lines.c:4\"}");
    assert_contains(file_content(file).data, "lines.c:5\"}");
    assert_string_equal(CALLS(file), "twice|2\n");
}

TEST(files_of_the_first_header_still_open) {
    assert_string_equal(REPORT("name self calls", "tests/data/sections/sections-1.json"),
                        "outer|516|1\ninner|244|2\n");
}

TEST(code_built_with_the_first_header_shares_the_recording) {
    scratch_file("first.h", output_of(RUN("gzip", "-dc", "tests/data/sections/sections-1.h.gz")));
    const char *const headers[] = {"\"first.h\"", "<prowl/sections.h>"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        const char *library =
            formatted("#include %s\nvoid library(void) { PROWL_SECTION(__func__); }\n", headers[i]);
        const char *program = formatted("#include %s\nvoid library(void);\n"
                                        "int main(void) {\n"
                                        "    prowl_sections_start(1 << 16);\n"
                                        "    { PROWL_SECTION(__func__); library(); }\n"
                                        "    return prowl_sections_write(\"sections.json\");\n"
                                        "}\n",
                                        headers[1 - i]);
        const char *file =
            link_and_run("cc", compile("cc", "-std=c11", "-O2", scratch_file("library.c", library)),
                         compile("cc", "-std=c11", "-O2", scratch_file("main.c", program)));
        assert_string_equal(REPORT("name depth", "--report=slices", file), "main|0\nlibrary|1\n");
    }
}

TEST(the_example_records_both_its_threads) {
    const char *file = link_and_run("cc", compile("cc", "-std=c11", "-O2", "src/examples/sections.c"), NULL);
    assert_string_equal(CALLS(file), "count_primes|2\nis_prime|50000\nwait for the worker|1\n");
}

TEST(compiled_out_it_leaves_nothing_behind) {
    require_program("nm");
    const char *object = compile("cc", "-std=c11", "-DPROWL_NO_SECTIONS", "src/examples/sections.c");
    const char *symbols = output_of(RUN("nm", object));
    assert_contains(symbols, "count_primes");
    assert_lacks(symbols, "prowl");
    assert_lacks(symbols, "clock_gettime");
    assert_int_equal(access(link_and_run("cc", object, NULL), F_OK), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_nest_across_chunks),
        cmocka_unit_test(threads_that_have_exited_are_kept_with_their_names),
        cmocka_unit_test(only_sections_begun_while_recording_count),
        cmocka_unit_test(a_full_buffer_drops_later_sections_and_counts_them),
        cmocka_unit_test(threads_may_start_record_and_write_at_once),
        cmocka_unit_test(a_section_still_open_is_written_without_an_end),
        cmocka_unit_test(names_are_escaped_and_cut_between_characters),
        cmocka_unit_test(failures_set_errno_and_record_nothing),
        cmocka_unit_test(the_measured_overhead_is_taken_out),
        cmocka_unit_test(c_and_cxx_files_share_a_recording_with_gcc),
        cmocka_unit_test(c_and_cxx_files_share_a_recording_with_clang),
        cmocka_unit_test(a_section_has_the_line_where_it_begins),
        cmocka_unit_test(files_of_the_first_header_still_open),
        cmocka_unit_test(code_built_with_the_first_header_shares_the_recording),
        cmocka_unit_test(the_example_records_both_its_threads),
        cmocka_unit_test(compiled_out_it_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
