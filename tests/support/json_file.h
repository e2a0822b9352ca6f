// JSON for tests, without a backslash before every quote.
#ifndef TESTS_SUPPORT_JSON_FILE_H
#define TESTS_SUPPORT_JSON_FILE_H

// A scratch file, trace.json, of `content` with each ' turned into ".
const char *json_file(const char *content);

#endif
