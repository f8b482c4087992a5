#include "rules/trials.hpp"

namespace relctl::rule {

const Rule core_load({
    .name = "core-load",
    .topic = Topic::native_code,
    .finds = "In a [trial](trials.md), a core that does not load with all symbols bound.",
    .why = "Its users get `undefined symbol`, or a crash.",
    .remedy = "Link with `-z defs`, and do nothing at load time that can fail.",
});

const Rule import_failure({
    .name = "import",
    .topic = Topic::native_code,
    .finds = "In a [trial](trials.md), a wheel that does not install, or a package, an extension module or a "
             "command's function that does not import.",
    .why = "It is the first thing that each user does.",
    .remedy = "Declare every dependency, with the versions that work. The message has the cause.",
});

const Rule left_out({
    .name = "left-out",
    .topic = Topic::release,
    .finds = "Warns of a file in a package's sources that the wheel lacks: one that its Python code names or "
             "imports, or CUDA source that no core compiled. With `wheel.sdist`, an error for such a module, "
             "or a native source beside others, that the sdist lacks.",
    .why = "Code that reads or compiles it at run time fails, though it works in the checkout.",
    .remedy = "List it as package data in `pyproject.toml`.",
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

}  // namespace relctl::rule
