#include "prowl/read/live/live.h"

#include "prowl/base/clock.h"
#include "prowl/read/live/command.h"
#include "prowl/read/live/preamble.h"
#include "prowl/read/live/proc.h"
#include "prowl/read/live/pump.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROUND_MS = 100, NANOSECONDS_PER_MS = 1000000 };

struct live {
    struct text name, command_line;
    const char *save;
    int64_t deadline; // INT64_MAX if there is none
    id_vec pids;
    struct counters counters;
    struct live_command command;
    struct pump pump;
    int stream;
    pthread_t thread;
    bool has_thread;
    _Atomic enum pump_state state;
    atomic_bool is_unwanted;
};

static void complete_file(struct live *live) {
    struct pump *pump = &live->pump;
    off_t size = pump->file >= 0 && !pump->file_error ? lseek(pump->file, 0, SEEK_CUR) : 0;
    if (size <= 0)
        return;
    byte_vec header = {0};
    preamble_add_file_header(&header, &live->counters.attribute, (uint64_t)size);
    if (pwrite(pump->file, header.items, header.count, 0) < 0)
        pump->file_error = errno;
    VEC_FREE(&header);
}

static void *sample(void *context) {
    struct live *live = context;
    enum pump_state state = PUMP_RUNNING;
    while (state == PUMP_RUNNING) {
        int64_t left = (live->deadline - clock_nanoseconds()) / NANOSECONDS_PER_MS;
        state = left > 0 ? pump_turn(&live->pump, (int)MIN(left, ROUND_MS)) : PUMP_STOPPED;
        if (live->command.pid && live_command_check_end(&live->command))
            state = PUMP_NO_TASKS;
    }
    pump_stop(&live->pump);
    complete_file(live);
    counters_close(&live->counters);
    live_command_stop(&live->command, state == PUMP_NO_TASKS);
    live->state = state;
    pump_finish(&live->pump, &live->is_unwanted);
    return NULL;
}

static bool choose_frequency(const struct live_request *request, unsigned *frequency, struct text *error) {
    int64_t most = INT32_MAX;
    proc_kernel_setting("perf_event_max_sample_rate", &most);
    *frequency = request->frequency ? request->frequency : (unsigned)MIN(LIVE_DEFAULT_FREQUENCY, most);
    return *frequency <= most || text_fail(error,
                                           "the kernel allows %" PRId64
                                           " samples a second at most; give a lower --frequency, or raise "
                                           "kernel.perf_event_max_sample_rate",
                                           most);
}

// A thread's id stands for its process.
static void name_processes(struct live *live, const id_vec *asked) {
    id_vec *pids = &live->pids;
    VEC_EACH (const uint32_t, given, asked) {
        int64_t leader = proc_status_number(*given, "Tgid");
        uint32_t pid = leader > 0 ? (uint32_t)leader : *given;
        if (!id_vec_contains(pids, pid))
            VEC_PUSH(pids, pid);
    }
    proc_status(pids->items[0], "Name", &live->name);
    text_addf(&live->name, " (pid %u)", pids->items[0]);
    if (pids->count > 1)
        text_addf(&live->name, " and %zu more", pids->count - 1);
    proc_command(pids->items[0], &live->command_line);
}

static bool prepare_command(struct live *live, const struct live_request *request, struct text *error) {
    text_add_span(&live->name, span_basename(span_of(request->command[0])));
    for (char *const *argument = request->command; *argument; argument++)
        text_addf(&live->command_line, "%s%s", argument == request->command ? "" : " ", *argument);
    if (!live_command_prepare(&live->command, request->command, request->hides_output, error))
        return false;
    VEC_PUSH(&live->pids, (uint32_t)live->command.pid);
    return true;
}

static bool open_counters(struct live *live, const struct live_request *request, struct text *error) {
    if (!request->command)
        name_processes(live, &request->pids);
    else if (!prepare_command(live, request, error))
        return false;
    size_t required = live->pids.count;
    if (!request->command)
        proc_add_descendants(&live->pids);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    struct refusal refusal;
    bool opened = counters_open(&live->counters, &live->pids, required, &refusal);
    if (!opened) {
        counters_close(&live->counters);
        refusal_investigate(&refusal);
        live_refusal_explain(&refusal, error);
    }
    return opened;
}

