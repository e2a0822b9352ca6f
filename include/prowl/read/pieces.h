// Reads a line-based input on all cores: cuts it into pieces, parses them at the same time, and merges the
// results in file order. Memory is a few pieces, whether the input is a file, a pipe or compressed.
// Unpacking overlaps with parsing, and an input of one piece starts no thread. Of a pipe that is being shown,
// a piece is whatever has come.
#ifndef PROWL_READ_PIECES_H
#define PROWL_READ_PIECES_H

#include "prowl/read/reader.h"

// This many zero bytes follow a piece's text, so that a parser may load whole words near its end.
#define PIECE_PADDING 64

struct piece {
    // Whole lines, never none. Each ends in LF, which may follow a CR. Valid until the piece is merged.
    struct span text;
    bool last;         // nothing follows; an input that ends right after a cut has no such piece
    bool unterminated; // the input ended without the final LF, so it may be cut
    // For `reader_warn` and `reader_refuse` while parsing, with the piece's first line as line 1.
    // It has no profile and no input.
    struct reader reader;
    uint64_t line_count;   // the format sets it, by the end of `merge`
    uint64_t lines_before; // known in `merge`
};

// A worker is the format's own state. It parses a piece, has it merged, and is then given another, not
// always on the same thread. The first piece is merged before a second worker is made.
struct piece_format {
    // How many bytes of these whole lines make a piece; the rest starts the next. 0 asks for more lines.
    // NULL cuts after any line. It isn't asked about the last piece.
    size_t (*cut)(struct span lines);
    void *(*new_worker)(void *context);
    // Runs beside other parses and a merge, so it may touch only the worker and the piece.
    void (*parse)(void *worker, struct piece *piece);
    // One at a time, in file order. It may use the file's reader and profile.
    void (*merge)(void *worker, struct piece *piece);
    void (*free_worker)(void *worker);
};

// Returns at the end of the input or once the file is refused, as it is when LIMIT_LINE_BYTES hold no cut.
// `caught_up` is the place to publish, and may be NULL. It is called in turn with the merges: after each
// piece but the last, and now and then while a pipe is silent.
void pieces_follow(struct reader *reader, const struct piece_format *format, void *context,
                   void (*caught_up)(void *context));

static inline void pieces_read(struct reader *reader, const struct piece_format *format, void *context) {
    pieces_follow(reader, format, context, NULL);
}

// A `cut` for records that blank lines part: up to and including the last blank line.
size_t pieces_cut_after_blank_line(struct span lines);

#endif
