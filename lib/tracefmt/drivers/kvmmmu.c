/* KVM's shadow pages. Their formats hold statements, in whose place ftrace/layouts puts a call of this. */
#include "tracefmt/drivers/template.h"

/* The arguments: the generation, the guest's frame, the role, the count of roots, and whether it is out of sync. */
const struct helper kvmmmu_helpers[] = {
	{ "__shadow_page", "nnnnn",
	  .template = "sp gen <A> gfn <B%1> l<C.3:0> <C.4=8|4>-byte q<C.6:5><C.7=| direct> "
		      "<C.8=-|r><C.9=-|w><C.10=-|u><C.11=-|x><C.12=| invalid> <C.13=!>nxe <C.16=|!>ad "
		      "root <D> <E=|*=un>sync" },
	{ 0 },
};
