#include "check/check.hpp"

#include <fmt/format.h>
#include <future>

#include "artifact/builds.hpp"
#include "artifact/read.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "check/completeness.hpp"
#include "check/file.hpp"
#include "check/resolve.hpp"
#include "dependencies/shelf.hpp"
#include "gpu/catalog.hpp"
#include "gpu/driver.hpp"
#include "plan/expectations.hpp"
#include "plan/planner.hpp"
#include "plan/wheel_name.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace {

void apply_flags(Expectations& expected, const CheckOptions& options) {
    if (!options.policy.empty()) expected.policy = parse_policy(options.policy);
    if (!options.index.empty()) expected.index = options.index == "pypi" ? Index::pypi : Index::other;
    if (!options.max_size.empty()) expected.wheel_limit = parse_size(options.max_size);
    append(expected.external, options.exclude);
    std::vector<Promise*> promises{&expected.promise};
    for (CoreExpectation& core : expected.cores) promises.push_back(&core.promise);
    const Promise asked = promise_of(options.gpus, options.driver, expected.tables);
    if (asked.gpus.empty() && std::ranges::contains(options.gpus, local_gpus))
        throw Error(Exit::host, "--gpu local found no NVIDIA GPU on this machine",
                    "name the GPU, as in --gpu H100");
    for (Promise* promise : promises) {
        if (asked.driver != 0) promise->driver = asked.driver;
        for (const Gpu& gpu : asked.gpus) {
            if (!std::ranges::contains(promise->gpus, gpu.id(), &Gpu::id)) promise->gpus.push_back(gpu);
        }
    }
}

// Its system and processor, without the level.
std::string system_of(const WheelName& name) {
    const std::string& tag = name.platforms[0];
    return (tag.starts_with("musl") ? "musl " : "") +
           linux_machine(tag).value_or(split_once(tag, "_").first + tag.substr(tag.rfind('_') + 1));
}

class Checker {
public:
    explicit Checker(const CheckOptions& options) : options_(options) {}

    CheckResult run() {
        const std::vector<fs::path> files = find_artifacts(options_.paths);
        std::vector<Verdict> baselines;
        for (const fs::path& file :
             options_.baseline.empty() ? std::vector<fs::path>() : find_artifacts({options_.baseline})) {
            const Expectations lenient{.tables = builtin_cuda_tables(), .index = Index::other};
            baselines.push_back(check_file(file, lenient));
            const Finding* flaw = find_first(baselines.back().findings, is_damage);
            if (flaw != nullptr) {
                throw Error(Exit::usage,
                            fmt::format("the baseline {} cannot be read: {} {}", file.string(), flaw->path,
                                        flaw->message),
                            "download it again");
            }
        }
        for (const fs::path& file : files) {
            if (const std::optional<std::string> version = public_version_of(file.filename().string()))
                require_tag_of(*version, options_.tag);
        }
        auto tables = std::async(load_rule_tables);
        const Shelf shelf(joined(files, wheels_in_links()));
        std::vector<std::pair<ArtifactFacts, Expectations>> read;
        for (const fs::path& file : files) {
            Expectations expected = expectations_for(file);
            apply_flags(expected, options_);
            ArtifactFacts facts = read_for(file, expected, options_.every_kernel);
            read.emplace_back(std::move(facts), std::move(expected));
        }
        tables.get();
        std::set<std::string> with_kernels;
        std::set<Vendor> vendors;
        for (const auto& [facts, expected] : read) {
            for (const MemberFacts* binary : facts.binaries()) {
                for (const CodeGroup& group : binary->elf->gpu.groups) vendors.insert(group.vendor());
            }
            if (facts.wheel_name && std::ranges::any_of(facts.members, &MemberFacts::has_kernels))
                with_kernels.insert(escaped_name(facts.wheel_name->project));
        }
        for (auto& [facts, expected] : read) {
            if (!facts.is_merged()) expected.supplies = supplies_for(facts, shelf, files);
            for (const ArtifactFacts& build : builds_in(facts))
                expected.supplies_of_builds[build.build->id] = supplies_for(build, shelf, files);
            expected.vendors_beside = vendors;
            expected.has_sibling_with_kernels =
                std::ranges::any_of(declared_requirements(facts),
                                    [&](const auto& each) { return with_kernels.contains(each.key); });
            const Verdict* baseline = baseline_for(facts, baselines, files.size());
            Verdict& verdict = result_.verdicts.emplace_back(judge(std::move(facts), expected, baseline));
            if (!baselines.empty() && baseline == nullptr)
                verdict.unproven.push_back({"that it keeps all that the last release had",
                                            "the baseline has no file of this kind to compare with"});
            expected = {};
        }
        Findings findings;
        check_same_metadata(result_.verdicts, findings);
        check_variant_labels(result_.verdicts, findings);
        append(result_.findings, findings.all);
        if (!options_.recipe.empty()) check_release(files);
        return std::move(result_);
    }

private:
    [[nodiscard]] std::vector<fs::path> wheels_in_links() const {
        std::vector<fs::path> wheels;
        for (const std::string& folder : options_.find_links) {
            if (!fs::is_directory(folder))
                throw Error(Exit::usage, folder + " is not a folder", "give --find-links a folder of wheels");
            for (const std::string& name : expand_glob(folder, "*.whl"))
                wheels.push_back(fs::path(folder) / name);
        }
        return wheels;
    }

