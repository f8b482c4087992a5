#include "toolchain/components.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/markup.hpp"
#include "base/paths.hpp"
#include "packaging/metadata.hpp"
#include "packaging/names.hpp"

namespace relctl {
namespace {

void add_if_library(Component& component, const std::string& path) {
    if (matches_any({"*.so", "*.so.*", "*.a"}, base_name(path)))
        component.libraries.push_back(base_name(path));
}

std::vector<fs::path> files_under(const fs::path& folder) {
    return map_each(fs::is_directory(folder) ? list_files(folder) : Strings(),
                    [&](const std::string& name) { return folder / name; });
}

// GCC's libraries come with the text of their exception, but not of the licence that it amends.
void lend_gpl(std::vector<Component>& components) {
    std::optional<fs::path> gpl;
    for (const Component& each : components) {
        if (const fs::path* text =
                find_first(each.texts, [](const fs::path& file) { return file.filename() == "COPYING3"; }))
            gpl = *text;
    }
    for (Component& each : components) {
        if (gpl && each.license.starts_with("GPL-3.0-only WITH GCC-exception")) each.texts.push_back(*gpl);
    }
}

}  // namespace

std::vector<Component> components_of_prefix(const fs::path& prefix) {
    std::vector<Component> components;
    for (const std::string& name : expand_glob(prefix, "conda-meta/*.json")) {
        const Json record = parse_json_object(read_text(prefix / name));
        const auto field = [&](const char* key) {
            return record.value(key, Json()).is_string() ? record.value(key, "") : "";
        };
        Component& component = components.emplace_back(Component{
            .name = field("name"),
            .version = field("version"),
            .license = field("license"),
            .purl = fmt::format("pkg:conda/{}@{}?build={}&channel=conda-forge&subdir={}", field("name"),
                                escape_url_path(field("version")), field("build"), field("subdir")),
            .texts = files_under(fs::path(field("extracted_package_dir")) / "info/licenses")});
        for (const std::string& file : record.value("files", Strings())) {
            add_if_library(component, file);
            if (file.starts_with("share/licenses/")) component.texts.push_back(prefix / file);
        }
    }
    lend_gpl(components);
    return components;
}

std::vector<Component> components_of_site(const fs::path& folder) {
    std::vector<Component> components;
    for (const std::string& record : expand_glob(folder, "*.dist-info/RECORD")) {
        const Headers metadata(read_text(folder / folder_of(record) / "METADATA"));
        const std::string name = replace_all(escaped_name(metadata.first("Name").value_or("")), "_", "-");
        const std::string version = metadata.first("Version").value_or("");
        const std::string license =
            metadata.first("License-Expression").value_or(metadata.first("License").value_or(""));
        Component& component = components.emplace_back(
            Component{.name = name,
                      .version = version,
                      .license = split_once(license, "\n").first,
                      .purl = fmt::format("pkg:pypi/{}@{}", name, escape_url_path(version))});
        for (const std::string& line : split_lines(read_text(folder / record))) {
            const std::string path = split_once(line, ",").first;
            add_if_library(component, path);
            if (stays_inside(path) &&
                matches_any({"*.dist-info/licen[cs]e*", "*.dist-info/copying*"}, lower(path)))
                component.texts.push_back(folder / path);
        }
    }
    return components;
}

std::optional<Component> described_component(const fs::path& folder) {
    Strings lines = fs::exists(folder / "about") ? split_lines(read_text(folder / "about")) : Strings();
    if (lines.size() < 3 || !is_word(lines[1], "._+-")) return std::nullopt;
    lines.resize(4);
    return Component{
        .name = lines[1],
        .version = lines[2],
        .license = lines[3],
        .purl = fmt::format("pkg:{}/{}@{}", lines[0], escape_url_path(lines[1]), escape_url_path(lines[2])),
        .texts = files_under(folder / "texts")};
}

void save_components(const std::vector<Component>& components, const fs::path& folder) {
    Json kept = Json::array();
    for (const Component& component : components) {
        if (component.libraries.empty()) continue;
        const fs::path texts = folder / "licenses" / std::to_string(kept.size());
        for (const fs::path& text : component.texts) {
            // Packages that bundle others have many a LICENSE.
            const fs::path copy = texts / text.filename();
            if (!fs::is_regular_file(text) || (fs::exists(copy) && read_text(copy) == read_text(text)))
                continue;
            write_file(copy, (fs::exists(copy) ? read_text(copy) + "\n\n" : "") + read_text(text));
        }
        kept.push_back(component);
    }
    write_file(folder / "components.json", to_text({{"components", kept}}));
}

std::vector<Component> load_components(const fs::path& folder) {
    auto components = parse_json_object(read_text(folder / "components.json"))
                          .at("components")
                          .get<std::vector<Component>>();
    for (std::size_t index = 0; index < components.size(); ++index)
        components[index].texts = files_under(folder / "licenses" / std::to_string(index));
    return components;
}

}  // namespace relctl
