#include <fmt/format.h>
#include <set>

#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule stray_package({
    .name = "stray-package",
    .topic = Topic::archive,
    .finds = "Warns of a folder or a module at the top of a wheel with a name that any project has, such as "
             "`tests`.",
    .why = "It hides the user's own, and wheels overwrite each other's.",
    .remedy = "Name your packages to the backend.",
});

}  // namespace rule

void check_top_level(const CheckContext& context, Findings& findings) {
    static const Strings common = split(
        "bench benchmark benchmarks build csrc doc docs example examples scripts src test "
        "testing tests third_party tools utils conftest.py setup.py __init__.py");
    const std::string own =
        context.artifact.wheel_name ? escaped_name(context.artifact.wheel_name->project) : "";
    std::set<std::string> told;
    for (const MemberFacts& member : context.artifact.members) {
        const std::string top = split_once(installed_path(member.name), "/").first;
        if (top == own || !std::ranges::contains(common, top) || !told.insert(top).second) continue;
        findings.warning(rule::stray_package, top,
                         fmt::format("it is installed as `{}`, at the top of site-packages", top),
                         "leave it out, or move it into the package");
    }
}

}  // namespace relctl
