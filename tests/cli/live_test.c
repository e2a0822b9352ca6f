// Samples only processes that it starts. A test is skipped where the kernel refuses.
#include "prowl/read/live/refusal.h"
#include "support/run.h"
#include "support/test.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNTED "--format=tsv", "-e", "samples"

// Each function runs for 30 ms of CPU time. The arguments are the plugin and perhaps a file: then it starts
// one more thread, makes that file, and goes round until it is killed.
static const char program_source[] =
    "#include <dlfcn.h>\n#include <pthread.h>\n#include <stdio.h>\n#include <sys/wait.h>\n"
    "#include <time.h>\n#include <unistd.h>\n"
    "static long now(void) { struct timespec t; clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);\n"
    "    return t.tv_sec * 1000 + t.tv_nsec / 1000000; }\n"
    "#define WORK(name) __attribute__((noinline)) void *name(void *p) { long end = now() + 30;\\\n"
    "    while (now() < end) for (volatile int i = 0; i < 99999; i++); return p; }\n"
    "#ifdef PLUGIN\nWORK(in_plugin)\n#else\n"
    "WORK(in_main) WORK(in_old_thread) WORK(in_new_thread) WORK(in_child)\n"
    "void *old_thread(void *p) { for (;;) { in_old_thread(p); usleep(60000); } }\n"
    "int main(int count, char **arguments) { pthread_t thread;\n"
    "    if (count > 2) pthread_create(&thread, 0, old_thread, 0), fclose(fopen(arguments[2], \"w\"));\n"
    "    do { in_main(0); pthread_create(&thread, 0, in_new_thread, 0); pthread_join(thread, 0);\n"
    "        if (!fork()) _exit(in_child(0) != 0); wait(0);\n"
    "        void *plugin = dlopen(arguments[1], RTLD_NOW);\n"
    "        ((void *(*)(void *))dlsym(plugin, \"in_plugin\"))(0); dlclose(plugin);\n"
    "    } while (count > 2);\n"
    "    puts(\"said by the program\"); return 3; }\n#endif\n";

static void require_sampling(void) {
    struct refusal refusal = {.error = EACCES};
    refusal_investigate(&refusal);
    if (refusal.may_sample_itself)
        return;
    print_message("the kernel refuses perf_event_open here\n");
    skip();
}

static const char *program(const char *name, const char *frame_pointers) {
    require_sampling();
    require_program("cc");
    const char *source = scratch_file("work.c", program_source);
    output_of(RUN("cc", "-g", "-shared", "-fPIC", "-DPLUGIN", "-o", scratch_path("plugin.so"), source));
    output_of(RUN("cc", "-g", frame_pointers, "-pthread", "-o", scratch_path(name), source, "-ldl"));
    return scratch_path(name);
}

static pid_t start_forever(const char *const *arguments) {
    const char *ready = scratch_path("ready");
    unlink(ready);
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execvp(arguments[0], (char *const *)arguments);
        _exit(1);
    }
    for (int waited = 0; waited < 3000 && access(ready, F_OK) != 0; waited++)
        poll(NULL, 0, 10);
    return pid;
}

static void assert_unharmed_and_end(pid_t pid) {
    int status;
    assert_int_equal(waitpid(pid, &status, WNOHANG | WUNTRACED), 0);
    kill(pid, SIGKILL);
    waitpid(pid, &status, 0);
}

static void assert_all_work_is_seen(const char *report) {
    const char *names = columns_of(report, "name");
    const char *const wanted[] = {"in_main\n", "in_new_thread\n", "in_child\n", "in_plugin\n", "main\n"};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        assert_contains(names, wanted[i]);
}

TEST(a_command_is_sampled_with_its_threads_children_and_libraries) {
    const char *saved = scratch_file("saved.data", "an older file");
    struct outcome outcome = PROWL(COUNTED, "--force", "--save", saved, "--run", "--",
                                   program("work", "-fno-omit-frame-pointer"), scratch_path("plugin.so"));
    assert_all_work_is_seen(output_of(outcome));
    assert_lacks(outcome.out, "said by the program");
    assert_contains(outcome.err, "said by the program");
    assert_contains(outcome.err, "work exited with status 3");
    assert_string_equal(output_of(PROWL(COUNTED, saved)), outcome.out);
}

