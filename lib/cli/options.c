#include "cli/options.h"

#include <getopt.h>
#include <stdio.h>

#include "base/diag.h"
#include "base/parse.h"
#include "line/hint.h"

#define FIRST_LONG_CODE 256
#define OPERAND_CODE 1

size_t options_add(struct options *options, const struct option_spec *specs, size_t count)
{
	memcpy(options->specs + options->count, specs, count * sizeof *specs);
	options->count += count;
	return options->count - count;
}

static bool has_optional_argument(const struct option_spec *spec)
{
	return spec->argument && spec->argument[0] == '[';
}

static void take(struct options *options, size_t index, char *value)
{
	const char *argument = options->specs[index].argument, *earlier = options->values[index];

	options->values[index] = argument && value ? value : "";
	if (argument && value && earlier && (strstr(argument, ",...") || !strcmp(argument, EXPRESSION_ARGUMENT)))
		options->values[index] =
			arena_printf(&options->arena, strchr(argument, ',') ? "%s,%s" : "(%s) && (%s)", earlier, value);
	if (argument ? value != NULL : !options->specs[index].letter)
		options->occurrences[options->occurrence_count++] = (struct occurrence){ index, value };
	if (argument && strchr(argument, '|'))
		option_choice(options, index, 0);
	if (!strcmp(options->specs[index].name, "input"))
		options->operands[options->operand_count++] = value;
}

static _Noreturn void reject(const struct options *options, const char *dashes, struct str name)
{
	struct hint hint = { .wrong = name };

	for (size_t i = 0; i < options->count; i++) {
		if (str_is(name, options->specs[i].name) && strlen(dashes) == 2)
			diag_usage("--%s takes no value", options->specs[i].name);
		hint_offer(&hint, str_of(options->specs[i].name));
	}
	diag_usage("unknown option %s%.*s%s", dashes, STR_ARGS(name), hint_text(&hint, "--"));
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct option longs[OPTIONS_MAX + 1] = { 0 };
	char letters[2 * OPTIONS_MAX + 3] = "-:", *letter = letters + 2;

	for (size_t i = 0; i < options->count; i++) {
		const struct option_spec *spec = &options->specs[i];
		int has_arg = has_optional_argument(spec) ? optional_argument
			      : spec->argument		  ? required_argument
							  : no_argument;

		longs[i] = (struct option){ spec->name, has_arg, NULL,
					    spec->letter ? spec->letter : FIRST_LONG_CODE + (int)i };
		if (spec->letter)
			*letter++ = spec->letter;
		if (spec->letter && has_arg == required_argument)
			*letter++ = ':';
	}
	options->operands = arena_alloc(&options->arena, (size_t)argc * sizeof *argv);
	options->occurrences = arena_alloc(&options->arena, (size_t)argc * sizeof *options->occurrences);
	optind = 0;
	for (int code, next = 1; optarg = NULL, (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;
	     next = optind) {
		size_t index = 0;

		if (code == ':')
			diag_usage("%s needs a value", argv[next]);
		if (code == '?' && argv[next][1] != '-')
			reject(options, "-", (struct str){ &(char){ (char)optopt }, 1 });
		if (code == '?')
			reject(options, "--", (struct str){ argv[next] + 2, strcspn(argv[next] + 2, "=") });
		if (code == OPERAND_CODE) {
			options->operands[options->operand_count++] = optarg;
		} else {
			while (longs[index].val != code)
				index++;
			take(options, index, optarg);
		}
	}
	while (optind < argc)
		options->operands[options->operand_count++] = argv[optind++];
}

void option_explain(const struct option_spec *spec, struct output *out)
{
	char letter[] = { '-', spec->letter, ',', ' ', '\0' }, usage[80];

	snprintf(usage, sizeof usage, "%s--%s%s%s", spec->letter ? letter : "", spec->name,
		 has_optional_argument(spec) ? "[=" : " ",
		 spec->argument ? spec->argument + has_optional_argument(spec) : "");
	if (spec->help)
		output_printf(out, "  %-24s %s\n", usage, spec->help);
}

int option_choice(const struct options *options, size_t index, int otherwise)
{
	const struct option_spec *spec = &options->specs[index];
	const char *value = options->values[index];
	struct str words = str_of(spec->argument);

	if (!value)
		return otherwise;
	if (has_optional_argument(spec) && !*value)
		return 0;
	if (has_optional_argument(spec))
		words = (struct str){ words.data + 1, words.len - 2 };
	for (int choice = 0; words.len; choice++)
		if (str_is(str_split(&words, '|'), value))
			return choice;
	diag_usage("--%s takes %s, not '%s'", spec->name, spec->argument, value);
}

uint64_t option_number(const struct options *options, size_t index, uint64_t otherwise)
{
	const char *value = options->values[index];

	if (value && !parse_unsigned(str_of(value), &otherwise))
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
