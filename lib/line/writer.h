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
/* The take of a sink, whose context is the writer. It writes the record if its kind is selected. */
void writer_put(void *context, const struct record *record);
/* Neither JSON nor bare fields. */
static inline bool writer_writes_lines(const struct writer *writer)
{
	return !writer->json && !writer->selection->chosen.count;
}

/* The names of the chosen fields. */
void writer_heading(struct writer *writer);
void writer_free(struct writer *writer);

#endif
