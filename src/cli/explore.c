#include "prowl/cli/explore.h"

#include "prowl/cli/messages.h"
#include "prowl/cli/open.h"
#include "prowl/cli/print.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

// What a shell reports for a program that Ctrl-C has ended.
enum { STATUS_CANCELLED = 128 + SIGINT };

static void take_snapshot(void *context, struct snapshot snapshot) {
    const struct load_wishes *wishes = context;
    wishes->take(wishes->context,
                 (struct partial){loaded_new(snapshot.profile, &snapshot.diagnostics), snapshot.done,
                                  snapshot.total, snapshot.rate, snapshot.lost});
}

// It borrows from both.
static struct load_request request_for(const struct exploration *exploration,
                                       const struct load_wishes *wishes) {
    struct load_request request = exploration->options->load;
    request.paths = &wishes->code_paths;
    request.left_out = wishes->left_out;
    request.places_later = wishes->hurried;
    request.earlier = wishes->earlier ? wishes->earlier->profile : NULL;
    request.listener = (struct listener){wishes->take ? take_snapshot : NULL, (void *)wishes};
    if (wishes->file) {
        request.names = (string_vec){(char **)&wishes->file, 1, 0};
        request.source.open = NULL;
    }
    return request;
}

static struct loaded *load(void *context, const struct load_wishes *wishes, struct diagnostics *errors) {
    struct load_request request = request_for(context, wishes);
    return open_files(&request, errors);
}

static bool check(void *context, const struct result *result, struct query *query,
                  struct diagnostics *errors) {
    struct exploration *exploration = context;
    exploration->status = check_result(result, exploration->options, query, errors);
    return exploration->status == STATUS_DONE;
}

static uint64_t fingerprint(void *context, const struct load_wishes *wishes) {
    struct load_request request = request_for(context, wishes);
    return load_fingerprint(&request);
}

static void describe_end(void *context, struct text *out) {
    live_describe_end(((struct exploration *)context)->options->live, out);
}

static bool names_a_pipe(const string_vec *names) {
    struct stat status;
    VEC_EACH (char *const, name, names)
        if (strcmp(*name, "-") == 0 || (stat(*name, &status) == 0 && S_ISFIFO(status.st_mode)))
            return true;
    return false;
}

struct explorer_request exploration_request(struct exploration *exploration) {
    struct options *options = exploration->options;
    bool piped =
        options->live || names_a_pipe(&options->load.names) || names_a_pipe(&options->load.baselines);
    struct text_style style = options->report.style;
    // Percentages of two different totals don't subtract to the change beside them; amounts do.
    if (options->load.baselines.count && !options->cost_style_given)
        style.costs = COST_BOTH;
    return (struct explorer_request){.load = load,
                                     .check = check,
                                     .fingerprint = fingerprint,
                                     .is_stream = piped || options->load.source.open,
                                     .one_thread = options->jobs == 1,
                                     .context = exploration,
                                     .sampled = options->live ? live_name(options->live) : NULL,
                                     .output_path = options->live ? live_output_path(options->live) : NULL,
                                     .describe_end = options->live ? describe_end : NULL,
                                     .query = options->query,
                                     .style = style,
                                     .costs_chosen = options->cost_style_given,
                                     .precision_chosen = options->precision_given,
                                     .choices = &options->choices,
                                     .code_paths = &options->code_paths,
                                     .ascii = options->ascii,
                                     .no_mouse = options->no_mouse,
                                     .watch = options->watch,
                                     .config = options->config,
                                     .commands = options->commands};
}

int explore(struct options *options) {
    struct exploration exploration = {options, STATUS_BAD_INPUT};
    struct explorer_request request = exploration_request(&exploration);
    struct diagnostics errors = {0};
    enum explorer_outcome outcome = explorer_run(&request, &errors);
    if (outcome == EXPLORER_CANCELLED && options->live)
        return STATUS_CANCELLED;
    if (outcome == EXPLORER_CANCELLED)
        _exit(STATUS_CANCELLED);
    if (outcome == EXPLORER_LOAD_FAILED)
        say_diagnostics(&errors, options->report.style.charset);
    diagnostics_free(&errors);
    if (outcome == EXPLORER_CANNOT_DRAW)
        return print_report(options);
    return outcome == EXPLORER_DONE ? STATUS_DONE : exploration.status;
}
