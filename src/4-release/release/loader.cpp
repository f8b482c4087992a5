#include "release/loader.hpp"

#include "artifact/sidecar.hpp"
#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "compile/compiler_commands.hpp"
#include "gpu/catalog.hpp"
#include "sources/file_list.hpp"

namespace relctl {
namespace {

constexpr const char* sources_folder = "_sources";

// The loader must not refuse what the gate has passed: an entry without kernels that are picked by GPU.
bool is_whole(const Code& code, const CodeGroup& group, const std::vector<CodeGroup>& groups,
              const CudaTables& tables) {
    return !code.lacks_kernels || std::ranges::any_of(tables.gpus, [&](const Gpu& gpu) {
        return pick_code(group.code, gpu, tables) == &code &&
               std::ranges::contains(fit_gpu(groups, gpu, tables).passed_over, &group);
    });
}

// `group` is one of `groups`.
Json describe_code(const CodeGroup& group, const std::vector<CodeGroup>& groups, const CudaTables& tables) {
    Json entries = Json::array();
    for (const Code& code : group.code) {
        if (code.target.kind == CodeKind::lto || !is_known_code(code, tables)) continue;
        entries.push_back({{"native", code.target.kind == CodeKind::cubin},
                           {"whole", is_whole(code, group, groups, tables)},
                           {"number", code.target.arch.number},
                           {"variant", trim(code.target.arch.text(), digits)},
                           {"driver", driver_floor(code, group.compiler, tables).driver}});
    }
    return entries;
}

Json describe_groups(const std::vector<CodeGroup>& groups, const CoreExpectation& expected,
                     const CudaTables& tables) {
    Json relocatable = Json::array();
    Json result = Json::array();
    for (const CodeGroup& group : groups) {
        if (group.linkage == Linkage::relocatable)
            relocatable.push_back(describe_code(group, groups, tables));
    }
    const std::vector<CodeGroup> general = expected.without_special(groups);
    for (const CodeGroup& group : general) {
        if (group.linkage == Linkage::relocatable) continue;
        result.push_back({{"code", describe_code(group, general, tables)},
                          {"relink", group.linkage == Linkage::linked ? relocatable : Json::array()}});
    }
    return result;
}

Json describe_core(const GatedCore& core, const Plan& plan) {
    const BuildSpec& spec = *core.spec;
    const Placement& settings = spec.placement;
    const CudaTables& tables = plan.recipe.tables;
    const CoreExpectation expected = expectations_of(plan, {&core}).cores.at(0);
    const auto from_loader = [&](const std::string& name) {
        return path_from(folder_of(plan.recipe.wheel.loader.value().path), join_path(settings.dest, name));
    };
    Json groups = Json::array();
    Json preload = Json::object();
    for (const MemberFacts& member : core.members) {
        if (!member.elf) continue;
        for (const Json& group :
             describe_groups(groups_of(Vendor::nvidia, member.elf->gpu.groups), expected, tables)) {
            groups.push_back(group);
        }
        for (const std::string& needed : member.elf->needed) {
            for (const ToolkitLibrary& library : platform_tables().toolkit_libraries) {
                if (matches_any(library.names, needed)) preload[needed] = library.folders;
            }
        }
    }
    return {{"tag", spec.tag},
            {"library", from_loader(core.info.library)},
            {"sidecar", settings.sidecar ? from_loader(*settings.sidecar) : ""},
            {"cuda", spec.cuda ? Json(spec.cuda->version.first(2).text()) : Json()},
            {"driver", spec.cuda ? spec.cuda->toolkit.cubin_driver : 0},
            {"targets", join(target_names(expected.targets))},
            {"abi", parse_sidecar(read_text(core.folder / sidecar_name)).value("abi", Json())},
            {"priority", settings.priority},
            {"groups", groups},
            {"preload", preload}};
}

Json describe_tables(const CudaTables& tables) {
    Json result{{"renamed", Json::object()}, {"tegra", Json::array()}};
    for (const Gpu& gpu : tables.gpus) {
        result["first_drivers"][std::to_string(gpu.capability)] = gpu.driver;
        if (gpu.formerly != 0) result["renamed"][std::to_string(gpu.formerly)] = gpu.capability;
        for (const int number : {gpu.capability, gpu.formerly}) {
            if (gpu.tegra && number != 0) result["tegra"].push_back(number);
        }
    }
    for (const Toolkit& toolkit : tables.toolkits) {
        result["drivers"].push_back(
            {(toolkit.release.part(0) * 1000) + (toolkit.release.part(1) * 10), toolkit.ptx_driver});
        result["major_drivers"][toolkit.release.first(1).text()] = toolkit.cubin_driver;
    }
    return result;
}

// Found without compiling, so that a wheel with no cores has them too.
Strings sources_of(const BuildSpec& core, const fs::path& root) {
    Strings files = map_each(units_of(core), std::mem_fn(&TranslationUnit::source));
    Strings folders = map_each(files, folder_of);
    sort_unique(folders);
    std::ranges::copy_if(core.compiled()->include_dirs, std::back_inserter(folders), stays_inside);
    for (const std::string& file : list_sources(root).files) {
        const auto holds_it = [&](const std::string& folder) {
            return normal_path(folder).empty() || file.starts_with(folder + "/");
        };
        if (matches_any({"*.h", "*.hh", "*.hpp", "*.hxx", "*.cuh", "*.inl", "*.inc", "*.tcc"}, file) &&
            std::ranges::any_of(folders, holds_it)) {
            files.push_back(file);
        }
    }
    std::set<std::string> known(files.begin(), files.end());
    for (std::size_t next = 0; next < files.size(); ++next) {  // What they include, whatever it is called.
        for (const std::string& line : split_lines(read_text(root / files[next]))) {
            const Strings parts = split(line, "\"<>");
            if (parts.size() < 2 || !matches_glob("*#*include*", parts[0])) continue;
            folders.push_back(folder_of(files[next]));
            for (const std::string& folder : folders) {
                const std::string file = normal_path(join_path(folder, parts[1]));
                if (stays_inside(file) && fs::is_regular_file(root / file) && known.insert(file).second) {
                    files.push_back(file);
                }
            }
            folders.pop_back();
        }
    }
    sort_unique(files);
    return files;
}

[[noreturn]] void fail_in_the_way(const std::string& member, const std::string& what) {
    throw Error(Exit::usage, "the package has its own " + member + ", where relctl would put " + what,
                "give `wheel.loader` another path, or remove that file from the package");
}

Json add_sources(WheelDraft& wheel, const Plan& plan) {
    const BuildSpec* core = nullptr;
    for (const BuildSpec& each : plan.cores) {
        if (each.compiled() != nullptr && !each.uses_clang() && each.cuda &&
            (core == nullptr || each.cuda_version() > core->cuda_version())) {
            core = &each;
        }
    }
    if (core == nullptr) {
        throw Error(Exit::usage, "the loader is to ship sources, but no CUDA core has `sources` for nvcc",
                    "remove `sources` from `wheel.loader`");
    }
    Hasher content;
    for (const std::string& file : sources_of(*core, plan.recipe.source)) {
        if (!is_within(plan.recipe.source / file, plan.recipe.source)) continue;
        const std::string text = read_text(plan.recipe.source / file);
        content.add(as_bytes(file + sha256(text)));
        const std::string member =
            join_path(join_path(folder_of(plan.recipe.wheel.loader.value().path), sources_folder), file);
        if (wheel.has_member(member) && as_text(wheel.content(member)) != text)
            fail_in_the_way(member, "a source for the loader");
        wheel.put(member, text);
    }
    const Json units = map_each(units_of(*core), [&](const TranslationUnit& unit) {
        return Json{
            {"source", "./" + unit.source},
            {"flags", portable_nvcc_flags(*core, unit)},
            {"targets", unit.group->archs == core->archs() ? Strings() : gencode_flags(unit.group->archs)}};
    });
    Strings link = map_each(core->compiled()->libraries, library_flag);
    link.emplace_back("-Xcompiler=-fPIC");
    return {{"folder", sources_folder},
            {"units", units},
            {"link", link},
            {"library", base_name(core->placement.library.value())},
            {"abi", core->placement.abi.value_or(1)},
            {"sha256", content.hex()}};
}

std::string module_text(const Plan& plan, const std::vector<const GatedCore*>& cores,
                        const std::string& package, const Json& build) {
    Json config = describe_tables(plan.recipe.tables);
    config["package"] = package;
    config["variable"] = plan.recipe.wheel.loader.value().variable;
    config["cores"] = map_each(cores, [&](const GatedCore* core) { return describe_core(*core, plan); });
    config["build"] = build;
    // A JSON string of ASCII is also a Python string.
    const std::string literal = Json(config.dump(-1, ' ', true, Json::error_handler_t::replace)).dump();
    return replace_all(embedded_files().at("python/loader.py"), R"(json.loads("{}"))",
                       "json.loads(" + literal + ")");
}

}  // namespace

void add_loader(WheelDraft& wheel, const Plan& plan, const std::vector<const GatedCore*>& cores) {
    const LoaderSettings& settings = plan.recipe.wheel.loader.value();
    if (wheel.has_member(settings.path) && !is_generated_loader(as_text(wheel.content(settings.path)))) {
        fail_in_the_way(settings.path, "its loader");
    }
    wheel.put(settings.path, module_text(plan, cores, wheel.name().project,
                                         settings.ships_sources ? add_sources(wheel, plan) : Json()));
}

bool is_generated_loader(std::string_view text) { return text.contains("relctl generates this module"); }

std::string in_place_loader(const Plan& plan, const std::vector<const GatedCore*>& cores) {
    return module_text(plan, cores, split_once(plan.recipe.wheel.loader.value().path, "/").first, Json());
}

}  // namespace relctl