static bool has_content(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

// Copies of stacks may hold secrets, so the file is its owner's alone. It is emptied only once sampling runs.
static bool open_outputs(struct live *live, bool replaces, struct text *error) {
    if (live->save && !replaces && has_content(live->save))
        return text_fail(error, "%s: exists; replace it with --force", live->save);
    int ends[2];
    live->pump.stop = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (live->pump.stop < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return text_fail(error, "can't make a pipe: %s; raise `ulimit -n`", strerror(errno));
    live->stream = ends[0];
    live->pump.pipe = ends[1];
    fcntl(live->pump.pipe, F_SETFL, O_NONBLOCK);
    if (live->save && (live->pump.file = open(live->save, O_WRONLY | O_CREAT | O_CLOEXEC, 0600)) < 0)
        return text_fail(error, "can't write %s: %s; give --save another place", live->save, strerror(errno));
    return true;
}

static bool begin(struct live *live, const struct live_request *request, struct text *error) {
    byte_vec *out = &live->pump.backlog;
    preamble_add_header(out, &live->counters.attribute, text_span(&live->command_line));
    if (!live->counters.attribute.exclude_kernel)
        preamble_add_kernel(out);
    int failure = request->command ? live_command_release(&live->command) : 0;
    if (failure)
        return text_fail(error, "can't run %s: %s; check its name and PATH", request->command[0],
                         strerror(failure));
    int64_t now = clock_nanoseconds();
    live->deadline = request->duration ? now + MIN(request->duration, INT64_MAX - now) : INT64_MAX;
    if (!request->command) {
        counters_switch(&live->counters, true);
        proc_add_descendants(&live->pids);
        preamble_add_processes(out, &live->pids, live->counters.attribute.mmap_data);
    }
    if (live->pump.file >= 0 && ftruncate(live->pump.file, 0) != 0 && errno != EINVAL) // EINVAL: not a file
        live->pump.file_error = errno;
    return true;
}

static void say_what_is_left_out(const struct live *live, struct diagnostics *diagnostics) {
    if (live->counters.attribute.exclude_kernel)
        diagnostics_add(diagnostics, SEVERITY_NOTE, live_name(live), 0,
                        "time in the kernel is not sampled; for that, run prowl with sudo, or `sudo sysctl "
                        "kernel.perf_event_paranoid=1`");
    if (live->counters.refused_count)
        diagnostics_add(
            diagnostics, SEVERITY_WARNING, live_name(live), 0,
            "%zu of its children are not sampled, as they have other privileges; run prowl with sudo",
            live->counters.refused_count);
}

// The thread takes no signal, so a closed pipe only fails its write.
static bool start_thread(struct live *live, struct text *error) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&live->thread, NULL, sample, live);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    live->has_thread = !failure;
    return !failure || text_fail(error, "can't start a thread: %s", strerror(failure));
}

struct live *live_start(const struct live_request *request, struct diagnostics *diagnostics) {
    struct live *live = NEW(struct live);
    live->save = request->save;
    live->stream = -1;
    live->pump = (struct pump){.counters = &live->counters, .pipe = -1, .file = -1, .stop = -1};
    struct text error = {0};
    unsigned frequency;
    bool is_ready =
        choose_frequency(request, &frequency, &error) &&
        (counters_init(&live->counters, frequency, request->unwinds, request->command) ||
         text_fail(&error, "prowl unwinds only x86-64 and arm64 code; leave out --unwind dwarf")) &&
        open_counters(live, request, &error) && open_outputs(live, request->replaces, &error) &&
        begin(live, request, &error);
    if (is_ready && start_thread(live, &error))
        return live;
    diagnostics_add(diagnostics, SEVERITY_ERROR, "", 0, "%s", text_string(&error));
    text_free(&error);
    live_finish(live, diagnostics);
    return NULL;
}

int live_take_stream(struct live *live, struct diagnostics *diagnostics) {
    int stream = live->stream;
    live->stream = -1;
    if (stream < 0)
        diagnostics_add(diagnostics, SEVERITY_ERROR, live_name(live), 0,
                        "its samples can be read only once; keep them with --save");
    else
        say_what_is_left_out(live, diagnostics);
    return stream;
}

const char *live_name(const struct live *live) {
    return text_string(&live->name);
}

const char *live_output_path(const struct live *live) {
    return live->command.output_path;
}

bool live_describe_end(const struct live *live, struct text *out) {
    enum pump_state state = live->state;
    if (state == PUMP_RUNNING)
        return false;
    text_addf(out, "%s ", live_name(live));
    if (live_command_describe_end(&live->command, out))
        return true;
    if (state == PUMP_STOPPED)
        text_add(out, "is no longer sampled, and runs on");
    else
        text_add(out, live->command.pid ? "has gained privileges, which ends sampling; run prowl with sudo"
                                        : "has ended");
    return true;
}

void live_stop(struct live *live) {
    int saved_errno = errno;
    eventfd_write(live->pump.stop, 1);
    errno = saved_errno;
}

static void say_how_it_ended(struct live *live, struct diagnostics *diagnostics) {
    struct text end = {0};
    if ((live->command.pid || live->state == PUMP_NO_TASKS) && live_describe_end(live, &end))
        diagnostics_add(diagnostics, SEVERITY_NOTE, "", 0, "%s", text_string(&end));
    text_free(&end);
    const char *output = live->command.output_path;
    if (output && has_content(output))
        diagnostics_add(diagnostics, SEVERITY_NOTE, "", 0, "its output is in %s", output);
    else if (output)
        unlink(output);
    if (live->pump.file >= 0 && close(live->pump.file) != 0 && !live->pump.file_error)
        live->pump.file_error = errno;
    if (live->pump.file_error)
        diagnostics_add(diagnostics, SEVERITY_ERROR, live->save, 0,
                        "%s, so it lacks the later samples; give --save a place with room",
                        strerror(live->pump.file_error));
}

void live_finish(struct live *live, struct diagnostics *diagnostics) {
    if (!live)
        return;
    live->is_unwanted = true;
    if (live->has_thread) {
        live_stop(live);
        pthread_join(live->thread, NULL);
    } else {
        counters_close(&live->counters);
        live_command_stop(&live->command, false);
        pump_finish(&live->pump, &live->is_unwanted);
    }
    if (live->stream >= 0)
        close(live->stream);
    say_how_it_ended(live, diagnostics);
    close(live->pump.stop);
    free(live->command.output_path);
    VEC_FREE(&live->pids);
    text_free(&live->name);
    text_free(&live->command_line);
    free(live);
}
