/* Records to record lines, bare fields (-F) or JSON Lines. */
#ifndef LINE_WRITER_H
#define LINE_WRITER_H

#include "base/output.h"
#include "base/table.h"
#include "line/selection.h"

struct writer {
	struct output *out;
	struct selection *selection;
	bool json;
	struct table plans; /* by kind */
	struct plan *last_plan;
	struct plan *line_plan; /* the last that led to a record line, which needs no more questions */
};

void writer_init(struct writer *writer, struct output *out, struct selection *selection, bool json);
/* Writes the record if its kind is selected. */
void writer_put(struct writer *writer, const struct record *record);
/* The fields of this kind that will be written, as a mask. A decoder can spare itself the others. */
uint64_t writer_wants(struct writer *writer, const struct kind *kind);
/* Neither JSON nor bare fields. */
static inline bool writer_writes_lines(const struct writer *writer)
{
	return !writer->json && !writer->selection->chosen.count;
}

/* The names of the chosen fields. */
void writer_heading(struct writer *writer);
void writer_free(struct writer *writer);

#endif
