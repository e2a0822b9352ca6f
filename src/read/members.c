#include "prowl/read/members.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

enum { TAR_HEADER_BYTES = 512, TAR_SUM_AT = 148, TAR_SUM_BYTES = 8 };

struct members {
    struct reader *reader;
    struct archive *archive;
    struct text name;
    struct strings names;
    bool failed;
    char block[64 << 10];
};

// The oldest kind of tar has no signature, but every kind has this checksum.
static bool is_tar(struct span head) {
    if (head.length < TAR_HEADER_BYTES)
        return false;
    char digits[TAR_SUM_BYTES + 1] = "";
    memcpy(digits, head.data + TAR_SUM_AT, TAR_SUM_BYTES);
    long sum = 0;
    for (size_t i = 0; i < TAR_HEADER_BYTES; i++)
        sum += i - TAR_SUM_AT < TAR_SUM_BYTES ? ' ' : (uint8_t)head.data[i];
    return sum == strtol(digits, NULL, 8) && memchr(head.data, '\0', TAR_HEADER_BYTES);
}

bool members_recognise(struct span head) {
    return span_starts_with(head, "PK\3\4") || span_starts_with(head, "PK\5\6") || is_tar(head);
}

static la_ssize_t feed(struct archive *archive, void *context, const void **bytes) {
    (void)archive;
    struct members *members = context;
    *bytes = members->block;
    return (la_ssize_t)input_read(members->reader->input, members->block, sizeof members->block);
}

// The input has said why if it is broken itself.
static void fail(struct members *members) {
    alloc_check_errno();
    const char *cause = archive_error_string(members->archive);
    if (!members->failed && !input_broken(members->reader->input))
        reader_warn(members->reader, 0,
                    "the archive is cut, damaged or encrypted (%s); costs may be missing or wrong",
                    cause ? cause : "unreadable data");
    members->failed = true;
}

struct members *members_open(struct reader *reader) {
    struct members *members = NEW(struct members);
    members->reader = reader;
    errno = 0;
    if (!(members->archive = archive_read_new()))
        alloc_check_errno();
    archive_read_support_format_tar(members->archive);
    archive_read_support_format_zip_streamable(members->archive);
    if (archive_read_open(members->archive, members, NULL, feed, NULL) != ARCHIVE_OK)
        fail(members);
    return members;
}

// A name that this locale can't hold is only a warning, and may be missing.
static bool take_name(struct members *members, struct archive_entry *entry) {
    const char *stored = archive_entry_pathname(entry);
    struct span path = span_of(stored ? stored : "?");
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) ||
        span_starts_with(span_basename(path), "."))
        return false;
    while (span_skip(&path, "./") || span_skip(&path, "/"))
        continue;
    size_t known = strings_count(&members->names);
    if (stored && strings_intern(&members->names, path) < known)
        reader_warn(members->reader, 0,
                    "holds %.*s more than once, and each copy counts; unpack it to keep the last",
                    SPAN_QUOTE(path));
    text_clear(&members->name);
    text_addf(&members->name, "%s/%s", members->reader->name, path.data);
    return true;
}

const char *members_next(struct members *members) {
    while (!members->failed) {
        struct archive_entry *entry;
        errno = 0;
        int status = archive_read_next_header(members->archive, &entry);
        if (status == ARCHIVE_EOF) {
            // A checksum of the compression comes last, and a writer must not find its pipe closed.
            while (feed(NULL, members, &(const void *){NULL}) > 0)
                continue;
            return NULL;
        }
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            fail(members);
        else if (take_name(members, entry))
            return members->name.data;
    }
    return NULL;
}

static ptrdiff_t read_member(void *context, char *buffer, size_t size) {
    struct members *members = context;
    errno = 0;
    la_ssize_t count = archive_read_data(members->archive, buffer, size);
    if (count < 0)
        fail(members);
    return count < 0 ? -1 : count;
}

struct input *members_input(struct members *members, struct diagnostics *diagnostics) {
    return input_from_member(members->reader->input, members->name.data, diagnostics, read_member, members);
}

void members_close(struct members *members) {
    archive_read_free(members->archive);
    text_free(&members->name);
    strings_free(&members->names);
    free(members);
}
