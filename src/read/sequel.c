#include "prowl/read/sequel.h"

#include <fcntl.h>

bool sequel_open(struct reader *reader, bool (*continues)(struct span head, const void *context),
                 const void *context) {
    struct sequels *sequels = reader->sequels;
    if (!sequels || sequels->next == sequels->files->count)
        return false;
    const struct located_file *file = &sequels->files->items[sequels->next];
    // To look at a pipe would use up its head.
    int descriptor = S_ISREG(file->status.st_mode) ? open(file->path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    struct diagnostics said = {0};
    struct input *input = input_from_descriptor(descriptor, file->path, &said, reader->progress);
    bool is_sequel = continues(input_head(input), context);
    input_close(is_sequel ? reader->input : input);
    if (is_sequel) {
        reader->input = input;
        reader->name = file->path;
        input_report_to(input, reader->diagnostics);
        diagnostics_append(reader->diagnostics, &said);
        sequels->next++;
    }
    diagnostics_free(&said);
    return is_sequel;
}
