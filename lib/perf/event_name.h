/* Names for events that the recording leaves unnamed. */
#ifndef PERF_EVENT_NAME_H
#define PERF_EVENT_NAME_H

#include "base/bytes.h"

/* `pmu` may be empty. The caller frees the name. */
char *event_name_for(uint64_t type, uint64_t config, struct str pmu);

#endif
