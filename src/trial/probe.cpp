#include "trial/probe.hpp"

#include "artifact/modules.hpp"
#include "base/embedded.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "trial/packages.hpp"

namespace relctl {
namespace {

constexpr int seconds_for_one_import = 600;

using Kinds =
    std::map<std::string, std::pair<std::string, LoadFailure::Kind>>;  // Each target's member and kind.

Json targets_of(const Candidate& candidate, const std::string& python, Kinds& kinds) {
    const ArtifactFacts& wheel = candidate.facts();
    Json plan{
        {"seconds", seconds_for_one_import},
        {"files", map_each(wheel.members, [](const MemberFacts& each) { return installed_path(each.name); })},
        {"opens_libraries", wheel.loading().opens_libraries},
        {"shared_libraries", Json::array()},
        {"packages", Json::array()},
        {"other_binaries", Json::array()},
        {"commands", Json::object()}};
    for (const auto& [name, target] : commands_of(wheel)) {
        const auto [module, attributes] = split_once(target, ":");
        plan["commands"]["command " + name] =
            Json::array({std::string(trim(module)), std::string(trim(attributes))});
        kinds["command " + name] = {name, LoadFailure::Kind::command};
    }
    for (const auto& [name, path] : top_level_packages(wheel)) {
        plan["packages"].push_back({{"name", name}, {"binaries", Json::array()}});
        kinds[name] = {name, LoadFailure::Kind::package};
    }
    for (const MemberFacts* binary : wheel.binaries()) {
        const std::string path = installed_path(binary->name);
        const bool is_core = std::ranges::contains(candidate.cores, binary->name);
        if (!is_module(*binary) && binary->elf->kind == ElfFacts::Kind::library &&
            wheel.loading().shares_symbols)
            plan["shared_libraries"].push_back(path);
        if (!is_core && !is_module(*binary)) continue;
        // One that is built for another Python is never imported by this one.
        if (const auto file = module_file(binary->name); file && file->python().value_or(python) != python)
            continue;
        const std::string module = is_module(*binary) ? module_name(binary->name) : "";
        kinds[path] = {binary->name, module.empty() ? LoadFailure::Kind::core : LoadFailure::Kind::module};
        Json* package = find_first(plan["packages"], [&](const Json& each) {
            return path.starts_with(replace_all(each["name"].get<std::string>(), ".", "/") + "/");
        });
        if (package == nullptr && plan["packages"].size() == 1 && module.empty())
            package = &plan["packages"][0];
        (package != nullptr ? (*package)["binaries"] : plan["other_binaries"])
            .push_back({{"path", path}, {"module", module}});
    }
    return plan;
}

LoadFailure failure_from(const Json& facts) {
    return {.message = facts.value("message", ""),
            .output = last_lines(facts.value("output", ""), 8),
            .missing_library = facts.value("missing_library", ""),
            .library_is_installed = facts.value("library_is_installed", false),
            .missing_module = facts.value("missing_module", ""),
            .dependency = facts.value("dependency", ""),
            .dependency_fails_alone = facts.value("dependency_fails_alone", false),
            .is_illegal_instruction = facts.value("is_illegal_instruction", false),
            .timed_out = facts.value("timed_out", false)};
}

}  // namespace

ProbeResult probe(const Candidate& candidate, Installation& installation, const Processor* processor) {
    Kinds waiting;
    Json targets = targets_of(candidate, installation.python(), waiting);
    targets["is_emulated"] = processor != nullptr;
    const Outcome outcome = installation.run(
        {.arguments = {"python",
                       installation.provide("trial_probe.py", embedded_files().at("python/trial_probe.py")),
                       installation.provide("targets.json", to_text(targets))},
         .processor = processor});
    ProbeResult result;
    const auto add = [&](const Kinds::mapped_type& target, LoadFailure failure) {
        std::tie(failure.target, failure.kind) = target;
        result.failures.push_back(std::move(failure));
    };
    for (const std::string& line : split_lines(outcome.output)) {
        const Json answer = Json::parse(line, nullptr, false);
        const auto target = answer.is_object() ? waiting.find(answer.value("target", "")) : waiting.end();
        if (target == waiting.end()) continue;
        if (answer.at("failure").empty()) {
            if (target->second.second != LoadFailure::Kind::command) {
                ++result.passed;
                result.loaded.push_back(target->second.first);
            }
        } else {
            add(target->second, failure_from(answer.at("failure")));
        }
        waiting.erase(target);
    }
    // A .pth file of the wheel runs before the probe does.
    for (const auto& [name, target] : waiting)
        add(target,
            {.message = "Python ended before it came to this", .output = last_lines(outcome.output, 8)});
    return result;
}

}  // namespace relctl
