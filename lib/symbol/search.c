#include "symbol/search.h"

#include <sys/utsname.h>

bool search_is_other_host(const struct symbol_search *search)
{
	struct utsname here;

	uname(&here);
	return search->hostname.len && !span_is(search->hostname, here.nodename);
}

bool search_is_running_kernel(const struct symbol_search *search)
{
	struct utsname here;

	if (search->kernel_id.len) {
		struct build_id running = build_id_in_sysfs("/sys/kernel/notes");

		return build_id_equal(&running, &search->kernel_id);
	}
	uname(&here);
	return span_is(search->hostname, here.nodename) && span_is(search->release, here.release);
}

char *cache_path(const struct build_id *id, const char *file)
{
	const char *given = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
	struct build_id_text text = build_id_text(id);

	if (!id->len || (!given && !home))
		return mem_zeroed(1, 1);
	return mem_printf("%s%s/.build-id/%.2s/%s/%s", given ? given : home, given ? "" : "/.debug", text.hex,
			  text.hex + 2, file);
}
