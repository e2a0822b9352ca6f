#include "prowl/base/parallel.h"
#include "prowl/cli/explore.h"
#include "prowl/cli/messages.h"
#include "prowl/cli/options.h"
#include "prowl/cli/print.h"
#include "prowl/cli/sampling.h"
#include "prowl/cli/self_trace.h"

#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

// SSH forwards the client's locale, which the server may not have. Its name still tells the encoding.
static enum charset choose_charset(void) {
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    const char *wanted = NULL;
    for (size_t i = 0; i < COUNT_OF(variables) && !(wanted && wanted[0]); i++)
        wanted = getenv(variables[i]);
    if (!setlocale(LC_CTYPE, "") && wanted && (strcasestr(wanted, "UTF-8") || strcasestr(wanted, "UTF8")))
        setlocale(LC_CTYPE, "C.UTF-8");
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0 ? CHARSET_TERMINAL : CHARSET_ASCII;
}

static bool is_input_piped(void) {
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || S_ISREG(status.st_mode));
}

static int run(struct options *options) {
    if (options->help || options->version) {
        if (options->help)
            usage_write(stdout);
        else
            puts("prowl " PROWL_VERSION);
        return fflush(stdout) == 0 ? STATUS_DONE : STATUS_BAD_INPUT;
    }
    if (!options->load.names.count && !wants_sampling(options) && is_input_piped())
        VEC_PUSH(&options->load.names, alloc_string("-"));
    bool wants_report =
        options->report.view || options->format_given || options->output || options->budgets.count;
    bool is_report = wants_report || !isatty(STDOUT_FILENO);
    int (*show)(struct options *) = is_report ? print_report : explore;
    return wants_sampling(options) ? run_sampling(options, is_report, show) : show(options);
}

static int run_traced(struct options *options) {
    struct text error = {0};
    bool traced = self_trace_start(options->force, &error);
    int status = traced ? run(options) : STATUS_BAD_INPUT;
    if (!traced || !self_trace_finish(&error)) {
        say(error.data, options->report.style.charset);
        status = status == STATUS_DONE ? STATUS_BAD_INPUT : status;
    }
    text_free(&error);
    return status;
}

int main(int count, char **arguments) {
    enum charset charset = choose_charset();
    // Past a file size limit a write then fails, and is reported like a full disk.
    signal(SIGXFSZ, SIG_IGN);
    alloc_return_promptly();
    struct options options;
    struct text error = {0};
    int status = STATUS_USAGE;
    if (options_parse(&options, count, arguments, &error)) {
        options.report.style.charset = options.ascii ? CHARSET_ASCII : charset;
        parallel_limit(options.jobs);
        status = run_traced(&options);
    } else {
        text_add(&error, "; see prowl --help");
        say(error.data, charset);
    }
    text_free(&error);
    options_free(&options);
    return status;
}
