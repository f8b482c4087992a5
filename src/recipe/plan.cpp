#include "recipe/plan.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/machine.hpp"
#include "base/paths.hpp"
#include "recipe/values.hpp"
#include "recipe/wheel_name.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_builds = 1024;
constexpr const char* in_every_wheel = "all";

void require_room(std::size_t planned, std::string_view noun) {
    if (planned < most_builds) return;
    throw Error(Exit::usage, "the recipe asks for more than " + counted(most_builds, noun), "split it");
}

Strings core_names(const std::vector<CorePlan>& cores) {
    Strings names;
    for (const CorePlan& core : cores) append(names, Strings{core.tag, core.id});
    sort_unique(names);
    return names;
}

// Where a command decides the library's name, the gate has the last word.
bool may_match_library(const std::string& glob, const CorePlan& core) {
    if (!core.library.empty()) return matches_glob(glob, join_path(core.dest, core.library));
    const std::string folder = core.dest.empty() ? "" : core.dest + "/";
    const std::string start = glob.substr(0, glob.find_first_of("*?["));
    return start.starts_with(folder) || (start != glob && folder.starts_with(start));
}

class Planner {
public:
    Planner(const fs::path& file, const PlanOptions& options) : options_(options) {
        plan_.recipe = read_recipe(file, reader_);
    }

    Plan plan() {
        choose_machines();
        for (const CoreRecipe& core : recipe().cores) add_builds(core);
        read_require();
        if (options_.find_sources) plan_.project = read_pyproject(recipe().source / recipe().wheel.project);
        for (const std::string& machine : machines_) add_wheels(machine);
        refuse_local_version();
        refuse_shared_names();
        for (const WheelPlan& wheel : plan_.wheels) refuse_shared_paths(wheel);
        refuse_broken_promises();
        reader_.throw_if_any();
        return std::move(plan_);
    }

private:
    [[nodiscard]] const Recipe& recipe() const { return plan_.recipe; }

    // The core's own value for the key if it has one, else its name.
    [[nodiscard]] const YamlNode& place(const CorePlan& core, std::string_view key) const {
        const CoreRecipe& written =
            *find_first(recipe().cores, [&](const CoreRecipe& each) { return each.name.text == core.tag; });
        return has(written.own_keys, key) ? *written.keys.find(key) : written.name;
    }

    void choose_machines() {
        machines_ = recipe().machines.empty() ? Strings{host_machine()} : recipe().machines;
        if (options_.machine.empty()) return;
        if (!recipe().machines.empty() && !has(machines_, options_.machine)) {
            throw Error(Exit::usage,
                        fmt::format("the recipe is for {}, not {}", join(machines_), options_.machine),
                        "add it to `machines`");
        }
        machines_ = {options_.machine};
    }

    void add_builds(const CoreRecipe& written) {
        Strings pythons = read_pythons(reader_, written.keys.find("python"));
        if (pythons.empty()) pythons = {""};
        for (const std::string& machine : machines_) {
            for (const std::string& python : pythons) {
                require_room(plan_.cores.size(), "build");
                CoreVariant variant{.id = written.name.text,
                                    .python = python,
                                    .machine = machine,
                                    .find_sources = options_.find_sources};
                if (pythons.size() > 1) variant.id += "-" + python_tag(python);
                if (recipe().machines.size() > 1) variant.id += "-" + machine;
                if (has(options_.trial_cores, variant.id) || has(options_.trial_cores, written.name.text)) {
                    variant.archs = options_.trial_archs;
                }
                plan_.cores.push_back(resolve_core(recipe(), written, variant, reader_));
            }
        }
    }

