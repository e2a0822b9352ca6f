#include "prowl/read/unpack.h"

#include "prowl/base/alloc.h"

#include <archive.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum { EITHER_WRAPPER = 32 };

// gzip goes to zlib itself, because libarchive ignores its checksum and would pass on damaged numbers.
struct unpacker {
    struct span first;
    stored_bytes_function *more;
    void *context;
    struct archive *archive; // NULL for gzip
    z_stream gzip;
    bool is_bare_zlib, between_members;
    const char *failure;
};

static struct span next_stored(struct unpacker *unpacker) {
    struct span first = unpacker->first;
    unpacker->first.length = 0;
    return first.length ? first : unpacker->more(unpacker->context);
}

static la_ssize_t feed_archive(struct archive *archive, void *unpacker, const void **bytes) {
    (void)archive;
    struct span stored = next_stored(unpacker);
    *bytes = stored.data;
    return (la_ssize_t)stored.length;
}

static void note_archive_failure(struct unpacker *unpacker) {
    alloc_check_errno();
    const char *cause = archive_error_string(unpacker->archive);
    unpacker->failure = cause ? cause : "unreadable data";
}

// False if no filter knows the data.
static bool open_archive(struct unpacker *unpacker) {
    errno = 0;
    struct archive *archive = unpacker->archive = archive_read_new();
    if (!archive)
        alloc_check_errno();
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    if (archive_read_open(archive, unpacker, NULL, feed_archive, NULL) != ARCHIVE_OK ||
        archive_read_next_header(archive, &entry) < ARCHIVE_OK) {
        note_archive_failure(unpacker);
        return true;
    }
    return archive_filter_code(archive, 0) != ARCHIVE_FILTER_NONE;
}

struct unpacker *unpacker_new(struct span first, stored_bytes_function *more, void *context) {
    struct unpacker *unpacker = NEW(struct unpacker);
    *unpacker = (struct unpacker){.first = first, .more = more, .context = context};
    unpacker->is_bare_zlib = span_starts_with(first, "\x78\x01") || span_starts_with(first, "\x78\x9c") ||
                             span_starts_with(first, "\x78\xda");
    if (unpacker->is_bare_zlib || span_starts_with(first, "\x1f\x8b")) {
        if (inflateInit2(&unpacker->gzip, MAX_WBITS + EITHER_WRAPPER) != Z_OK)
            unpacker->failure = "out of memory";
    } else if (!first.length || !open_archive(unpacker)) {
        unpacker_free(unpacker);
        return NULL;
    }
    return unpacker;
}

static bool feed_gzip(struct unpacker *unpacker) {
    struct span stored = next_stored(unpacker);
    unpacker->gzip.next_in = (const Bytef *)stored.data;
    unpacker->gzip.avail_in = (uInt)stored.length;
    if (!stored.length && !unpacker->between_members)
        unpacker->failure = "the gzip data stops early";
    return stored.length > 0;
}

static size_t read_gzip(struct unpacker *unpacker, char *buffer, size_t size) {
    z_stream *gzip = &unpacker->gzip;
    gzip->next_out = (Bytef *)buffer;
    gzip->avail_out = (uInt)MIN(size, UINT_MAX);
    while (gzip->avail_out && !unpacker->failure && (gzip->avail_in || feed_gzip(unpacker))) {
        // dd and tapes pad a file with zeros, which gzip ignores too.
        if (unpacker->between_members && !*gzip->next_in) {
            gzip->next_in++;
            gzip->avail_in--;
            continue;
        }
        int status = inflate(gzip, Z_NO_FLUSH);
        // Appending to a .gz makes another member.
        unpacker->between_members = status == Z_STREAM_END;
        if (unpacker->between_members)
            inflateReset(gzip);
        else if (status != Z_OK)
            unpacker->failure = gzip->msg ? gzip->msg : zError(status);
    }
    return (size_t)((char *)gzip->next_out - buffer);
}

size_t unpacker_read(struct unpacker *unpacker, char *buffer, size_t size) {
    if (unpacker->failure)
        return 0;
    if (!unpacker->archive)
        return read_gzip(unpacker, buffer, size);
    if (archive_format(unpacker->archive) == ARCHIVE_FORMAT_EMPTY)
        return 0;
    errno = 0;
    la_ssize_t count = archive_read_data(unpacker->archive, buffer, size);
    if (count < 0)
        note_archive_failure(unpacker);
    return (size_t)MAX(count, 0);
}

const char *unpacker_program(const struct unpacker *unpacker) {
    const char *name = unpacker->archive ? archive_filter_name(unpacker->archive, 0) : NULL;
    return name ? name : unpacker->is_bare_zlib ? "pigz" : "gzip";
}

const char *unpacker_failure(const struct unpacker *unpacker) {
    return unpacker->failure;
}

void unpacker_free(struct unpacker *unpacker) {
    if (!unpacker)
        return;
    archive_read_free(unpacker->archive);
    inflateEnd(&unpacker->gzip);
    free(unpacker);
}
