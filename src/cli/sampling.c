#include "prowl/cli/sampling.h"

#include "prowl/cli/messages.h"
#include "prowl/model/selection.h"
#include "prowl/read/live/proc.h"
#include "prowl/symbols/regular_file.h"

#include <libgen.h>
#include <signal.h>

#define REPORT_DURATION INT64_C(5000000000)

bool parse_pids(struct options *options, const char *argument, struct text *error) {
    struct span rest = span_trim(span_of(argument));
    do { // `pidof` puts spaces between them, and `pgrep` newlines
        int64_t pid;
        if (!span_take_integer(&rest, &pid) || pid <= 0 || pid > INT32_MAX)
            return text_fail(error, "'%s' is not a list of pids, such as 812,813", argument);
        VEC_PUSH(&options->sampling.pids, (uint32_t)pid);
        span_skip(&rest, ",");
    } while ((rest = span_trim_start(rest)).length);
    return true;
}

bool parse_duration(struct options *options, const char *argument, struct text *error) {
    return parse_time(span_of(argument), &options->sampling.duration, error) &&
           (options->sampling.duration > 0 || text_fail(error, "--duration must be above 0"));
}

bool parse_frequency(struct options *options, const char *argument, struct text *error) {
    int64_t frequency = 0;
    bool valid = choose_number(span_of(argument), INT32_MAX, &frequency, error);
    options->sampling.frequency = (unsigned)frequency;
    return valid && (frequency || text_fail(error, "--frequency must be above 0"));
}

bool parse_unwind(struct options *options, const char *argument, struct text *error) {
    options->sampling.unwinds = strcmp(argument, "dwarf") == 0;
    return options->sampling.unwinds || strcmp(argument, "fp") == 0 ||
           text_fail(error, "there is no way to unwind called '%s'; choose fp or dwarf", argument);
}

static bool is_saved_into_baseline(const struct options *options) {
    char *copy = alloc_string(options->sampling.save);
    const char *folder = dirname(copy);
    bool found = false;
    VEC_EACH (char *const, baseline, &options->load.baselines)
        found |= is_same_file(*baseline, options->sampling.save) || is_same_file(*baseline, folder);
    free(copy);
    return found;
}

bool check_sampling(struct options *options, struct text *error) {
    struct live_request *sampling = &options->sampling;
    string_vec *names = &options->load.names;
    if (!wants_sampling(options))
        return !(sampling->duration || sampling->frequency || sampling->unwinds || sampling->save) ||
               text_fail(error, "--duration, --frequency, --unwind and --save need --pid or --run");
    if (options->runs && sampling->pids.count)
        return text_fail(error, "give --pid or --run, not both");
    if (sampling->save && is_saved_into_baseline(options))
        return text_fail(error, "--save would change the baseline; choose another place");
    if (!options->runs)
        return !names->count ||
               text_fail(error, "--pid takes no file; to compare with one, give it to --base");
    if (!names->count)
        return text_fail(error, "--run needs a command: prowl --run -- ./app ARGUMENT");
    VEC_RESERVE(names, names->count + 1);
    names->items[names->count] = NULL;
    sampling->command = names->items;
    return true;
}

static struct live *_Atomic interruptible;

static void stop_sampling(int signal_number) {
    (void)signal_number;
    struct live *live = interruptible;
    if (live)
        live_stop(live); // NOLINT(bugprone-signal-handler): it only writes to a descriptor
}

// The first Ctrl-C gives the report on what has been sampled; a second ends prowl.
static void stop_on_signals(struct live *live) {
    interruptible = live;
    struct sigaction action = {.sa_handler = stop_sampling, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static int open_stream(void *live, struct diagnostics *diagnostics) {
    return live_take_stream(live, diagnostics);
}

int run_sampling(struct options *options, bool is_report, int (*show)(struct options *options)) {
    struct live_request *request = &options->sampling;
    request->hides_output = !is_report;
    request->replaces = options->force;
    if ((is_report || options->load.baselines.count) && !request->command && !request->duration)
        request->duration = REPORT_DURATION;
    struct diagnostics said = {0};
    struct live *live = options->live = live_start(request, &said);
    int status = STATUS_BAD_INPUT;
    if (live) {
        options->load.source = (struct load_source){live_name(live), open_stream, live};
        if (request->pids.count == 1) // of several, one's files could pass for another's
            proc_add_code_paths(request->pids.items[0], &options->code_paths);
        if (is_report)
            stop_on_signals(live);
        status = show(options);
        interruptible = options->live = NULL;
        live_finish(live, &said);
    }
    if (status == STATUS_DONE && diagnostics_have(&said, SEVERITY_ERROR))
        status = STATUS_BAD_INPUT;
    say_diagnostics(&said, options->report.style.charset);
    diagnostics_free(&said);
    return status;
}