    void read_require() {
        const YamlNode* node = recipe().root.find("require");
        const Strings names = node != nullptr ? split(join(reader_.texts(node), ","), ", ") : Strings{"all"};
        if (node != nullptr && names.empty() && node->kind != YamlNode::Kind::list) {
            reader_.complain(*node, "`require` has no value", "list tags, or write all, any or none");
        }
        plan_.needs_some_core = names == Strings{"any"};
        for (CorePlan& core : plan_.cores) {
            core.required = names == Strings{"all"} || has(names, core.id) || has(names, core.tag);
        }
        if (names.size() == 1 && has(Strings{"all", "any", "none"}, names[0])) return;
        Strings known = core_names(plan_.cores);
        if (const YamlNode* cores = recipe().root.find("cores")) {
            append(known, map_each(cores->keys, std::mem_fn(&YamlNode::text)));
        }
        for (const std::string& name : names) {
            const bool is_for_another_machine =
                std::ranges::any_of(recipe().machines, [&](const std::string& machine) {
                    return !has(machines_, machine) && name.ends_with("-" + machine);
                });
            if (has(known, name) || is_for_another_machine) continue;
            const YamlNode* item =
                find_first(node->items, [&](const YamlNode& each) { return each.text == name; });
            reader_.complain((item != nullptr ? item : node)->location(name),
                             fmt::format("`require` names {}, which is not a core", name),
                             suggest(name, known));
        }
    }

    void add_wheel(WheelPlan wheel) {
        require_room(plan_.wheels.size(), "wheel");
        const WheelSettings& settings = recipe().wheel;
        for (const CorePlan& core : plan_.cores) {
            const bool fits_variant = settings.split == Split::none || core.variant == wheel.variant ||
                                      core.variant == in_every_wheel;
            if (core.machine != wheel.machine || !fits_variant) continue;
            const auto serves = [&](const CorePlan& build) {
                return build.tag == core.tag && (build.python.empty() || build.python == wheel.python);
            };
            if (serves(core)) {
                wheel.cores.push_back(core.id);
            } else if (std::ranges::none_of(plan_.cores, serves)) {
                reader_.complain(
                    place(core, "python"),
                    fmt::format("{} is not built for Python {}, but its wheel is", core.tag, wheel.python),
                    "give the cores of one wheel, and `wheel.python`, the same versions");
            }
        }
        wheel.is_for_one_python =
            wheel.is_for_one_python || std::ranges::any_of(wheel.cores, [&](const std::string& id) {
                return !plan_.core(id).python.empty();
            });
        wheel.name = planned_name(plan_, wheel);
        plan_.wheels.push_back(std::move(wheel));
    }

    void add_wheels(const std::string& machine) {
        const WheelSettings& settings = recipe().wheel;
        std::map<std::string, Strings> pythons_by_variant;
        Strings shared_pythons = settings.pythons;
        for (const CorePlan& core : plan_.cores) {
            const bool is_shared = settings.split != Split::none && core.variant == in_every_wheel;
            Strings& pythons = is_shared
                                   ? shared_pythons
                                   : pythons_by_variant[settings.split == Split::none ? "" : core.variant];
            if (!core.python.empty()) pythons.push_back(core.python);
        }
        if (pythons_by_variant.empty()) pythons_by_variant[""];
        for (auto& [variant, pythons] : pythons_by_variant) {
            append(pythons, shared_pythons);
            sort_unique(pythons);
            if (pythons.size() > 1 && !settings.abi3.empty()) {
                reader_.complain(*recipe().root.find("wheel")->find("abi3"),
                                 "one abi3 wheel serves every later Python, but several are listed",
                                 "build for one version");
            }
            for (const std::string& python : pythons.empty() ? Strings{""} : pythons) {
                add_wheel({.python = python,
                           .machine = machine,
                           .variant = variant,
                           .is_for_one_python = pythons.size() > 1});
            }
        }
        if (settings.pure && machine == machines_.back()) add_wheel({.machine = "any"});
    }

    void refuse_local_version() {
        if (recipe().index != Index::pypi) return;
        constexpr const char* hint = "set `index: other`, or tell the wheels apart with `split: suffix`";
        if (recipe().wheel.split == Split::local) {
            reader_.complain(*recipe().root.find("wheel")->find("split"),
                             "PyPI refuses local versions, such as 1.0+cu12", hint);
        }
        if (contains(plan_.project.version, "+")) {
            const YamlNode* index = recipe().root.find("index");
            reader_.complain(index != nullptr ? index->location() : Location{},
                             fmt::format("pyproject.toml has the local version {}, which PyPI refuses",
                                         plan_.project.version),
                             hint);
        }
    }