    [[nodiscard]] std::vector<Supply> supplies_for(const ArtifactFacts& facts, const Shelf& shelf,
                                                   const std::vector<fs::path>& files) const {
        if (!facts.wheel_name || (facts.is_for_another_system() && !facts.is_for_windows()) ||
            !facts.unreadable.empty())
            return {};
        if (!options_.resolve) return shelf.supplies_for(facts);
        Strings folders = options_.find_links;
        for (const fs::path& file : files) folders.push_back(fs::absolute(file).parent_path().string());
        sort_unique(folders);
        return resolve_supplies(facts, folders);
    }

    // A recipe that names no processors is for that of whichever wheel is being checked.
    const Plan& plan_for(const std::string& machine) {
        if (!plans_.contains("")) plans_.emplace("", load_plan(options_.recipe, {.find_sources = false}));
        const std::string key = plans_.at("").recipe.machines.empty() ? machine : "";
        if (!plans_.contains(key)) {
            plans_.emplace(key, load_plan(options_.recipe, {.machine = key, .find_sources = false}));
        }
        return plans_.at(key);
    }

    Expectations expectations_for(const fs::path& file) {
        if (options_.recipe.empty()) return {.tables = builtin_cuda_tables()};
        const std::string file_name = file.filename().string();
        const std::optional<WheelName> name = WheelName::try_parse(file_name);
        const Plan& plan = plan_for(name ? linux_machine(name->platforms[0]).value_or("") : "");
        if (!name) {
            if (!file_name.ends_with(".tar.gz")) return expectations_of(plan, Strings());
            Expectations expected = expectations_of(plan, map_each(plan.cores, std::mem_fn(&BuildSpec::id)));
            expected.index = plan.recipe.home_of(plan.recipe.wheel.sdist);
            return expected;
        }
        if (const WheelSpec* wheel = match_wheel(plan, *name)) {
            matched_.insert(wheel);
            return expectations_of(plan, *wheel);
        }
        if (name->platforms[0].contains("linux") || name->platforms[0] == "any") {
            result_.findings.push_back(
                {.rule = &rule::core_missing,
                 .path = file_name,
                 .message = "the recipe makes no wheel with this name and tag, so its cores cannot be judged",
                 .hint = "`relctl plan` lists the recipe's wheels"});
        }
        return expectations_of(plan, Strings());
    }

    static const Verdict* baseline_for(const ArtifactFacts& facts, const std::vector<Verdict>& baselines,
                                       std::size_t files) {
        const auto likeness = [&](const Verdict& other) {
            if (other.artifact->kind != facts.kind) return 0;
            if (!facts.wheel_name || !other.artifact->wheel_name) return 1;
            const WheelName& ours = *facts.wheel_name;
            const WheelName& theirs = *other.artifact->wheel_name;
            const bool is_counterpart =
                escaped_name(ours.project) == escaped_name(theirs.project) &&
                system_of(ours) == system_of(theirs) && ours.variant == theirs.variant &&
                split_once(ours.version, "+").second == split_once(theirs.version, "+").second;
            if (!is_counterpart) return files == 1 && baselines.size() == 1 ? 1 : 0;
            return ours.abis == theirs.abis ? 3 : 2;
        };
        const auto best = std::ranges::max_element(baselines, {}, likeness);
        return best != baselines.end() && likeness(*best) > 0 ? &*best : nullptr;
    }

    void check_release(const std::vector<fs::path>& files) {
        const Strings names = map_each(files, [](const fs::path& file) { return file.filename().string(); });
        Findings findings;
        check_one_version(names, findings);
        // Only a folder claims to be the whole release.
        const bool is_whole = std::ranges::any_of(
            options_.paths, [](const std::string& path) { return fs::is_directory(path); });
        for (const auto& [machine, plan] : plans_) {
            const auto was_seen = [&](const WheelSpec& wheel) {
                return !wheel.is_pure() && matched_.contains(&wheel);
            };
            if (is_whole && (std::ranges::any_of(plan.wheels, was_seen) || plans_.size() == 1)) {
                check_every_wheel(plan, names, !options_.tag.empty(), findings);
            }
        }
        apply_waivers(findings.all, plan_for("").recipe.waivers);
        append(result_.findings, findings.all);
    }

    const CheckOptions& options_;
    std::map<std::string, Plan> plans_;
    std::set<const WheelSpec*> matched_;
    CheckResult result_;
};

}  // namespace

Promise promise_of(const Strings& gpus, const std::string& driver, const CudaTables& tables) {
    Promise promise;
    Strings names = split(join(gpus, ","), ",");
    if (std::erase(names, local_gpus) > 0) {
        const Driver local = query_driver(tables);
        promise.driver = local.branch;
        for (const Device& device : local.devices) names.push_back(capability_text(device.capability));
    }
    if (!driver.empty()) promise.driver = parse_driver(driver);
    for (const std::string& name : names) {
        const Gpu gpu = find_gpu(tables, name);
        if (!std::ranges::contains(promise.gpus, gpu.id(), &Gpu::id)) promise.gpus.push_back(gpu);
    }
    return promise;
}

CheckResult check_artifacts(const CheckOptions& options) { return Checker(options).run(); }

}  // namespace relctl
