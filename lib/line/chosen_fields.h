/* What -F writes: the chosen fields of a record, bare or as JSON. */
#ifndef LINE_CHOSEN_FIELDS_H
#define LINE_CHOSEN_FIELDS_H

#include "line/writer.h"

void write_fields(struct writer *writer, const struct record *r);
void write_chosen_json(struct writer *writer, const struct record *r);

#endif
