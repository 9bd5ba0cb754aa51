#include "codec/kallsyms.h"

#include "base/parse.h"

bool kallsyms_parse_line(struct span line, struct kallsym *symbol)
{
	struct span address = span_word(&line), type = span_word(&line), module;

	symbol->name = span_word(&line);
	if (!parse_hex(address, &symbol->address) || type.len != 1 || !symbol->name.len)
		return false;
	symbol->type = type.data[0];
	module = span_word(&line);
	if (module.len >= 2 && module.data[0] == '[' && module.data[module.len - 1] == ']')
		symbol->module = (struct span){ module.data + 1, module.len - 2 };
	else
		symbol->module = (struct span){ "", 0 };
	return true;
}
