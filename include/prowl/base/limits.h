// Input past these limits is refused. Each is far above real files; prowl-formats(7) states them.
#ifndef PROWL_BASE_LIMITS_H
#define PROWL_BASE_LIMITS_H

#include <stdint.h>

// Bytes in one line, token or record.
#define LIMIT_LINE_BYTES ((size_t)64 << 20)
// Frames in a stack, or ranges open at once on a thread.
#define LIMIT_STACK_DEPTH 1000000
// Nesting of JSON or XML.
#define LIMIT_SYNTAX_DEPTH 1000
#define LIMIT_EVENTS 256
#define LIMIT_PARTS 1000000
// Distinct strings, functions, frames or stack nodes.
#define LIMIT_IDS (UINT32_C(1) << 30)
// Slices in all call charts; the charts end early past it.
#define LIMIT_CHART_SLICES 20000000
// Samples of all events, and stack nodes, that a stream keeps; past either, the older samples are summed.
#define LIMIT_STREAM_SAMPLES 500000
#define LIMIT_STREAM_NODES 400000
// Compressed input may unpack to the allowance plus the ratio times the bytes read so far.
#define LIMIT_UNPACKED_ALLOWANCE (UINT64_C(256) << 20)
#define LIMIT_UNPACKED_RATIO 1000
// Steps and memory for matching a regular expression at one place in a string.
#define LIMIT_MATCH_STEPS 2000000
#define LIMIT_MATCH_KIB (64 << 10)
// Nanoseconds either side of zero, so that the difference of two times never overflows.
#define LIMIT_TIME (INT64_MAX / 2)

#endif