    // File names spell `cu12.9`, `cu12_9` and `CU12-9` alike.
    void refuse_shared_names() {
        std::map<std::string, std::string> variants;
        for (const WheelPlan& wheel : plan_.wheels) {
            const auto [first, is_new] =
                variants.emplace(wheel.name.project + "-" + wheel.name.version, wheel.variant);
            if (wheel.cores.empty()) continue;
            const CorePlan* core =
                find_first(plan_.cores, [&](const CorePlan& each) { return each.variant == wheel.variant; });
            if (core == nullptr) continue;
            if (!is_new && first->second != wheel.variant) {
                reader_.complain(
                    place(*core, "variant"),
                    fmt::format("the variants `{}` and `{}` both give the wheel {}", first->second,
                                wheel.variant, wheel.name.file_name()),
                    "give one of them a `variant` that differs in more than case and punctuation");
            } else if (!wheel.variant.empty() && trim(wheel.variant, "._-") != wheel.variant) {
                reader_.complain(place(*core, "variant"),
                                 fmt::format("`{}` cannot be part of a wheel's name", wheel.variant),
                                 "give the core a `variant` that starts and ends with a letter or a digit");
            }
        }
    }

    void refuse_shared_paths(const WheelPlan& wheel) {
        std::map<std::string, std::string> writers;
        for (const std::string& id : wheel.cores) {
            const CorePlan& core = plan_.core(id);
            if (!reader_.problems.empty() && core.dest.empty()) continue;
            Strings names{core.library, core.sidecar};
            for (const std::string& output : core.command.value_or(CommandSettings{}).outputs) {
                if (matches_any({"*.so", "*.so.*"}, output) &&
                    escape_glob(base_name(output)) == base_name(output) &&
                    base_name(output) != core.library) {
                    names.push_back(base_name(output));
                }
            }
            for (const std::string& name : names) {
                const auto [first, is_new] = writers.emplace(join_path(core.dest, name), id);
                if (name.empty() || is_new) continue;
                reader_.complain(place(core, "dest"),
                                 fmt::format("{} and {} both write {}", first->second, id, first->first),
                                 "put {tag} in `dest`, or in `library` and `sidecar`");
                break;
            }
        }
    }

    void refuse_broken_promises() {
        if (!reader_.problems.empty() && std::ranges::any_of(plan_.cores, [](const CorePlan& core) {
                return core.archs().stages.empty();
            })) {
            return;
        }
        for (const std::string& machine : machines_) {
            std::vector<Subject> subjects;
            for (const CorePlan& core : plan_.cores) {
                if (core.cuda.empty() || core.machine != machine) continue;
                subjects.push_back(predicted_subject(core));
            }
            if (subjects.empty() && !plan_.cores.empty() &&
                !recipe().support.gpus.value_or(std::vector<Gpu>()).empty()) {
                reader_.complain(*recipe().root.find("support"), "GPUs are promised, but no core has `cuda`",
                                 "add a CUDA core, or drop `support`");
            }
            if (options_.trial_archs) continue;
            for (const Breach& breach : broken_promises(subjects, recipe().tables)) {
                const CorePlan& core = plan_.core(breach.subject);
                const auto waives_it = [&](const Waiver& waiver) {
                    return waiver.rule == "gpu-coverage" && may_match_library(waiver.path, core);
                };
                if (std::ranges::any_of(recipe().waivers, waives_it)) continue;
                reader_.complain(
                    place(core, "archs"),
                    fmt::format("{} cannot keep the promise in `support`: it {}", core.tag, breach.message),
                    breach.hint);
            }
        }
    }

    const PlanOptions& options_;
    Reader reader_;
    Plan plan_;
    Strings machines_;
};

}  // namespace

const CorePlan& Plan::core(const std::string& id) const {
    return cores.at(static_cast<std::size_t>(std::ranges::find(cores, id, &CorePlan::id) - cores.begin()));
}

std::vector<const CorePlan*> Plan::select(const Strings& names) const {
    const Strings known = core_names(cores);
    for (const std::string& name : names) {
        if (!has(known, name)) {
            throw Error(Exit::usage, fmt::format("the recipe has no core `{}`", name),
                        "its cores are " + join(known));
        }
    }
    std::vector<const CorePlan*> chosen;
    for (const CorePlan& each : cores) {
        if (names.empty() || has(names, each.id) || has(names, each.tag)) chosen.push_back(&each);
    }
    return chosen;
}

Plan load_plan(const fs::path& recipe, const PlanOptions& options) { return Planner(recipe, options).plan(); }

}  // namespace relctl
