/* The header of a file-mode perf.data, and the sections that it points to. */
#ifndef PERF_FILE_HEADER_H
#define PERF_FILE_HEADER_H

#include "perf/recording.h"

struct section {
	uint64_t offset, size;
};

struct file_header {
	uint64_t attr_size;
	struct section attrs, data, event_types;
	uint64_t feature_bits[FEAT_COUNT / 64];
	bool is_unfinished; /* the recorder never wrote the data's size or the features */
	struct section features[FEAT_COUNT];
};

static inline bool header_has_feature(const struct file_header *header, unsigned number)
{
	return header->feature_bits[number / 64] >> number % 64 & 1;
}

/* These report damage, and then return false. On a pipe they consume nothing, so the data must come last. */
bool header_read(struct perf_recording *rec, struct input *in, struct file_header *header);
bool header_read_attrs(struct perf_recording *rec, struct input *in, const struct file_header *header);

/* Finds the features that follow the data, and prescans them. False if their table is not there. */
bool header_locate_features(struct perf_recording *rec, struct input *in, struct file_header *header);
void header_emit_features(struct perf_recording *rec, struct input *in, const struct file_header *header);
/* Reports what follows the last section, once the features are located. */
void header_expect_end(struct input *in, const struct file_header *header);

#endif
