#include "prowl/tui/commands/complete.h"

#include "prowl/base/alloc.h"
#include "prowl/tui/commands/commands.h"
#include "prowl/tui/commands/settings.h"
#include "prowl/tui/commands/write.h"
#include "prowl/view/views.h"

#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>

enum { MOST_WORDS = 200 };

struct completer {
    struct explorer *explorer;
    struct span arguments; // up to the cursor
    struct span word;      // their end, which is to be replaced
    string_vec *words;
};

static void offer(struct completer *completer, const char *word) {
    if (completer->words->count < MOST_WORDS &&
        strncasecmp(word, completer->word.data, completer->word.length) == 0)
        VEC_PUSH(completer->words, alloc_string(word));
}

static void offer_each(struct completer *completer, const char *words) {
    for (struct span rest = span_of(words); rest.length;) {
        char *word = span_copy(span_take_word(&rest));
        offer(completer, word);
        free(word);
    }
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort_words(string_vec *words) {
    if (words->count)
        qsort(words->items, words->count, sizeof *words->items, compare_words);
}

static void complete_event(struct completer *completer) {
    VEC_EACH (const struct event, event, &completer->explorer->result->selection.events.list)
        offer(completer, event->name);
}

static void complete_function_name(struct completer *completer) {
    const struct result *result = completer->explorer->result;
    completer->word = completer->arguments;
    for (uint32_t id = 0; id < result->profile->functions.count; id++)
        if (result_lists(result, id))
            offer(completer, costs_function_name(result->costs[SIDE_CURRENT], id));
    sort_words(completer->words);
}

static void complete_setting(struct completer *completer) {
    if (span_skip(&completer->word, "costs=")) {
        offer_each(completer, "percent absolute both");
        return;
    }
    bool off = span_skip(&completer->word, "no");
    struct text word = {0};
    for (size_t i = 0; setting_at(i); i++) {
        text_clear(&word);
        text_addf(&word, "%s%s", setting_at(i)->name, setting_at(i)->value ? "=" : "");
        if (!off || !setting_at(i)->value)
            offer(completer, word.data);
    }
    text_free(&word);
}

static void complete_path(struct completer *completer) {
    const char *equals = span_find_last(completer->arguments, '=');
    struct span path =
        equals ? span_between(equals + 1, span_end(completer->arguments)) : completer->arguments;
    completer->word = span_basename(path);
    char *typed = span_copy(span_between(path.data, completer->word.data)), *folder = expand_home(typed);
    DIR *directory = opendir(*folder ? folder : ".");
    struct text name = {0};
    for (struct dirent *entry; directory && (entry = readdir(directory));) {
        struct stat status;
        if (entry->d_name[0] == '.' && !span_starts_with(completer->word, "."))
            continue;
        bool is_folder = fstatat(dirfd(directory), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
        text_clear(&name);
        text_addf(&name, "%s%s", entry->d_name, is_folder ? "/" : "");
        offer(completer, name.data);
    }
    if (directory)
        closedir(directory);
    sort_words(completer->words);
    text_free(&name);
    free(folder);
    free(typed);
}

static void complete_view(struct completer *completer) {
    for (size_t i = 0; view_at(i); i++)
        offer(completer, view_at(i)->name);
}

static void complete_tab(struct completer *completer) {
    for (enum tab_id tab = 0; tab < TAB_COUNT; tab++)
        offer(completer, tab_at(tab)->name);
}

static void complete_grouping(struct completer *completer) {
    offer_each(completer, "object file class cycle none");
}

static void complete_sort(struct completer *completer) {
    offer_each(completer, "self inclusive calls name location");
}

static void complete_colour(struct completer *completer) {
    if (completer->word.data != completer->arguments.data)
        offer_each(completer,
                   "default black red green yellow blue magenta cyan white on bold underline reverse");
    else
        for (size_t i = 0; theme_name(i); i++)
            offer(completer, theme_name(i));
}

static void complete_name(struct completer *completer) {
    for (size_t i = 0; command_at(i); i++)
        offer(completer, command_at(i)->name);
    for (size_t i = 0; view_at(i); i++)
        if (!command_find(span_of(view_at(i)->name)))
            offer(completer, view_at(i)->name);
    for (enum action action = 0; action < ACTION_COUNT; action++)
        offer(completer, action_info(action)->name);
}

static void complete_binding(struct completer *completer) {
    if (completer->word.data != completer->arguments.data)
        complete_name(completer);
}

static void (*const completers[])(struct completer *completer) = {
    [COMPLETE_EVENT] = complete_event,       [COMPLETE_FUNCTION_NAME] = complete_function_name,
    [COMPLETE_SETTING] = complete_setting,   [COMPLETE_PATH] = complete_path,
    [COMPLETE_VIEW] = complete_view,         [COMPLETE_TAB] = complete_tab,
    [COMPLETE_GROUPING] = complete_grouping, [COMPLETE_SORT] = complete_sort,
    [COMPLETE_COLOUR] = complete_colour,     [COMPLETE_BINDING] = complete_binding,
};

void command_complete(struct explorer *explorer) {
    struct prompt *prompt = &explorer->prompt;
    struct span line = {text_string(&prompt->line), prompt->cursor}, rest = line;
    struct span name = span_take_word(&rest);
    const char *blank = span_find_last(line, ' ');
    struct completer completer = {explorer, span_trim_start(rest),
                                  blank ? span_between(blank + 1, span_end(line)) : line,
                                  &prompt->completions.words};
    const struct command_info *command = command_find(name);
    if (span_end(name) == span_end(line))
        complete_name(&completer);
    else if (command && command->complete)
        completers[command->complete](&completer);
    prompt->completions.start = (size_t)(completer.word.data - line.data);
}
