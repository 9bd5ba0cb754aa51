/* Keeps large heap blocks from one run of a fuzzer for the next. */
#ifndef TRACELINE_FUZZ_RECYCLE_H
#define TRACELINE_FUZZ_RECYCLE_H

/* The blocks that were freed so far may be handed out again. */
void recycle_begin_run(void);

#endif
