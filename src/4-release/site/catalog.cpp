#include "site/catalog.hpp"

#include <fmt/format.h>

#include "artifact/builds.hpp"
#include "base/lists.hpp"
#include "dependencies/declared.hpp"
#include "gpu/reach.hpp"
#include "packaging/pythons.hpp"
#include "platform/symbols.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PublishedBuild, pythons, cudas, torch, drivers, has_kernels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PublishedFile, name, project, version, sha256, base_url, metadata_sha256,
                                   requires_python, pythons, platform, cudas, torch, drivers, has_kernels,
                                   variant)

namespace {

// The second is for a site with withdrawn files, which a relctl that knows only the first would put back.
constexpr int catalog_format = 2;

Strings pythons_of(const WheelName& name, const std::string& specifiers) {
    if (name.abis[0].starts_with("cp")) {
        return map_each(name.abis, [&](const std::string& abi) {
            return oldest_python_of({.pythons = {std::string(trim(abi, "tdmu"))}, .abis = {abi}})
                .value_or(abi);
        });
    }
    Strings pythons = known_pythons();
    std::erase_if(pythons,
                  [&](const std::string& python) { return !installs_under(name, specifiers, python); });
    return pythons;
}

Strings cudas_of(const ArtifactFacts& wheel) {
    Strings cudas;
    for (const MemberFacts* binary : wheel.binaries()) {
        Version cuda = compiler_of(binary->elf->gpu.groups).first(2);
        for (const std::string& library : binary->elf->needed) {
            if (cuda.empty() && matches_any({"libcudart.so.*", "libcublas.so.*", "libnvrtc.so.*"}, library))
                cuda = Version::parse(split_once(library, ".so.").second).value_or(Version()).first(1);
        }
        if (!cuda.empty()) cudas.push_back(cuda.text());
    }
    sort_unique(cudas);
    std::erase_if(cudas, [all = cudas](const std::string& major) {
        return std::ranges::any_of(all,
                                   [&](const std::string& each) { return each.starts_with(major + "."); });
    });
    return cudas;
}

PublishedBuild describe_build(const Verdict& verdict, const PublishedFile& file) {
    const ArtifactFacts& facts = *verdict.artifact;
    PublishedBuild build{.pythons = pythons_of(facts.wheel_name.value(), file.requires_python),
                         .cudas = cudas_of(facts),
                         .has_kernels = std::ranges::any_of(facts.members, &MemberFacts::has_kernels)};
    const Strings pin = torch_pin_of(facts);
    if (const auto torch = requirement_for(declared_requirements(facts), "torch");
        torch && !torch->is_optional) {
        build.torch = !pin.empty()                ? Requirement::parse(pin[0]).specifiers
                      : torch->specifiers.empty() ? "any"
                                                  : torch->specifiers;
    }
    const GpuReach reach(verdict.gpu_code, verdict.tables);
    for (const Gpu& gpu : verdict.gpus()) {
        const std::optional<int> driver =
            gpu.tegra && file.platform != "aarch64" ? std::nullopt : reach.driver_for(gpu);
        if (driver) build.drivers[gpu.id()] = *driver;
    }
    return build;
}

// Its texts become paths and commands.
bool is_sound_entry(const PublishedFile& file) {
    return is_word(file.name, "._-+!") && file.name[0] != '.' && is_project_name(file.project) &&
           normal_version(file.version) == file.version &&
           std::ranges::all_of(file.link_pages, is_link_page_name);
}

}  // namespace

bool is_link_page_name(const std::string& name) {
    return is_word(name, "._-+") && name[0] != '.' && name.ends_with(".html") && name != "index.html";
}

std::string PublishedFile::label() const {
    return version.contains('+') ? split_once(version, "+").second : plain_label;
}

PublishedFile describe_for_index(const Verdict& verdict) {
    const ArtifactFacts& facts = *verdict.artifact;
    const Headers metadata = facts.metadata().value_or(Headers(""));
    PublishedFile file{.name = facts.file_name,
                       .project = replace_all(escaped_name(metadata.first("Name").value_or("")), "_", "-"),
                       .version = normal_version(metadata.first("Version").value_or("")).value_or(""),
                       .requires_python = join(split(metadata.first("Requires-Python").value_or("")), " ")};
    if (!is_sound_entry(file))
        throw Error(Exit::usage, facts.path + " is not named as a wheel or an sdist is", "index only those");
    if (!facts.wheel_name) return file;
    const WheelName& name = *facts.wheel_name;
    const std::string& tag = name.platforms[0];
    file.platform = tag.starts_with("musl") ? tag : linux_machine(tag).value_or(tag);
    static_cast<PublishedBuild&>(file) = describe_build(verdict, file);
    for (const Verdict& build : verdict.builds) file.builds.push_back(describe_build(build, file));
    if (facts.variant_properties())
        file.variant = parse_json_object(facts.dist_info_text(variant_file).value());
    return file;
}

// A line for each file, which keeps a site's history in git readable.
std::string catalog_text(const Catalog& catalog) {
    const Strings lines = map_each(catalog, [](const auto& each) {
        Json entry = each.second;
        if (!each.second.builds.empty()) entry["builds"] = each.second.builds;
        entry["upload_time"] = each.second.upload_time;
        if (each.second.yanked) entry["yanked"] = *each.second.yanked;
        if (each.second.is_removed) entry["removed"] = true;
        if (!each.second.link_pages.empty()) entry["link_pages"] = each.second.link_pages;
        return entry.dump(-1, ' ', true, Json::error_handler_t::replace);
    });
    const bool has_withdrawn = std::ranges::any_of(
        catalog, [](const auto& each) { return each.second.yanked || each.second.is_removed; });
    return fmt::format("{{\"format\": {}, \"files\": [\n{}\n]}}\n", has_withdrawn ? catalog_format : 1,
                       join(lines, ",\n"));
}

Catalog parse_catalog(std::string_view text) {
    const Json document = parse_json_object(text);
    require_format(document, catalog_format);
    Catalog catalog;
    try {
        for (const Json& entry : document.at("files").get<std::vector<Json>>()) {
            auto file = entry.get<PublishedFile>();
            file.builds = entry.value("builds", std::vector<PublishedBuild>());
            file.requires_python = join(split(file.requires_python), " ");
            file.upload_time = entry.value("upload_time", "");
            if (entry.contains("yanked")) file.yanked = entry["yanked"].get<std::string>();
            file.is_removed = entry.value("removed", false);
            file.link_pages = entry.value("link_pages", Strings());
            if (!is_sound_entry(file))
                throw Malformed(fmt::format("its entry for `{}` is damaged", file.name));
            const std::string name = file.name;
            catalog[name] = std::move(file);
        }
    } catch (const Json::exception& error) {
        throw Malformed(split_once(error.what(), "] ").second);
    }
    return catalog;
}

}  // namespace relctl
