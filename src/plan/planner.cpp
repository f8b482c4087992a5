// From a recipe to its builds and wheels. Each core's axes give its cells, the core is read once in each
// cell, and builds that can be installed together are gathered into wheels.
//
// A problem does not end the planning. It is noted, and a harmless value stands in, so that one run
// reports all that is wrong with a recipe.

#include "plan/planner.hpp"

#include <fmt/format.h>
#include <set>

#include "base/host.hpp"
#include "plan/conflicts.hpp"
#include "plan/wheel_name.hpp"
#include "recipe/core_reader.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_builds = 1024;
constexpr const char* in_every_wheel = "all";

void require_room(std::size_t planned, std::string_view noun) {
    if (planned < most_builds) return;
    throw Error(Exit::usage, "the recipe asks for more than " + counted(most_builds, noun), "split it");
}

class Planner {
public:
    Planner(const fs::path& file, const PlanOptions& options)
        : options_(options), file_(read_recipe(file, reader_)) {}

    Plan plan() {
        choose_machines();
        for (const CoreTemplate& core : file_.cores) add_builds(core);
        check_required_names();
        if (options_.find_sources) plan_.project = read_pyproject(recipe_.source / recipe_.wheel.project);
        for (const std::string& machine : machines_) add_wheels(machine);
        if (recipe_.wheel.pure) add_wheel({});
        report_conflicts(plan_, file_, reader_);
        for (const std::string& machine : machines_)
            report_broken_promises(plan_, machine, options_.trial_archs.has_value(), file_, reader_);
        reader_.throw_if_any();
        return std::move(plan_);
    }

private:
    void choose_machines() {
        machines_ = recipe_.machines.empty() ? Strings{host_machine()} : recipe_.machines;
        if (!options_.machine) return;
        if (!recipe_.machines.empty() && !std::ranges::contains(machines_, *options_.machine)) {
            throw Error(Exit::usage,
                        fmt::format("the recipe is for {}, not {}", join(machines_), *options_.machine),
                        "add it to `machines`");
        }
        machines_ = {*options_.machine};
    }

    void add_builds(const CoreTemplate& core) {
        const KeyContext context{.reader = reader_, .recipe = recipe_};
        const std::vector<Axis> axes = axes_of(context, core, machines_[0]);
        for (const Cell& cell : cells_of(axes)) {
            const std::string id = id_of(core.tag(), cell, axes);
            if (!std::ranges::contains(machines_, cell.at("machine"))) {
                ids_of_other_machines_.insert(id);
                continue;
            }
            require_room(plan_.cores.size(), "build");
            const auto is_named = [&](const Strings& names) {
                return std::ranges::contains(names, id) || std::ranges::contains(names, core.tag());
            };
            const CoreOptions options{
                .axes = placeholders_of(cell, axes),
                .find_sources = options_.find_sources,
                .trial_archs = is_named(options_.trial_cores) ? options_.trial_archs : std::nullopt};
            plan_.cores.push_back({read_core(context, core, options), id, core.tag(), cell,
                                   recipe_.require == Strings{"all"} || is_named(recipe_.require)});
        }
    }

    void check_required_names() {
        const Strings& names = recipe_.require;
        if (names.size() == 1 && std::ranges::contains(Strings{"all", "any", "none"}, names[0])) return;
        Strings known = plan_.core_names();
        // A core that could not be read is known all the same.
        if (const YamlNode* cores = file_.root.find("cores"))
            append(known, map_each(cores->keys, std::mem_fn(&YamlNode::text)));
        for (const std::string& name : names) {
            if (std::ranges::contains(known, name) || ids_of_other_machines_.contains(name)) continue;
            const YamlNode* node = file_.root.find("require");
            const YamlNode* item =
                find_first(node->items, [&](const YamlNode& each) { return each.text == name; });
            reader_.complain((item != nullptr ? item : node)->location(name),
                             fmt::format("`require` names {}, which is not a core", name),
                             suggest(name, known));
        }
    }

    // A wheel for each variant, and for each Python that its cores or `wheel.python` list.
    void add_wheels(const std::string& machine) {
        const WheelSettings& settings = recipe_.wheel;
        std::map<std::optional<std::string>, Strings> pythons_by_variant;
        Strings shared_pythons = settings.pythons;
        for (const BuildSpec& core : plan_.cores) {
            const auto variant = settings.split == Split::none ? std::nullopt : core.placement.variant;
            Strings& pythons = variant == in_every_wheel ? shared_pythons : pythons_by_variant[variant];
            if (core.environment.python) pythons.push_back(*core.environment.python);
        }
        if (pythons_by_variant.empty()) pythons_by_variant.try_emplace(std::nullopt);
        for (auto& [variant, pythons] : pythons_by_variant) {
            append(pythons, shared_pythons);
            sort_unique(pythons);
            if (pythons.size() > 1 && settings.abi3) {
                reader_.complain(*file_.root.find("wheel")->find("abi3"),
                                 "one abi3 wheel serves every later Python, but several are listed",
                                 "build for one version");
            }
            if (pythons.empty()) add_wheel({.machine = machine, .variant = variant});
            for (const std::string& python : pythons) {
                add_wheel({.python = python,
                           .machine = machine,
                           .variant = variant,
                           .is_for_one_python = pythons.size() > 1});
            }
        }
    }

    void add_wheel(WheelSpec wheel) {
        require_room(plan_.wheels.size(), "wheel");
        for (const BuildSpec& core : plan_.cores) {
            const std::optional<std::string>& variant = core.placement.variant;
            const bool fits_variant =
                recipe_.wheel.split == Split::none || variant == wheel.variant || variant == in_every_wheel;
            if (core.machine() != wheel.machine || !fits_variant) continue;
            const auto serves = [&](const BuildSpec& build) {
                return build.tag == core.tag &&
                       (!build.environment.python || build.environment.python == wheel.python);
            };
            if (serves(core)) {
                wheel.cores.push_back(core.id);
                wheel.is_for_one_python = wheel.is_for_one_python || core.environment.python;
            } else if (std::ranges::none_of(plan_.cores, serves)) {
                reader_.complain(file_.core(core.tag).place_of("python"),
                                 fmt::format("{} is not built for Python {}, but its wheel is", core.tag,
                                             wheel.python.value_or("")),
                                 "give the cores of one wheel, and `wheel.python`, the same versions");
            }
        }
        wheel.name = planned_name(plan_, wheel);
        plan_.wheels.push_back(std::move(wheel));
    }

    const PlanOptions& options_;
    Reader reader_;
    const RecipeFile file_;
    const Recipe& recipe_ = file_.recipe;
    Plan plan_{.recipe = recipe_};
    Strings machines_;
    std::set<std::string> ids_of_other_machines_;
};

}  // namespace

Plan load_plan(const fs::path& recipe, const PlanOptions& options) { return Planner(recipe, options).plan(); }

}  // namespace relctl
