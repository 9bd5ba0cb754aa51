#include "symbol/origin.h"

#include <sys/utsname.h>

bool origin_is_other_host(const struct origin *origin)
{
	struct utsname here;

	uname(&here);
	return origin->hostname.len && !span_is(origin->hostname, here.nodename);
}

bool origin_is_running_kernel(const struct origin *origin)
{
	struct utsname here;

	if (origin->kernel_id.len) {
		struct build_id running = build_id_in_sysfs("/sys/kernel/notes");

		return build_id_equal(&running, &origin->kernel_id);
	}
	uname(&here);
	return span_is(origin->hostname, here.nodename) && span_is(origin->release, here.release);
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
