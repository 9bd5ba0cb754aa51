#include "ftrace/settings.h"

#include "base/parse.h"

void settings_trace_options(struct text_options *options, const char *list)
{
	const struct {
		const char *name;
		bool *flag;
	} known[] = {
		{ "record-tgid", &options->shows_tgid },
		{ "sym-offset", &options->shows_offsets },
		{ "funcgraph-abstime", &options->shows_graph_time },
		{ "funcgraph-tail", &options->shows_tail },
		{ "funcgraph-retaddr", &options->shows_retaddr },
		{ "funcgraph-retval", &options->shows_retval },
		{ "funcgraph-retval-hex", &options->shows_hex_retval },
	};

	for (struct str rest = str_of(list ? list : ""); rest.len;) {
		struct str name = str_trim(str_split(&rest, ','));
		size_t i = 0;

		while (i < COUNT_OF(known) && !str_is(name, known[i].name))
			i++;
		if (i == COUNT_OF(known))
			diag_usage("--options takes record-tgid, sym-offset, and funcgraph-abstime, -tail, -retaddr, "
				   "-retval and -retval-hex, not '%.*s'",
				   STR_ARGS(name));
		*known[i].flag = true;
	}
}

void settings_constants(struct traced_kernel *kernel, const char *list)
{
	struct intern *constants = &kernel->constants;

	for (struct str rest = str_of(list ? list : ""); rest.len;) {
		struct str item = str_split(&rest, ','), value = item, name = str_trim(str_split(&value, '='));
		uint64_t *number = arena_alloc(&constants->arena, sizeof *number);

		value = str_trim(value);
		if (!name.len || (!parse_unsigned(value, number) && !parse_signed(value, (int64_t *)number)))
			diag_usage("--define takes NAME=NUMBER, not '%.*s'", STR_ARGS(item));
		intern_add(constants, name)->value = number;
	}
}
