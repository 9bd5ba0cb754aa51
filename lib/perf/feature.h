/* Header features to FEATURE records. */
#ifndef PERF_FEATURE_H
#define PERF_FEATURE_H

#include "base/buffer.h"
#include "base/cursor.h"
#include "perf/kinds.h"

#define FEATURE_FIELD_COUNT 40

extern const struct field feature_fields[FEATURE_FIELD_COUNT];

#endif
