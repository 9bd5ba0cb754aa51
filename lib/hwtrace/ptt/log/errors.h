/* The names of PCIe errors in text, as bits of the `error` field. */
#ifndef HWTRACE_PTT_LOG_ERRORS_H
#define HWTRACE_PTT_LOG_ERRORS_H

#include "base/bytes.h"

/* What a device's report has said so far. The header is that of the first error, if one is marked so. */
struct reported_errors {
	uint64_t all, first;
};

/* Takes the kernel's "[20] UnsupReq (First)", and the firmware's status word. */
void note_errors(struct reported_errors *errors, struct str line);
/* Takes lspci's. */
void note_first_error_pointer(struct reported_errors *errors, struct str line);
/* The errors that the tracepoint and rasdaemon spell out on the header's own line. */
uint64_t errors_spelt_out(struct str text);

#endif
