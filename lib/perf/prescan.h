/*
 * The scan that comes before any line is written: event names, groups and the like are told after the
 * attributes, but belong on their lines. It is silent about damage, which the real reading reports.
 */
#ifndef PERF_PRESCAN_H
#define PERF_PRESCAN_H

#include "perf/recording.h"

/* Whether prescan_feature() has a use for it. */
bool prescan_needs_feature(uint64_t number);
void prescan_feature(struct perf_recording *rec, uint64_t number, struct cursor body);
/* From EVENT_TYPE, EVENT_UPDATE and FEATURE records. */
void prescan_record(struct perf_recording *rec, const struct raw_record *raw);
/* Peeks at the records before the first sample, within `size` bytes, and adds the events that they declare. */
void prescan_first_records(struct perf_recording *rec, struct input *in, uint64_t size);

#endif
