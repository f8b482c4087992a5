// From a recipe to its builds and wheels. Each core's axes give its cells, the core is read once in each
// cell, and builds that can be installed together are gathered into wheels.
//
// A problem does not end the planning. It is noted, and a harmless value stands in, so that one run
// reports all that is wrong with a recipe.

#include "plan/planner.hpp"

#include <fmt/format.h>
#include <ranges>
#include <set>

#include "base/host.hpp"
#include "packaging/pythons.hpp"
#include "plan/conflicts.hpp"
#include "plan/locked_names.hpp"
#include "plan/merging.hpp"
#include "plan/pythons.hpp"
#include "plan/second_home.hpp"
#include "plan/selection.hpp"
#include "plan/wheel_name.hpp"
#include "recipe/core_keys.hpp"
#include "recipe/recipe_file.hpp"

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
        // The project's own files decide which Pythons a backend is run for.
        const bool may_use_backend = recipe_.matrix || std::ranges::any_of(file_.cores, [](const auto& core) {
                                         return core.find("backend") != nullptr;
                                     });
        if (options_.find_sources || may_use_backend)
            plan_.project = read_pyproject(recipe_.source / recipe_.wheel.project);
        if (options_.python_api) plan_.project.python_api = options_.python_api;
        for (const CoreTemplate& core : file_.cores) add_builds(core);
        require_some_build();
        if (machines_.size() >= recipe_.machines.size()) report_unused_values(plan_, reader_);
        check_required_names();
        choose_split();
        for (const std::string& machine : machines_) add_wheels(machine);
        if (recipe_.wheel.pure) add_wheel({});
        report_unmergeable(plan_, file_, reader_);
        report_conflicts(plan_, file_, reader_);
        report_torches_not_on_pypi(plan_, file_, reader_);
        add_wheels_for_pypi(plan_, !options_.machine, file_, reader_);
        for (const std::string& machine : machines_)
            report_broken_promises(plan_, machine, options_.trial_archs.has_value(), file_, reader_);
        reader_.throw_if_any();
        if (const fs::path file = lock_path(recipe_.file); !options_.ignores_lock && fs::exists(file)) {
            plan_.lock = std::make_shared<const Lock>(read_lock(file));
            require_locked_names(plan_, *plan_.lock);
        }
        if (!options_.only.empty()) keep_only(plan_, options_.only, options_.trims_merged_wheels);
        plan_.edition = options_.edition;
        plan_.edition.is_post_release = std::ranges::contains(plan_.wheels, Index::pypi, &WheelSpec::index);
        // An sdist would build the project's own version.
        if (!plan_.edition.nightly.empty() || plan_.edition.revision > 0) plan_.recipe.wheel.sdist.reset();
        if (options_.is_sample) keep_sample(plan_);
        plan_.wheels = merge_wheels(plan_.wheels, recipe_);
        if (options_.part) keep_part(plan_, *options_.part);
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
        const std::vector<Axis> axes = axes_of({.reader = reader_, .recipe = recipe_}, core, machines_[0]);
        std::vector<Cell> cells = cells_of(axes);
        // Of the Pythons that one wheel can serve, the oldest builds it.
        if (recipe_.matrix && axes[0].values.size() > 1) {
            for (auto group : cells | std::views::chunk(axes[0].values.size()))
                std::ranges::stable_sort(group, {},
                                         [](const Cell& cell) { return python_release(cell.at("python")); });
        }
        for (const Cell& cell : cells) {
            const std::size_t known_problems = reader_.problems.size();
            add_build(recipe_.matrix ? in_cell(core, cell, *recipe_.matrix) : core, cell, axes);
            if (recipe_.matrix) forget_repeats(known_problems);
        }
    }

    void add_build(CoreTemplate core, const Cell& cell, const std::vector<Axis>& axes) {
        const std::string name = core.tag();
        const bool has_name = file_.root.find("cores") != nullptr;
        const auto tag_with = [&](const std::optional<std::string>& label) {
            return label ? (has_name ? name + "_" : "") + *label : name;
        };
        if (const std::optional<std::string> all = label_of(cell, axes)) core.set_tag(tag_with(all));
        BuildSpec build{{}, id_of(core.tag(), cell, axes), core.tag(), cell, name};
        if (!std::ranges::contains(machines_, cell.at("machine"))) {
            ids_of_other_machines_.insert({build.id, build.tag});
            return;
        }
        const std::vector<Axis> unmerged = unmerged_axes(axes, recipe_);
        const std::optional<std::string> label = label_of(cell, unmerged);
        CoreOptions options{.axes = placeholders_of(cell, axes),
                            .variant = label && !recipe_.wheel.split ? *label : tag_with(label),
                            .find_sources = options_.find_sources};
        if (!has_name && !label) options.variant = label_of(cell, unmerged, 1).value_or(name);
        if (const std::optional<std::string> reason = why_excluded(cell)) {
            plan_.skipped.push_back({cell, *reason, SkippedCell::Cause::excluded});
            return;
        }
        if (const std::optional<std::string> reason = why_absent(core, cell, options)) {
            plan_.skipped.push_back({cell, *reason, SkippedCell::Cause::impossible});
            return;
        }
        const auto is_named = [&](const Strings& names) {
            return std::ranges::any_of(names, [&](const std::string& each) { return selects(each, build); });
        };
        if (is_named(options_.trial_cores)) options.trial_archs = options_.trial_archs;
        static_cast<CoreSettings&>(build) = read_core({.reader = reader_, .recipe = recipe_}, core, options);
        if (const std::optional<std::string> reason = why_needless(build)) {
            plan_.skipped.push_back({cell, *reason, SkippedCell::Cause::served});
            return;
        }
        if (const std::optional<std::string> python = python_for_abi3(build);
            python && reader_.problems.empty()) {
            options.axes["python"] = python;
            static_cast<CoreSettings&>(build) =
                read_core({.reader = reader_, .recipe = recipe_}, core, options);
        }
        build.required = recipe_.require == Strings{"all"} || is_named(recipe_.require);
        require_room(plan_.cores.size(), "build");
        if (label) labels_[build.id] = *label;
        plan_.cores.push_back(std::move(build));
    }

    // Where the cell's own Python is too new to build its abi3 wheel.
    [[nodiscard]] std::optional<std::string> python_for_abi3(const BuildSpec& build) const {
        if (!build.environment.python) return std::nullopt;
        const std::string& python = *build.environment.python;
        const auto floor = abi3_floor(recipe_, build.makes_wheel() ? plan_.project : Pyproject(), python);
        if (!floor) return std::nullopt;
        const auto torch = recipe_.torch_releases.find(
            build.environment.torch ? build.environment.torch->version.first(2)
                                    : build.oldest_torch().value_or(Version()).first(2));
        const std::string oldest = oldest_python_from(
            *floor, python, plan_.project, torch != recipe_.torch_releases.end() ? &torch->second : nullptr);
        return oldest != python ? std::optional(oldest) : std::nullopt;
    }

    [[nodiscard]] std::optional<std::string> why_excluded(const Cell& cell) const {
        if (!recipe_.matrix) return std::nullopt;
        const std::vector<PartialCell>& exclusions = recipe_.matrix->exclusions;
        const PartialCell* found =
            find_first(exclusions, [&](const PartialCell& each) { return each.matches(cell); });
        if (found == nullptr) return std::nullopt;
        return fmt::format("entry {} of `exclude` matches", found - exclusions.data() + 1);
    }

    // Also chooses the cell's torch.
    std::optional<std::string> why_absent(const CoreTemplate& core, const Cell& cell,
                                          CoreOptions& options) const {
        if (!recipe_.matrix) return std::nullopt;
        const std::string python = cell.contains("python") ? cell.at("python") : default_python;
        if (const auto& range = plan_.project.requires_python;
            range && cell.contains("python") && !allows_python(*range, python)) {
            return fmt::format("the project requires Python {}", *range);
        }
        if (!cell.contains("torch")) return std::nullopt;
        Torch& torch = options.torch.emplace(Torch{.version = Version::parse(cell.at("torch")).value()});
        if (core.find("torch_index") != nullptr) return std::nullopt;
        const YamlNode* cuda = core.find("cuda");
        const auto choice = choose_torch_build(
            recipe_.torch_releases.at(torch.version.first(2)), python, cell.at("machine"),
            Version::parse(cuda != nullptr ? cuda->text : ""), asks_for_new_string_abi(cell));
        if (const auto* reason = std::get_if<std::string>(&choice)) return *reason;
        torch.build = std::get<TorchBuild>(choice);
        return std::nullopt;
    }

    [[nodiscard]] std::optional<std::string> why_needless(const BuildSpec& build) const {
        if (build.backend() == nullptr || !build.cell.contains("python")) return std::nullopt;
        const BuildSpec* other = find_first(plan_.cores, [&](const BuildSpec& each) {
            return each.tag == build.tag && each.machine() == build.machine() && each.backend() != nullptr &&
                   also_serves(recipe_, plan_.project, each.cell.at("python"), build.cell.at("python"));
        });
        if (other == nullptr) return std::nullopt;
        return fmt::format("the {} wheel that is built with Python {} works under this Python too",
                           plan_.project.serves_any_python() ? "py3" : "abi3", other->cell.at("python"));
    }

    // A fault in the recipe's text is met again in each cell.
    void forget_repeats(std::size_t known) {
        std::vector<Problem>& problems = reader_.problems;
        const auto place = [](const Problem& problem) {
            return problem.location ? std::pair(problem.location->line, problem.location->column)
                                    : std::pair(0, 0);
        };
        const auto fresh = std::span(problems).subspan(known);
        const auto repeats = std::ranges::remove_if(fresh, [&](const Problem& problem) {
            return std::ranges::contains(std::span(problems).first(known), place(problem), place);
        });
        problems.resize(problems.size() - repeats.size());
    }

    void require_some_build() {
        if (!plan_.cores.empty() || plan_.skipped.empty()) return;
        Strings reasons = map_each(plan_.skipped, std::mem_fn(&SkippedCell::reason));
        sort_unique(reasons);
        reader_.complain(*file_.root.find("matrix"),
                         "no cell of the matrix can be built: " + join_some(reasons),
                         plan_.skipped[0].cell.contains("torch")
                             ? "change the axes; a torch from elsewhere needs `torch_index`"
                             : "change the axes");
        reader_.throw_if_any();
    }

    void choose_split() {
        std::set<std::string> backends;
        for (const BuildSpec& core : plan_.cores) {
            if (core.backend() != nullptr) backends.insert(core.name);
        }
        const bool has_labels = recipe_.wheel.label || !labels_.empty();
        const Split usual = recipe_.index == Index::pypi ? Split::suffix : Split::local;
        plan_.split = recipe_.wheel.split.value_or(has_labels || backends.size() > 1 ? usual : Split::none);
        if (backends.size() < 2 || recipe_.wheel.label) return;
        // The label alone does not tell two backends' wheels apart.
        for (BuildSpec& core : plan_.cores) {
            std::optional<std::string>& variant = core.placement.variant;
            if (labels_.contains(core.id) && variant == labels_.at(core.id))
                variant = core.name + "_" + *variant;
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
            const auto is_selected = [&](const BuildSpec& core) { return selects(name, core); };
            if (std::ranges::contains(known, name) || ids_of_other_machines_.contains(name) ||
                std::ranges::any_of(plan_.cores, is_selected)) {
                continue;
            }
            const YamlNode* node = file_.root.find("require");
            const YamlNode* item =
                find_first(node->items, [&](const YamlNode& each) { return each.text == name; });
            reader_.complain((item != nullptr ? item : node)->location(name),
                             fmt::format("`require` names {}, which is not a core", name),
                             suggest(name, known));
        }
    }

    // A wheel for each variant and merged cell, and for each Python that its cores or `wheel.python` list.
    void add_wheels(const std::string& machine) {
        const WheelSettings& settings = recipe_.wheel;
        std::map<std::pair<std::optional<std::string>, Cell>, Strings> pythons_by_variant;
        Strings shared_pythons = settings.pythons;
        bool is_built = plan_.cores.empty();
        bool has_backend = false;
        for (const BuildSpec& core : plan_.cores) {
            if (core.machine() != machine) continue;
            is_built = true;
            has_backend = has_backend || core.backend() != nullptr;
            const auto variant = plan_.split == Split::none ? std::nullopt : core.placement.variant;
            Strings& pythons = variant == in_every_wheel
                                   ? shared_pythons
                                   : pythons_by_variant[{variant, merged_values(core.cell, recipe_)}];
            if (core.environment.python) pythons.push_back(core.python_of_wheel());
        }
        if (!is_built) return;
        if (pythons_by_variant.empty()) pythons_by_variant.try_emplace({});
        for (auto& [key, pythons] : pythons_by_variant) {
            const auto& [variant, merged] = key;
            append(pythons, shared_pythons);
            sort_unique(pythons);
            std::ranges::stable_sort(pythons, {}, python_release);
            if (pythons.size() > 1 && settings.abi3 && !has_backend) {
                reader_.complain(*file_.root.find("wheel")->find("abi3"),
                                 "one abi3 wheel serves every later Python, but several are listed",
                                 "build for one version");
            }
            if (pythons.empty()) add_wheel({.machine = machine, .variant = variant}, merged);
            for (const std::string& python : pythons) {
                add_wheel({.python = python,
                           .machine = machine,
                           .variant = variant,
                           .is_for_one_python = pythons.size() > 1},
                          merged);
            }
        }
    }

    void add_wheel(WheelSpec wheel, const Cell& merged = {}) {
        require_room(plan_.wheels.size(), "wheel");
        wheel.index = wheel.is_pure() ? recipe_.home_of(recipe_.wheel.pure) : recipe_.index;
        if (!wheel.is_pure()) wheel.abi3 = recipe_.wheel.abi3;
        for (const BuildSpec& core : plan_.cores) {
            const std::optional<std::string>& variant = core.placement.variant;
            const bool fits_variant =
                plan_.split == Split::none || variant == wheel.variant || variant == in_every_wheel;
            if (core.machine() != wheel.machine || !fits_variant ||
                shared_values(merged, core.cell) != merged)
                continue;
            const auto serves = [&](const BuildSpec& build) {
                return build.tag == core.tag && build.machine() == core.machine() &&
                       (!build.environment.python || build.python_of_wheel() == wheel.python);
            };
            if (serves(core)) {
                add_to(wheel, core);
            } else if (std::ranges::none_of(plan_.cores, serves)) {
                reader_.complain(file_.core(core.name).place_of("python"),
                                 fmt::format("{} is not built for Python {}, but its wheel is", core.tag,
                                             wheel.python.value_or("")),
                                 "give the cores of one wheel, and `wheel.python`, the same versions");
            }
        }
        wheel.name = planned_name(plan_, wheel);
        plan_.wheels.push_back(std::move(wheel));
    }

    void add_to(WheelSpec& wheel, const BuildSpec& core) const {
        wheel.cell = wheel.cores.empty() ? core.cell : shared_values(wheel.cell, core.cell);
        wheel.cores.push_back(core.id);
        wheel.is_for_one_python = wheel.is_for_one_python || core.cell.contains("python");
        if (core.backend() == nullptr) return;
        wheel.abi3 = abi3_floor(recipe_, plan_.project, core.python_of_wheel());
        if (plan_.project.serves_any_python()) wheel.is_for_one_python = false;
    }

    const PlanOptions& options_;
    Reader reader_;
    const RecipeFile file_;
    const Recipe& recipe_ = file_.recipe;
    Plan plan_{.recipe = recipe_};
    Strings machines_;
    std::set<std::string> ids_of_other_machines_;
    std::map<std::string, std::string> labels_;  // Of the builds whose wheels need one, by id.
};

}  // namespace

Plan load_plan(const fs::path& recipe, const PlanOptions& options) {
    Plan plan = Planner(recipe, options).plan();
    const bool has_other_machines = plan.recipe.machines.size() > 1;
    if ((options.machine && has_other_machines) || !options.only.empty() || options.part) {
        plan.whole_release =
            load_plan(recipe, {.machine = has_other_machines ? std::nullopt : options.machine,
                               .find_sources = false,
                               .ignores_lock = true,
                               .python_api = options.python_api})
                .whole_release;
        return plan;
    }
    for (const WheelSpec& wheel : plan.wheels) append(plan.whole_release, stated_needs(plan, wheel));
    return plan;
}

}  // namespace relctl
