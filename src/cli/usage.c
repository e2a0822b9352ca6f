// --help, made from the tables of options, views and exports.
#include "prowl/cli/options.h"
#include "prowl/report/writers.h"
#include "prowl/view/views.h"

static void write_entry(FILE *out, const char *term, const char *help) {
    fprintf(out, "  %-27s %s\n", term, help);
}

static void write_option(FILE *out, const struct option_row *row) {
    struct text term = {0};
    if (row->letter)
        text_addf(&term, "-%c, ", row->letter);
    text_addf(&term, "%s--%s", row->letter ? "" : "    ", row->name);
    if (option_argument_is_optional(row))
        text_addf(&term, "[=%s", row->argument + 1);
    else if (row->argument)
        text_addf(&term, " %s", row->argument);
    write_entry(out, term.data, row->help);
    text_free(&term);
}

void usage_write(FILE *out) {
    fputs("usage: prowl [OPTION]... [FILE|DIR|-]...\n"
          "Explore a profile in the terminal, or print a report. With no file, the newest\n"
          "profile in this directory opens. In the explorer, ? lists the keys.\n",
          out);
    const struct option_row *row;
    for (size_t i = 0; (row = option_at(i)); i++) {
        if (row->name)
            write_option(out, row);
        else
            fprintf(out, "\n%s:\n", row->help);
    }
    fputs("\nViews for --report:\n", out);
    for (size_t i = 0; view_at(i); i++)
        write_entry(out, view_at(i)->name, view_at(i)->help);
    for (size_t i = 0; export_at(i); i++)
        if (!view_find(export_at(i)->name))
            write_entry(out, export_at(i)->name, export_at(i)->help);
    fputs("\nExit status: 0 done, 1 unreadable input, 2 wrong usage, 3 over budget.\n", out);
}
