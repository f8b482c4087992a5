#include "stages/stand_ins.hpp"

#include <fmt/format.h>

namespace relctl {
namespace {

// It is older than any source, so that a build folder which outlives the shard does not take it for done.
std::string empty_object(const std::string& path, const std::string& cc) {
    return fmt::format("{0} -c -x c /dev/null -o {1}\ntouch -d @1 -- {1}\n", shell_quote(cc),
                       shell_quote(path));
}

}  // namespace

std::string stand_in_script(const CallPlan& plan, const std::string& cc) {
    std::string script;
    for (const auto& [made, path] : plan.outputs)
        script += made.ends_with(".o") ? empty_object(path, cc) : fmt::format(": >{}\n", shell_quote(path));
    return script + plan.link;
}

std::optional<std::string> stand_in_script(const Call& call, const std::string& cc) {
    const Strings& words = call.words;
    const bool compiles = std::ranges::any_of(words, [](const std::string& word) {
        return matches_any({"-c", "--compile", "-dc", "--device-c"}, word);
    });
    const auto flag = std::ranges::find(words, "-o");
    if (!compiles || words.end() - flag < 2 || !flag[1].ends_with(".o")) return std::nullopt;
    return empty_object(flag[1], cc);
}

Environment stand_in_variables() {
    return {{"CCACHE_DISABLE", "1"}, {"SCCACHE_NO_CACHE", "1"}, {"BUILDCACHE_DISABLE", "1"}};
}

}  // namespace relctl
