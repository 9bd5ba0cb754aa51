#include "cli/options.h"

#include <getopt.h>
#include <stdio.h>

#include "base/diag.h"
#include "base/parse.h"

#define FIRST_LONG_CODE 256

size_t options_add(struct options *options, const struct option_spec *specs, size_t count)
{
	memcpy(options->specs + options->count, specs, count * sizeof *specs);
	options->count += count;
	return options->count - count;
}

static void take(struct options *options, size_t index, const char *value)
{
	const char *argument = options->specs[index].argument, *earlier = options->values[index];

	options->values[index] = argument ? value : "";
	if (argument && earlier && strstr(argument, ",...")) {
		size_t size = strlen(earlier) + strlen(value) + 2;
		char *joined = arena_alloc(&options->arena, size);

		snprintf(joined, size, "%s,%s", earlier, value);
		options->values[index] = joined;
	}
	if (argument && strchr(argument, '|'))
		option_choice(options, index, 0);
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct option longs[OPTIONS_MAX + 1] = { 0 };
	char letters[2 * OPTIONS_MAX + 2] = ":", *letter = letters + 1;

	for (size_t i = 0; i < options->count; i++) {
		const struct option_spec *spec = &options->specs[i];

		longs[i] = (struct option){ spec->name, spec->argument ? required_argument : no_argument, NULL,
					    spec->letter ? spec->letter : FIRST_LONG_CODE + (int)i };
		if (spec->letter)
			*letter++ = spec->letter;
		if (spec->letter && spec->argument)
			*letter++ = ':';
	}
	optind = 0;
	for (int code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
		size_t index = 0;

		if (code == ':')
			diag_usage("%s needs a value", argv[optind - 1]);
		if (code == '?' && optopt > 0 && optopt < FIRST_LONG_CODE && !strchr(letters, optopt))
			diag_usage("unknown option -%c", optopt);
		if (code == '?')
			diag_usage("unknown option %s", argv[optind - 1]);
		while (longs[index].val != code)
			index++;
		take(options, index, optarg);
	}
	options->operands = argv + optind;
	options->operand_count = (size_t)(argc - optind);
}

void options_explain(const struct options *options, size_t first, size_t count, struct output *out)
{
	for (const struct option_spec *spec = options->specs + first; count--; spec++) {
		char letter[] = { '-', spec->letter, ',', ' ', '\0' }, usage[80];

		snprintf(usage, sizeof usage, "%s--%s %s", spec->letter ? letter : "", spec->name,
			 spec->argument ? spec->argument : "");
		output_printf(out, "  %-24s %s\n", usage, spec->help);
	}
}

void options_free(struct options *options)
{
	arena_free(&options->arena);
}

int option_choice(const struct options *options, size_t index, int otherwise)
{
	const struct option_spec *spec = &options->specs[index];
	const char *value = options->values[index];
	struct span words = span_of(spec->argument);

	if (!value)
		return otherwise;
	for (int choice = 0; words.len; choice++)
		if (span_is(span_split(&words, '|'), value))
			return choice;
	diag_usage("--%s takes %s, not '%s'", spec->name, spec->argument, value);
}

uint64_t option_number(const struct options *options, size_t index, uint64_t otherwise)
{
	const char *value = options->values[index];

	if (value && !parse_unsigned(span_of(value), &otherwise))
		diag_usage("--%s takes a number, not '%s'", options->specs[index].name, value);
	return otherwise;
}

void options_exclusive(const struct options *options, uint64_t mask)
{
	const char *given = NULL;

	while (mask) {
		unsigned index = take_lowest_bit(&mask);

		if (options->values[index] && given)
			diag_usage("--%s and --%s cannot be used together", given, options->specs[index].name);
		if (options->values[index])
			given = options->specs[index].name;
	}
}
