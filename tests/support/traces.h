// Small traces whose figures can be worked out by eye. Each function writes one and returns its path.
#ifndef TESTS_SUPPORT_TRACES_H
#define TESTS_SUPPORT_TRACES_H

// One thread, in milliseconds:
//
//     0        100       200       300       400       500       600       700       800      900     1000
//     [frame-------------]         [frame]             [frame------------------------]        [frame---]
//      [layout]                                         [layout------------][paint]
//                                                         [text]
//
// It also has a mark, an async slice and a counter.
const char *frames_trace(void);

// Two CPUs. On CPU 0, "worker" (10) runs from 0 to 30 ms, is pre-empted by "audio" (20) until 40 ms, and runs
// again until it sleeps at 60 ms. On CPU 1, "disk" (30) runs from 10 to 20 ms, blocks, is woken at 70 ms, and
// runs from 80 to 100 ms.
const char *scheduler_trace(void);

#endif
