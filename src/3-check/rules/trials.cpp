#include "rules/trials.hpp"

namespace relctl::rule {

const Rule core_load({
    .name = "core-load",
    .topic = Topic::native_code,
    .finds = "In a [trial](trials.md), a core that does not load with all symbols bound.",
    .why = "Its users get `undefined symbol`, or a crash.",
    .remedy = "Link with `-z defs`, and do nothing at load time that can fail.",
});

const Rule clash({
    .name = "clash",
    .topic = Topic::release,
    .finds = "In a [trial](trials.md), two installed wheels that have one path with different bytes, or "
             "different libraries that are linked by one name.",
    .why = "The one that is installed or loaded first decides what both get.",
    .remedy = "Give the file, or the library's soname, a name of its own.",
});

const Rule import_failure({
    .name = "import",
    .topic = Topic::native_code,
    .finds = "In a [trial](trials.md), a wheel that does not install; a module or a command that does not "
             "parse or import, alone or beside the others; an interpreter that then crashes as it ends.",
    .why = "It is the first thing that each user does.",
    .remedy = "Declare every dependency, with the versions that work. The message has the cause.",
});

const Rule import_warning({
    .name = "import-warning",
    .topic = Topic::native_code,
    .finds =
        "In a [trial](trials.md), an import that warns that a binary was built for another Python or "
        "NumPy. Any other warning on import, such as that the GIL was switched on, is a warning here too.",
    .why = "Every user sees it, and such a binary may crash or give wrong values.",
    .remedy = "Build with the Python of the wheel's tag, and fix what the warning names.",
});

const Rule left_out({
    .name = "left-out",
    .topic = Topic::release,
    .finds = "In a [trial](trials.md), a module that the wheel's code imports, a file that it opens, or a "
             "header that its run-time sources include, which the wheel lacks. With `wheel.sdist`, a native "
             "source that the sdist lacks. Warns of other packages and CUDA sources that were not packed.",
    .why = "Code that needs it at run time fails, though it works in the checkout.",
    .remedy = "Have the backend find every subpackage, and list other files as package data.",
});

const Rule project_test({
    .name = "test",
    .topic = Topic::release,
    .finds = "In a [trial](trials.md), a `test` or a `--command` that fails, or runs out of time.",
    .why = "The installed wheel does not do what the project's tests expect.",
    .remedy = "Read the log that the message names.",
});

const Rule smoke_test({
    .name = "smoke-test",
    .topic = Topic::gpu_code,
    .finds = "In `verify`, a smoke command that fails, or a grade other than the predicted one.",
    .why = "The code loads, and does not work.",
    .remedy = "Run the command by hand, in a new environment.",
});

const Rule untried({
    .name = "untried",
    .topic = Topic::release,
    .finds =
        "A step of a [trial](trials.md#steps-that-cannot-run) that this machine could not run. The status "
        "is 5, and the path names the step.",
    .why = "A wheel that was not tried may not even import.",
    .remedy = "Fix the network, the disk or the engine, or install what the message names.",
});

}  // namespace relctl::rule
