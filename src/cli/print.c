#include "prowl/cli/print.h"

#include "prowl/cli/budget.h"
#include "prowl/cli/messages.h"
#include "prowl/cli/open.h"
#include "prowl/cli/progress_bar.h"
#include "prowl/report/save.h"
#include "prowl/sections.h"
#include "prowl/view/views.h"

#include <errno.h>
#include <unistd.h>

enum { TEXT_ROWS = 30 };

static struct report_request complete_request(const struct options *options) {
    struct report_request request = options->report;
    if (!request.view)
        request.view = "functions";
    if (!options->limit_given && request.format == REPORT_TEXT && !report_is_export(request.view))
        request.limit = TEXT_ROWS;
    if (!options->cost_style_given)
        request.style.costs = COST_BOTH;
    request.width = options->output ? 0 : terminal_columns(STDOUT_FILENO);
    return request;
}

struct opened {
    const struct result *result; // NULL on failure
    struct query query;
    int status;
};

static bool write_report(const struct options *options, const struct report_request *request,
                         struct opened *opened, struct text *error) {
    PROWL_SECTION("report");
    if (!options->output) {
        report_write(stdout, opened->result, &opened->query, request);
        return (fflush(stdout) == 0 && !ferror(stdout)) ||
               text_fail(error, "can't write the report: %s", strerror(errno));
    }
    struct saved_file file;
    if (!save_begin(&file, options->output, options->force, opened->result->profile, error))
        return false;
    report_write(file.stream, opened->result, &opened->query, request);
    return save_commit(&file, error);
}

struct load_job {
    struct job job;
    const struct options *options;
    struct opened opened;
    struct diagnostics diagnostics;
};

static void load(struct job *job) {
    struct load_job *loading = (struct load_job *)job;
    const struct options *options = loading->options;
    struct loaded *loaded = open_files(&options->load, &loading->diagnostics);
    struct opened *opened = &loading->opened;
    *opened = (struct opened){NULL, options->query, STATUS_BAD_INPUT};
    if (!loaded)
        return;
    PROWL_SECTION("compute costs");
    const struct result *result = result_new(loaded, &options->choices, &options->code_paths);
    loaded_release(loaded);
    opened->status = check_result(result, options, &opened->query, &loading->diagnostics);
    if (opened->status == STATUS_DONE)
        opened->result = result;
    else
        result_release(result);
}

int print_report(struct options *options) {
    const struct text_style *style = &options->report.style;
    const struct report_request request = complete_request(options);
    options->load.without_places = view_find(request.view) && view_find(request.view)->without_places;
    options->load.without_inlined =
        options->load.without_places && !choices_find(&options->choices, RULE_INLINE);
    options->load.needs_times = !options->load.without_places ||
                                choices_find(&options->choices, RULE_RANGE) ||
                                choices_find(&options->choices, RULE_LAST);
    options->load.paths = &options->code_paths;
    struct load_job loading = {{.run = load}, .options = options};
    if (options->live) // there is no total, and a command shares the terminal
        load(&loading.job);
    else
        run_with_progress_bar(&loading.job);
    struct opened *opened = &loading.opened;
    struct diagnostics said = opened->result ? result_diagnostics(opened->result) : loading.diagnostics;
    // Said first, so that a reader who closes the pipe early is still warned.
    say_diagnostics(&said, style->charset);
    diagnostics_free(&said);
    if (!opened->result)
        return opened->status;

    struct text error = {0};
    int status = STATUS_BAD_INPUT;
    opened->query.warnings = &said;
    if (write_report(options, &request, opened, &error))
        status = budgets_check(options, opened->result);
    else
        say(error.data, style->charset);
    say_diagnostics(&said, style->charset);
    diagnostics_free(&said);
    text_free(&error);
    result_release(opened->result);
    return status;
}
