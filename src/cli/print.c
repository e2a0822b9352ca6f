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

static void say_diagnostics_from(const struct diagnostics *all, size_t first, enum charset charset) {
    if (first < all->list.count)
        say_diagnostics(&(struct diagnostics){{all->list.items + first, all->list.count - first, 0}},
                        charset);
}

int print_report(struct options *options) {
    const struct text_style *style = &options->report.style;
    struct diagnostics diagnostics = {0};
    struct progress progress = {0};
    const struct report_request request = complete_request(options);
    options->load.without_places = !view_needs_places(view_find(request.view));
    struct progress_bar *bar = progress_bar_start(&progress);
    struct opened opened = open_profile(options, &diagnostics, &progress);
    progress_bar_stop(bar);
    if (!opened.result) {
        say_diagnostics(&diagnostics, style->charset);
        diagnostics_free(&diagnostics);
        return opened.status;
    }
    // Said first, so that a reader who closes the pipe early is still warned.
    say_diagnostics(&opened.result->diagnostics, style->charset);
    size_t said = opened.result->diagnostics.list.count;
    struct text error = {0};
    int status = STATUS_BAD_INPUT;
    if (write_report(options, &request, &opened, &error))
        status = budgets_check(&options->budgets, opened.result, style);
    else
        say(error.data, style->charset);
    say_diagnostics_from(&opened.result->diagnostics, said, style->charset);
    text_free(&error);
    result_free(opened.result);
    return status;
}