TEST(perf_reads_the_saved_file_with_the_same_figures) {
    require_program("perf");
    const char *saved = scratch_path("for-perf.data");
    const char *ours =
        columns_of(output_of(PROWL(COUNTED, "--save", saved, "--run", "--",
                                   program("work", "-fno-omit-frame-pointer"), scratch_path("plugin.so"))),
                   "self name");
    struct span rest =
        span_of(output_of(RUN("perf", "report", "-i", saved, "--stdio", "--quiet", "--no-children",
                              "--no-inline", "--call-graph=none", "--fields=sample,symbol")));
    int compared = 0;
    while (rest.length) {
        struct span line = span_take_line(&rest), count = span_take_word(&line),
                    name = span_take_last_word(&line);
        if (!span_starts_with(name, "in_") || span_find(line, "[k]"))
            continue;
        assert_contains(ours, formatted("%.*s|%.*s\n", SPAN_QUOTE(count), SPAN_QUOTE(name)));
        compared++;
    }
    assert_int_equal(compared, 4);
    assert_contains(output_of(RUN("perf", "report", "-i", saved, "--stdio", "--no-inline")), "# Children");
}

TEST(code_without_frame_pointers_has_callers_when_it_is_unwound) {
#if !defined(__x86_64__) && !defined(__aarch64__)
    skip();
#endif
    const char *stacks = output_of(PROWL("--report=folded", "--unwind=dwarf", "--run", "--",
                                         program("bare", "-fomit-frame-pointer"), scratch_path("plugin.so")));
    assert_contains(stacks, ";main;in_main ");
    assert_contains(stacks, ";main;in_plugin ");
}

TEST(a_running_process_is_sampled_unharmed_though_its_file_is_gone) {
    const char *path = program("gone", "-fno-omit-frame-pointer");
    pid_t pid = start_forever(ARGUMENTS(path, scratch_path("plugin.so"), scratch_path("ready")));
    unlink(path);
    struct outcome outcome = PROWL(COUNTED, "--duration=2s", formatted("--pid=%d", pid));
    struct outcome code = PROWL("--report=asm", "-f", "in_main", "--duration=2s", formatted("--pid=%d", pid));
    assert_unharmed_and_end(pid);
    assert_lacks(output_of(code), "can't find the binary");
    assert_all_work_is_seen(output_of(outcome));
    assert_contains(outcome.out, "in_old_thread");
}

static void require_mount_namespaces(void) {
    if (!RUN("sh", "-c", "unshare -m true").status)
        return;
    print_message("no mount namespace can be made here\n");
    skip();
}

TEST(a_containers_own_source_is_shown) {
    program("work", "-fno-omit-frame-pointer");
    require_mount_namespaces();
    const char *script =
        "cd \"$0\" && mkdir box && mount -t tmpfs none box && cp work.c box/boxed.c && "
        "cc -g -pthread -o box/boxed \"$0/box/boxed.c\" -ldl && exec box/boxed ./plugin.so ready";
    pid_t pid = start_forever(ARGUMENTS("unshare", "-m", "sh", "-c", script, scratch_path(".")));
    struct outcome outcome =
        PROWL("--report=source", "-f", "in_main", "--duration=2s", formatted("--pid=%d", pid));
    assert_unharmed_and_end(pid);
    assert_contains(output_of(outcome), "WORK(in_main)");
}

TEST(a_process_in_another_mount_namespace_is_named_from_its_own_files) {
    const char *path = program("outside/work", "-fno-omit-frame-pointer"),
               *inside = scratch_file("inside/x", "");
    require_mount_namespaces();
    // The shell outlasts the program, as a container does its short-lived processes.
    const char *script = "mount --bind \"${0%/*}\" \"${1%/*}\" && \"${1%/*}/work\" \"$2\"; sleep 2";
    assert_all_work_is_seen(output_of(PROWL(COUNTED, "--run", "--", "unshare", "-m", "sh", "-c", script, path,
                                            inside, scratch_path("plugin.so"))));
}

TEST(a_duration_ends_the_command) {
    struct outcome outcome =
        PROWL(COUNTED, "--duration=1s", "--run", "--", program("work", "-fno-omit-frame-pointer"),
              scratch_path("plugin.so"), scratch_path("ready"));
    assert_contains(output_of(outcome), "in_main");
    assert_contains(outcome.err, "work was ended with the sampling");
}

