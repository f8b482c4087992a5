#include "trial/probe.hpp"

#include "artifact/modules.hpp"
#include "base/embedded.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "packaging/pythons.hpp"
#include "trial/packages.hpp"
#include "trial/pins.hpp"

namespace relctl {

NLOHMANN_JSON_SERIALIZE_ENUM(LoadFailure::Kind, {{LoadFailure::Kind::dependency, "dependency"},
                                                 {LoadFailure::Kind::statement, "statement"},
                                                 {LoadFailure::Kind::command, "command"},
                                                 {LoadFailure::Kind::module, "module"},
                                                 {LoadFailure::Kind::package, "package"},
                                                 {LoadFailure::Kind::extension, "extension"},
                                                 {LoadFailure::Kind::core, "core"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(LoadFailure, message, output, is_refusal, is_import_error,
                                                is_from_loader, is_program, is_at_exit,
                                                is_illegal_instruction, timed_out, error_number,
                                                missing_library, library_is_installed, missing_module,
                                                missing_from, absent_package, asked_for_gpu,
                                                asked_for_compiler, asked_for_system, lacks_system_call,
                                                is_for_other_system, is_conditional, missing_is_conditional,
                                                is_unused, dependency, dependency_fails_alone)

namespace {

constexpr int seconds_for_one_import = 600;

// The grammar that its code must fit, where the wheel states a floor below the trial's Python.
Json oldest_grammar(const ArtifactFacts& wheel, const std::string& python) {
    const std::optional<std::string> specifiers = wheel.metadata().value().first("Requires-Python");
    for (int minor = 8; specifiers && minor < python_release(python).part(1); ++minor) {
        const std::string older = "3." + std::to_string(minor);
        if (!wheel.wheel_name.value().abis[0].starts_with("cp") &&
            installs_under(wheel.wheel_name.value(), *specifiers, older))
            return {3, minor};
    }
    return {};
}

Json binaries_of(const Candidate& candidate, const Strings& packages, const std::string& python) {
    Json binaries = Json::array();
    for (const MemberFacts* binary : candidate.facts().binaries()) {
        if (!std::ranges::contains(candidate.cores, binary->name) && !is_module(*binary)) continue;
        // One that is built for another Python is never imported by this one.
        if (const auto file = module_file(binary->name); file && file->python().value_or(python) != python)
            continue;
        const std::string path = installed_path(binary->name);
        const std::string module = is_module(*binary) ? module_name(binary->name) : "";
        const std::string* package = find_first(packages, [&](const std::string& name) {
            return path.starts_with(replace_all(name, ".", "/") + "/");
        });
        if (package == nullptr && packages.size() == 1 && module.empty()) package = packages.data();
        // The package loads this or its twin for CUDA, and both would register the same operators.
        const std::string twin =
            join_path(folder_of(binary->name), replace_all(base_name(binary->name), "cpu", "cuda"));
        if (module.empty() && twin != binary->name && candidate.facts().member(twin) != nullptr)
            package = nullptr;
        binaries.push_back({{"path", path},
                            {"module", module},
                            {"package", package != nullptr ? *package : ""},
                            {"is_variant", is_variant_build(path)}});
    }
    return binaries;
}

Json plan_of(const Candidate& candidate, const Installation& installation) {
    const ArtifactFacts& wheel = candidate.facts();
    const Strings packages = map_each(top_level_packages(wheel), [](const auto& each) { return each.first; });
    Json plan{
        {"seconds", seconds_for_one_import},
        {"files", map_each(wheel.members, [](const MemberFacts& each) { return installed_path(each.name); })},
        {"packages", packages},
        // A namespace package of the project's name is its own too, unless it only has plug-ins in it.
        {"roots", packages.empty() ? Strings{escaped_name(wheel.wheel_name.value().project)} : packages},
        {"binaries", binaries_of(candidate, packages, installation.place().python)},
        {"has_kernels", std::ranges::any_of(wheel.members, &MemberFacts::has_kernels)},
        {"oldest_python", oldest_grammar(wheel, installation.place().python)},
        {"opens_libraries", wheel.loading().opens_libraries},
        {"shared_libraries", Json::array()},
        {"dependencies", Json::array()},
        {"commands", Json::object()}};
    for (const auto& [name, target] : commands_of(wheel)) {
        const auto [module, attributes] = split_once(target, ":");
        plan["commands"][name] = Json::array({std::string(trim(module)), std::string(trim(attributes))});
    }
    for (const MemberFacts* binary : wheel.binaries()) {
        if (!is_module(*binary) && binary->elf->kind == ElfFacts::Kind::library &&
            wheel.loading().shares_symbols)
            plan["shared_libraries"].push_back(installed_path(binary->name));
    }
    for (const DeclaredRequirement& each : requirements_under(wheel, installation.resolver())) {
        if (!each.is_optional) plan["dependencies"].push_back(each.key);
    }
    return plan;
}

class ProbeReader {
public:
    explicit ProbeReader(const ArtifactFacts& wheel) {
        for (const MemberFacts& member : wheel.members) members_[installed_path(member.name)] = member.name;
    }

    ProbeResult read(const Outcome& outcome) {
        bool has_ended = false;
        for (const std::string& line : split_lines(outcome.output)) {
            const Json note = Json::parse(line, nullptr, false);
            if (!note.is_object()) continue;
            add(note.value("kind", ""), note);
            has_ended = has_ended || note.value("kind", "") == "end";
        }
        for (LoadFailure& failure : result_.failures)
            failure.loads_with_others = std::ranges::contains(loads_with_others_, failure.target);
        if (!has_ended) add_early_end(outcome);
        return std::move(result_);
    }

private:
    [[nodiscard]] std::string member_at(const std::string& path) const {
        return members_.contains(path) ? members_.at(path) : path;
    }

    void add(const std::string& kind, const Json& note) {
        const std::pair remark(member_at(note.value("path", "")), note.value("message", ""));
        if (kind == "warning") result_.warnings.push_back(remark);
        if (kind == "syntax") result_.syntax_errors.push_back(remark);
        if (kind == "include") result_.missing_includes.push_back(remark);
        if (kind == "loads_with_others") loads_with_others_.push_back(remark.first);
        if (!note.contains("target")) return;
        const Json& target = note.at("target");
        if (note.at("failure").empty()) {
            if (target.at("kind") != "command") result_.loaded.push_back(member_at(target.at("path")));
            return;
        }
        LoadFailure& failure = result_.failures.emplace_back(note.at("failure").get<LoadFailure>());
        failure.kind = target.at("kind");
        failure.target = member_at(target.at("path"));
        failure.module = target.at("module");
        failure.line = target.value("line", 0);
        failure.output = last_lines(failure.output, 8);
        if (note.value("order", "") == "first") failure.company = LoadFailure::Company::after_dependencies;
        if (note.value("order", "") == "last") failure.company = LoadFailure::Company::before_dependencies;
    }

    // A .pth file of the wheel runs before the probe does.
    void add_early_end(const Outcome& outcome) {
        if (outcome.output.contains("No space left")) fail_on_file("write", cache_root(), ENOSPC);
        result_.failures.push_back(
            {.message = "Python ended before the imports did", .output = last_lines(outcome.output, 8)});
    }

    std::map<std::string, std::string> members_;  // By their installed paths.
    Strings loads_with_others_;
    ProbeResult result_;
};

ProbeResult run_probe(const std::string& script, const Json& plan, const Candidate& candidate,
                      Installation& installation, Installation::Run request) {
    for (const auto& [name, text] : embedded_files()) {
        if (name.starts_with("python/trial_")) installation.provide(base_name(name), text);
    }
    const Engine& engine = request.engine != nullptr ? *request.engine : *installation.place().engine;
    installation.provide("plan.json", to_text(plan));
    request.arguments = {"python", installation.provided(script, engine),
                         installation.provided("plan.json", engine)};
    return ProbeReader(candidate.facts()).read(installation.run(request));
}

}  // namespace

bool is_variant_build(const std::string& member) {
    const std::string path = split_once(lower(member), "/").second;
    const std::string name = "_" + replace_all(path.empty() ? lower(member) : path, "/", "_");
    return matches_any(
        {"*avx*", "*fma*", "*sse[234]*", "*[-_]v[234][-_.]*", "*[-_]sve*", "*_cu1[0-9]*", "*cuda1[0-9]*",
         "*cuda_1[0-9]*", "*rocm*", "*_hip[-_.]*", "*_xpu*", "*torch2*", "*_pt2*"},
        split_once(name, ".cpython").first + ".");
}

ProbeResult probe(const Candidate& candidate, Installation& installation, Engine* engine) {
    return run_probe(
        "trial_probe.py", plan_of(candidate, installation), candidate, installation,
        {.engine = engine, .passed = engine != nullptr ? Strings{"CUDA_VISIBLE_DEVICES"} : Strings()});
}

ProbeResult probe_on(const Processor& processor, const Candidate& candidate, Installation& installation,
                     const Strings& skipped) {
    Json plan = plan_of(candidate, installation);
    plan["skipped"] = map_each(skipped, installed_path);
    for (Json& binary : plan["binaries"]) {
        if (std::ranges::contains(skipped, binary["package"].get<std::string>()))
            binary.update({{"module", ""}, {"package", ""}});
    }
    return run_probe("trial_binaries.py", plan, candidate, installation, {.processor = &processor});
}

}  // namespace relctl
