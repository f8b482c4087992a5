#include "cores/built_tags.hpp"

#include <set>

#include "base/lists.hpp"
#include "cores/build_info.hpp"
#include "packaging/pythons.hpp"

namespace relctl {
namespace {

// A free-threaded Python makes no abi3 wheel.
bool can_show_tags(const BuildSpec& core) {
    return core.makes_wheel() && !is_free_threaded(core.environment.python.value_or(""));
}

}  // namespace

std::optional<Plan> plan_by_built_tags(const Plan& plan, PlanOptions options, const fs::path& folder,
                                       const std::optional<Strings>& trusted) {
    std::set<std::string> apis;
    std::set<std::pair<std::string, std::string>>
        seen;  // Of each tag and machine, the oldest Python decides.
    for (const BuildSpec& core : plan.cores) {
        const fs::path file = folder / core.id / build_info_name;
        if (!can_show_tags(core) || !seen.emplace(core.tag, core.machine()).second ||
            !fs::is_regular_file(file) || (trusted && !std::ranges::contains(*trusted, core.id)))
            continue;
        try {
            apis.insert(parse_build_info(read_text(file)).python_api);
        } catch (const Malformed&) {
            return std::nullopt;  // The gate reports it.
        }
    }
    if (apis.size() != 1 || apis.begin()->empty() || *apis.begin() == plan.project.python_api ||
        plan.recipe.wheel.abi3)
        return std::nullopt;
    options.python_api = *apis.begin();
    return load_plan(plan.recipe.file, options);
}

const BuildSpec* core_that_shows_tags(const Plan& plan, const std::vector<const BuildSpec*>& cores) {
    if (!plan.project.may_choose_tags || plan.project.python_api || plan.recipe.wheel.abi3) return nullptr;
    const BuildSpec* const* first =
        find_first(cores, [](const BuildSpec* core) { return can_show_tags(*core); });
    return first != nullptr ? *first : nullptr;
}

}  // namespace relctl