static void assert_refused(struct outcome outcome, int status, const char *cause) {
    assert_int_equal(outcome.status, status);
    assert_contains(outcome.err, cause);
}

TEST(what_cannot_be_sampled_is_refused_with_its_cause) {
    require_sampling();
    const char *kept = scratch_file("kept.data", "kept");
    assert_refused(PROWL("--pid=2000000000", "--save", kept), 1, "no running process has the pid 2000000000");
    assert_refused(PROWL("--save", kept, "--run", "true"), 1, "exists; replace it with --force");
    assert_refused(PROWL("--force", "--save", kept, "--run", "--", "no-such-program"), 1,
                   "can't run no-such-program");
    assert_true(span_is(file_content(kept), "kept"));
    assert_refused(PROWL("--frequency=2000000000", "--run", "true"), 1, "kernel.perf_event_max_sample_rate");
    assert_refused(PROWL("--save=/nowhere/x", "--run", "--", "touch", scratch_path("ran")), 1,
                   "can't write /nowhere/x");
    assert_int_not_equal(access(scratch_path("ran"), F_OK), 0);
    assert_refused(PROWL("--save=/dev/full", "--run", "true"), 1, "No space left");
}

TEST(wrong_usage_is_named) {
    assert_refused(PROWL("--pid=12,x"), 2, "not a list of pids");
    assert_refused(PROWL("--run"), 2, "needs a command");
    assert_refused(PROWL("--pid=2000000000", "--run", "true"), 2, "not both");
    assert_refused(PROWL("--pid=2000000000", "a.data"), 2, "takes no file");
    assert_refused(PROWL("--duration=1s", "a.data"), 2, "need --pid or --run");
    const char *base = scratch_file("runs/old", "main 1\n");
    assert_refused(PROWL("--force", "--base", base, "--save", base, "--run", "true"), 2,
                   "change the baseline");
    assert_refused(PROWL("--base", scratch_path("runs"), "--save", scratch_path("runs/new"), "--run", "true"),
                   2, "change the baseline");
    assert_refused(PROWL("--unwind=lbr", "--run", "true"), 2, "choose fp or dwarf");
}

static const char *explanation(struct refusal refusal) {
    struct text message = {0};
    live_refusal_explain(&refusal, &message);
    const char *copy = formatted("%s", message.data);
    text_free(&message);
    return copy;
}

TEST(each_refusal_by_the_kernel_has_its_own_cure) {
    assert_contains(explanation((struct refusal){EACCES, .paranoia = 3}),
                    "sysctl kernel.perf_event_paranoid=2");
    assert_contains(explanation((struct refusal){EACCES, .paranoia = 4, .is_filtered = true}),
                    "paranoid is 4");
    assert_contains(
        explanation((struct refusal){EACCES, .pid = 9, .may_sample_itself = true, .owner = 33, .user = 1000}),
        "process 9 belongs to another user (uid 33)");
    assert_contains(explanation((struct refusal){EACCES, .may_sample_itself = true}), "SYS_PTRACE");
    assert_contains(explanation((struct refusal){EPERM, .is_of_buffer = true}), "ulimit -l");
    assert_contains(explanation((struct refusal){.error = EMFILE}), "ulimit -Hn");
    assert_contains(explanation((struct refusal){.error = ENOSYS}), "CONFIG_PERF_EVENTS");
}

// Last, as this test program keeps the filter.
TEST(a_containers_seccomp_filter_is_named) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(rules), rules}) != 0)
        skip();
    assert_refused(PROWL("--run", "true"), 1, "--cap-add PERFMON");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_command_is_sampled_with_its_threads_children_and_libraries),
        cmocka_unit_test(perf_reads_the_saved_file_with_the_same_figures),
        cmocka_unit_test(code_without_frame_pointers_has_callers_when_it_is_unwound),
        cmocka_unit_test(a_running_process_is_sampled_unharmed_though_its_file_is_gone),
        cmocka_unit_test(a_containers_own_source_is_shown),
        cmocka_unit_test(a_process_in_another_mount_namespace_is_named_from_its_own_files),
        cmocka_unit_test(a_duration_ends_the_command),
        cmocka_unit_test(what_cannot_be_sampled_is_refused_with_its_cause),
        cmocka_unit_test(wrong_usage_is_named),
        cmocka_unit_test(each_refusal_by_the_kernel_has_its_own_cure),
        cmocka_unit_test(a_containers_seccomp_filter_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
