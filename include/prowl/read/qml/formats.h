// The two forms in which qmlprofiler and Qt Creator save a QML trace.
#ifndef PROWL_READ_QML_FORMATS_H
#define PROWL_READ_QML_FORMATS_H
#include "prowl/read/reader.h"

extern const struct format qtd_format; // XML
extern const struct format qzt_format; // binary

#endif
