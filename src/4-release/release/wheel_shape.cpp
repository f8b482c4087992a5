#include "release/wheel_shape.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "cores/ingredients.hpp"
#include "formats/elf/layout.hpp"
#include "packaging/pythons.hpp"
#include "plan/wheel_name.hpp"
#include "rules/checks.hpp"
#include "sources/gaps.hpp"

namespace relctl {
namespace {

bool is_generated_sidecar(const Buffer& content) {
    const Json sidecar = Json::parse(as_text(content), nullptr, false);
    return sidecar.contains("format") && sidecar.contains("sha256") && sidecar.contains("archs");
}

// A core of an earlier build may have come through the backend. Only gated cores ship.
void remove_stray_cores(WheelDraft& draft, const Plan& plan) {
    for (const BuildSpec& core : plan.cores) {
        const std::string library = core.placement.library_path().value_or("");
        const std::string sidecar = core.placement.sidecar_path().value_or("");
        if (draft.has_member(library) && has_elf_magic(draft.content(library))) {
            if (!plan.recipe.wheel.cores_in)
                warn("the backend's own " + library + " is left out, as a core goes to that path");
            draft.remove(library);
        }
        if (draft.has_member(sidecar) && is_generated_sidecar(draft.content(sidecar))) draft.remove(sidecar);
    }
}

void add_core(WheelDraft& draft, const GatedCore& core) {
    const auto add = [&](const std::string& name, const std::string& shipped) {
        const std::string member = join_path(core.spec->placement.dest, shipped);
        const std::string& digest = core.info.outputs.at(name);
        if (draft.has_member(member) && sha256(draft.content(member)) != digest) {
            if (core.roles.at(member) != Role::output) {
                throw Error(
                    Exit::usage,
                    fmt::format("the package has its own {}, where relctl would put a file of {}", member,
                                core.spec->id),
                    "remove that file from the package, or change the core's `dest`, `library` or `sidecar`");
            }
            // The recipe names it in `outputs`, so the built one is meant.
            warn(fmt::format("the package's {} is replaced by the one that {} built", member, core.spec->id));
        }
        draft.put_file(member, core.folder / name, core.info.executables.contains(name), digest);
    };
    for (const std::string& name : core.info.shipped()) add(name, name);
    if (const auto& sidecar = core.spec->placement.sidecar) add(sidecar_name, *sidecar);
}

void refuse_lfs_pointers(const WheelDraft& draft) {
    for (const std::string& member : draft.member_names()) {
        if (draft.size_of(member) >= largest_lfs_pointer || !is_lfs_pointer(as_text(draft.content(member))))
            continue;
        throw Error(Exit::usage, "the wheel would hold a git-lfs pointer in place of " + member,
                    "fetch the content with `git lfs pull`");
    }
}

void warn_of_old_name(const WheelDraft& draft, const std::string& old_name, const std::string& name) {
    for (const std::string& member : old_name == name ? Strings() : draft.member_names()) {
        if (!member.ends_with(".py")) continue;
        const std::string code = replace_all(as_text(draft.content(member)), "'", "\"");
        const auto asks_for = [&](const std::string& argument) {
            return code.contains("version(" + argument + ")") ||
                   code.contains("distribution(" + argument + ")");
        };
        if ((code.contains("metadata") || code.contains("pkg_resources")) &&
            std::ranges::any_of(Strings{"\"" + old_name + "\"", "__name__", "__package__"}, asks_for)) {
            warn(
                fmt::format("{} looks up the distribution {}, and this wheel is {}; use "
                            "importlib.metadata.packages_distributions()",
                            member, old_name, name));
        }
    }
}

void retag(WheelName& name, bool has_own_modules, const Plan& plan, const WheelContents& contents) {
    const WheelSpec& wheel = contents.spec;
    if (contents.cores.empty() && name.platforms == Strings{"any"}) return;
    if (wheel.is_pure() && has_own_modules) return;
    name.platforms = {platform_tag(plan, wheel)};
    if (wheel.abi3) {
        name.pythons = {python_tag(*wheel.abi3)};
        name.abis = {"abi3"};
    } else if (name.abis != Strings{"abi3"} && wheel.is_for_one_python && wheel.python) {
        name.pythons = {python_tag(*wheel.python)};
        name.abis = {abi_tag(*wheel.python)};
    } else if (!has_own_modules && !wheel.python) {
        // Projects claim an extension module just to get a platform tag. That would tie the wheel to one
        // Python.
        name.pythons = {"py3"};
        name.abis = {"none"};
    }
}

// Other Pythons would not even look for a file of that name.
void require_abi3_modules(const WheelDraft& draft, const std::string& oldest) {
    for (const std::string& member : draft.member_names()) {
        if (!matches_glob("*.cpython-3*.so", member)) continue;
        throw Error(Exit::usage,
                    fmt::format("the wheel is to be abi3 from Python {} on, but {} is for one Python only",
                                oldest, member),
                    "build it for the limited API (`py_limited_api`, `USE_SABI` or `limited_api`), or do not "
                    "ask for abi3");
    }
}

void require_planned_name(const WheelName& name, const WheelSpec& wheel, const std::string& backend_name) {
    if (escaped_name(backend_name) == "unknown") {
        throw Error(
            Exit::build, "the backend found no name for the project, and called it " + backend_name,
            "name it in pyproject.toml or setup.py, and check that `source` and `wheel.project` lead there");
    }
    if (fits_planned_name(name, wheel.name)) return;
    throw Error(
        Exit::usage,
        fmt::format("relctl planned the wheel {}, but the backend's name, version and tags give {}",
                    wheel.name.file_name(), name.file_name()),
        wheel.is_pure()
            ? "the backend compiles modules: turn that off in `wheel.pure.env`, or remove `wheel.pure`"
        : name.abis == Strings{"abi3"}
            ? "build for one Python, and set `wheel.abi3` to the oldest that the wheel serves"
            : "have pyproject.toml state the name and version that the backend gives, or list "
              "`version` in `dynamic`");
}

VariantProperties properties_of(const WheelContents& wheel, const Plan& plan) {
    if (wheel.spec.name.variant == null_variant) return {};
    std::vector<const MemberFacts*> members;
    Version cuda;
    for (const GatedCore* core : wheel.cores) {
        for (const MemberFacts& member : core->members) members.push_back(&member);
        cuda = std::max(cuda, core->spec->cuda_version().value_or(Version()));
    }
    // It only calls NVIDIA's libraries, which run on every driver of their major.
    if (std::ranges::none_of(members, &MemberFacts::has_cuda_kernels))
        return {{"nvidia", {{"cuda_version_lower_bound", {fmt::format("{}.0", cuda.part(0))}}}}};
    const std::map<std::string, Strings> features =
        GpuReach(general_code(members, expectations_of(plan, wheel.cores)), plan.recipe.tables).features();
    if (!features.empty()) return {{"nvidia", features}};
    throw Error(Exit::usage,
                fmt::format("no `sm_arch` describes the GPUs that {} runs on", wheel.spec.name.file_name()),
                "a value stands for a whole family, which a target such as 10.0a does not serve: use 10.0f, "
                "or `wheel.split: local`");
}

}  // namespace

Strings requirements_of(const Headers& metadata, const std::string& project, const Plan& plan,
                        const Strings& added) {
    const Strings dropped =
        map_each(plan.recipe.wheel.drop_requires, [](const std::string& glob) { return escaped_name(glob); });
    Strings requirements;
    for (const std::string& text : metadata.all("Requires-Dist")) {
        const std::string name = text.substr(0, text.find_first_of(" \t[(<>=!~;@"));
        // An extra may depend on the project's other extras, by the project's own name.
        const bool is_self = escaped_name(name) == escaped_name(metadata.first("Name").value_or(""));
        // A bare `torch` says nothing that the pinned one does not.
        const bool is_pinned = text == name && std::ranges::any_of(added, [&](const std::string& other) {
                                   return matches_glob(lower(name) + "[=><]*", other) && !other.contains(';');
                               });
        if (!matches_any(dropped, escaped_name(name)) && !is_pinned) {
            requirements.push_back(is_self ? project + text.substr(name.size()) : text);
        }
    }
    for (const std::string& text : added) {
        if (!std::ranges::contains(requirements, text)) requirements.push_back(text);
    }
    return requirements;
}

void merge_python_files(WheelDraft& draft, const GatedCore& first, const GatedCore& other) {
    const WheelDraft theirs(other.folder / other.info.wheel);
    Strings different;
    if (theirs.dist_info() != draft.dist_info())
        different = {draft.dist_info() + " against " + theirs.dist_info()};
    for (const std::string& member : different.empty() ? theirs.member_names() : Strings()) {
        const Buffer content = theirs.content(member);
        if (!draft.has_member(member)) {
            draft.put(member, as_text(content), theirs.is_executable(member));
        } else if (member != draft.dist_info() + "/WHEEL" && content != draft.content(member)) {
            different.push_back(member);
        }
    }
    if (different.empty()) return;
    throw Error(
        Exit::incomplete,
        fmt::format("{} and {} go into one wheel, but their own wheels differ in {}", first.spec->id,
                    other.spec->id, join_some(different)),
        "have their commands make the same Python files, or give each core a wheel with `wheel.split`");
}

void shape_wheel(WheelDraft& draft, const Plan& plan, const WheelContents& wheel) {
    refuse_lfs_pointers(draft);
    remove_stray_cores(draft, plan);
    const bool has_own_modules = std::ranges::any_of(
        draft.member_names(), [](const std::string& member) { return member.ends_with(".so"); });
    for (const GatedCore* core : wheel.cores) add_core(draft, *core);

    Headers metadata = draft.metadata();
    const std::string backend_name = metadata.first("Name").value_or("");
    const std::string project = project_with_variant(plan, backend_name, wheel.spec.variant);
    warn_of_old_name(draft, backend_name, project);
    WheelName name = draft.name();
    name.project = escaped_name(project);
    name.version =
        normal_version(version_with_variant(plan, metadata.first("Version").value_or(""), wheel.spec.variant))
            .value_or(name.version);
    metadata.set("Requires-Dist", requirements_of(metadata, project, plan, wheel.requirements));
    metadata.set("Name", {project});
    if (wheel.spec.abi3) require_abi3_modules(draft, *wheel.spec.abi3);
    name.variant = wheel.spec.name.variant;
    retag(name, has_own_modules, plan, wheel);
    require_planned_name(name, wheel.spec, backend_name);
    name = published_name(plan, wheel.spec, name);
    metadata.set("Version", {lower(name.version)});
    draft.set_metadata(metadata);
    draft.rename(name);
    if (!name.variant.empty())
        draft.put(join_path(name.dist_info(), variant_file),
                  to_text(variant_metadata(name.variant, properties_of(wheel, plan))));
}

std::vector<Ingredient> ingredients_of(const std::vector<const GatedCore*>& cores) {
    std::vector<Ingredient> ingredients;
    for (const GatedCore* core : cores) {
        for (Ingredient package : core->info.ingredients) {
            for (const std::string& name : core->info.attachments) {
                if (folder_of(name) == join_path(licenses_folder, package.name))
                    package.texts.push_back(core->folder / name);
            }
            add_ingredient(ingredients, package);
        }
    }
    return ingredients;
}

void add_bill_of_materials(WheelDraft& draft, const WheelContents& wheel) {
    std::vector<VendoredLibrary> vendored;
    for (const GatedCore* core : wheel.cores) append(vendored, core->info.vendored);
    add_bill_of_materials(draft, vendored, ingredients_of(wheel.cores));
}

}  // namespace relctl
