#include "rules/trials.hpp"

namespace relctl::rule {

const Rule core_load({
    .name = "core-load",
    .topic = Topic::native_code,
    .finds = "A core that does not load on glibc 2.28 with all symbols bound. One that needs an outside "
             "library is not tried, and is listed as unproven.",
    .why = "Its users get `undefined symbol`, or a crash.",
    .remedy = "Link with `-z defs`, and do nothing at load time that can fail.",
});

const Rule smoke_test({
    .name = "smoke-test",
    .topic = Topic::gpu_code,
    .finds = "In `verify`, a smoke command that fails, or a grade other than the predicted one.",
    .why = "The code loads, and does not work.",
    .remedy = "Run the command by hand, in a new environment.",
});

}  // namespace relctl::rule
