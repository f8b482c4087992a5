#include "survey/targets.hpp"

#include "base/lists.hpp"
#include "base/patterns.hpp"
#include "survey/switches.hpp"

namespace relctl {
namespace {

// A list that ends below this is a fallback, or was last edited years ago.
constexpr int least_newest_arch = 90;

constexpr const char* assigned_list =
    R"((?i)arch\w{0,20}["']?\s*[=:]\s*["']?((?:\d[\d.]{1,3}[af]?(?:\+PTX|-real|-virtual)?[; ]?){2,40}))";

}  // namespace

ProjectTargets::List ProjectTargets::parse_list(const Strings& words) {
    List list;
    for (const std::string& word : words) {
        if (const std::optional<Arch> arch = Arch::parse(word.substr(0, word.find_first_of("+-"))))
            list[*arch] = list[*arch] || word.ends_with("+PTX") || word.ends_with("-virtual");
    }
    return list;
}

ProjectTargets::ProjectTargets(const SurveyedProject& project) {
    const std::string build = project.build_text();
    const std::string setup = all_text(project.setup_files());
    Strings named = find_each(R"((?:code=\[?|-arch[= ]|architecture=)sm_(\d{2,3}[af]?)\b)", build);
    are_fixed = has_match(R"(arch=compute_|arch[= ]sm_|architecture=sm_)", build);
    for (const std::string& list :
         find_each(R"re((?i)^set\s*\(\s*CMAKE_CUDA_ARCHITECTURES\s+"?(\d[^)"]*)"?\s*\))re", build)) {
        append(named, split(list, "; "));
        are_fixed = true;
    }
    for (const std::string& list : find_each(
             R"re((?i)\bPROPERT(?:Y|IES)\b[^)]{0,200}?\bCUDA_ARCHITECTURES\s+"?(all|\d[\w; -]*))re", build)) {
        append(named, split(list, "; "));
        are_fixed = true;
    }
    // A build that puts its flags together keeps the numbers apart, as in num = "90a".
    if (are_fixed && has_match(R"(["']\d{2,3}[af]["'])", setup))
        append(named, find_each(R"(["']((?:[789]|1[0-2])\d[af]?)["'])", setup));
    List own = parse_list(named);

    const auto* special =
        find_first(own, [](const auto& each) { return each.first.suffix != ArchSuffix::plain; });
    if (special != nullptr) {
        why_kept = "chooses targets such as " + special->first.dotted();
    } else if (has_match(R"((?i)name\s*=\s*f["'][^"'\n]*\{[^}\n]*(?:arch|capab|\bsm\b|\bcc\b))", setup)) {
        why_kept = "makes a module for each target";
    }
    // Its own list is then only for those who give it none.
    if (why_kept.empty() && std::ranges::contains(variables_read_in(setup), "TORCH_CUDA_ARCH_LIST") &&
        !has_match(R"(arch=compute_\d)", setup))
        are_fixed = false;

    for (const std::string& name : joined(variables_read_in(setup), find_each(R"(\$ENV\{(\w+))", build))) {
        if (name != "TORCH_CUDA_ARCH_LIST" && has_match("(?:CUDA|GPU)_ARCH", name)) own_variable = name;
    }

    if (why_kept.empty()) {
        for (const std::string& list :
             find_each(assigned_list, all_text(project.ci_files()) + project.text_of("pyproject.toml")))
            lists_.push_back(parse_list(split(list, "; ")));
        // What is compiled for the newest target also runs on later GPUs, if its PTX is kept.
        if (!own.empty()) own.rbegin()->second = true;
    }
    if (lists_.empty()) lists_.push_back(own);
}

std::string ProjectTargets::archs_for(const Toolkit& toolkit) const {
    List best;
    const auto rank = [](const List& list) {
        return std::pair(list.empty() ? 0 : list.rbegin()->first.number, list.size());
    };
    for (List list : lists_) {
        std::erase_if(
            list, [&](const auto& each) { return !std::ranges::contains(toolkit.archs, each.first.text()); });
        if (rank(list) > rank(best)) best = list;
    }
    if (rank(best).first < least_newest_arch) return {};
    return join(
        map_each(best, [](const auto& each) { return each.first.dotted() + (each.second ? "+PTX" : ""); }),
        ";");
}

}  // namespace relctl
