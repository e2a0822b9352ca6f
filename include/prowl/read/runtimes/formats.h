// The formats that language runtimes write themselves, for the table of formats.
#ifndef PROWL_READ_RUNTIMES_FORMATS_H
#define PROWL_READ_RUNTIMES_FORMATS_H
#include "prowl/read/reader.h"

extern const struct format jfr_format;
extern const struct format cprofile_format;

#endif
