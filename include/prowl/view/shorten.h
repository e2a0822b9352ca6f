// Fits names and paths into a width. Input is raw; output is safe for a terminal.
#ifndef PROWL_VIEW_SHORTEN_H
#define PROWL_VIEW_SHORTEN_H

#include "prowl/base/visible.h"

// Folds the innermost brackets first, `std::vector<…>::push_back(…)`, then sheds all of a signature but the
// function's own name. Other text is cut from the middle.
void shorten_name(struct text *out, const char *name, size_t width, enum charset charset);

// Like `shorten_name`, but keeps in view the place where `name` first differs from `other`.
void shorten_name_apart(struct text *out, const char *name, const char *other, size_t width,
                        enum charset charset);

// A part of a name, raw: without its parameters if it is longer than `wanted`, and without its class too if
// it is then longer than `most`. `has_kind` says that it starts with a word such as "binding".
struct span brief_name(struct span name, bool has_kind, size_t wanted, size_t most);

// Cuts from the left.
void shorten_path(struct text *out, const char *path, size_t width, enum charset charset);

// Cuts from the right.
void shorten_text(struct text *out, const char *text, size_t width, enum charset charset);

// Consumes as much of already visible text as fits on a line, breaking at a blank if one is near.
struct span take_wrapped_line(struct span *shown, size_t width);

#endif
