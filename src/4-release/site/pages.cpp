#include "site/pages.hpp"

#include <fmt/format.h>
#include <set>

#include "base/embedded.hpp"
#include "base/lists.hpp"
#include "base/markup.hpp"
#include "gpu/catalog.hpp"
#include "packaging/versions.hpp"

namespace relctl {
namespace {

std::string link_to(const std::string& address, const std::string& text, const std::string& attributes = {}) {
    return fmt::format("<a href=\"{}\"{}>{}</a><br>\n", escape_html(address), attributes, escape_html(text));
}

// PEP 503.
std::string list_page(const std::string& title, const std::string& links) {
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">{}<meta "
        "name=\"pypi:repository-version\" "
        "content=\"1.0\"><title>{}</title></head><body>\n{}</body></html>\n",
        page_mark, escape_html(title), links);
}

// `folder` leads from the page to the file's own folder.
std::string file_link(const PublishedFile& file, const std::string& folder = {}) {
    std::string attributes = fmt::format(R"( data-upload-time="{}")", escape_html(file.upload_time));
    if (file.yanked) attributes += fmt::format(R"( data-yanked="{}")", escape_html(*file.yanked));
    if (!file.requires_python.empty())
        attributes += fmt::format(R"( data-requires-python="{}")", escape_html(file.requires_python));
    // By PEP 714, and by the name in PEP 658 that it replaced.
    if (!file.metadata_sha256.empty())
        attributes += fmt::format(R"( data-core-metadata="sha256={0}" data-dist-info-metadata="sha256={0}")",
                                  escape_html(file.metadata_sha256));
    return link_to((file.base_url.empty() ? escape_url_path(folder) : file.base_url) +
                       escape_url_path(file.name) + "#sha256=" + file.sha256,
                   file.name, attributes);
}

std::string install_page(const Catalog& catalog,
                         const std::map<std::string, std::set<std::string>>& projects) {
    std::map<std::string, PackageVersion> parsed;
    Json wheels = Json::array();
    for (const auto& [name, file] : catalog) {
        if (!name.ends_with(".whl") || file.yanked) continue;
        const std::string release = split_once(file.version, "+").first;
        if (!parsed.contains(release)) parsed.emplace(release, PackageVersion::parse(release).value());
        for (const PublishedBuild& build :
             file.builds.empty() ? std::vector<PublishedBuild>{file} : file.builds) {
            wheels.push_back({{"name", name},
                              {"project", file.project},
                              {"version", file.version},
                              {"label", file.label()},
                              {"base", file.base_url},
                              {"pythons", build.pythons},
                              {"platform", file.platform},
                              {"cudas", build.cudas},
                              {"torch", build.torch},
                              {"drivers", build.has_kernels ? Json(build.drivers) : Json()},
                              {"isMerged", !file.builds.empty()},
                              {"isDefault", file.builds.empty() || !build.torch.empty() ||
                                                build.cudas == file.builds[0].cudas},
                              {"isVariant", !file.variant.is_null()}});
        }
    }
    Strings releases = map_each(parsed, [](const auto& each) { return each.first; });
    std::ranges::stable_sort(releases, std::greater(),
                             [&](const std::string& release) { return parsed.at(release); });
    const Json data{{"wheels", std::move(wheels)},
                    {"releases", releases},
                    {"gpus", map_each(joined(builtin_cuda_tables().gpus, builtin_cuda_tables().amd_gpus),
                                      [](const Gpu& gpu) { return Strings{gpu.id(), gpu_title(gpu)}; })}};
    std::string links;
    for (const auto& [label, names] : projects) links += link_to(escape_url_path(label) + "/", label);
    const auto [start, rest] = split_once(embedded_files().at("web/install.html"), "{indexes}");
    const auto [middle, end] = split_once(rest, "{data}");
    // No text from a wheel can end the script element.
    return start + links + middle +
           replace_all(data.dump(-1, ' ', true, Json::error_handler_t::replace), "<", "\\u003c") + end;
}

std::string variants_page(const PublishedFile& file) {
    return fmt::format("{}-{}-variants.json", escaped_name(file.project), file.version);
}

}  // namespace

Strings pages_that_list(const PublishedFile& file) {
    Strings paths{file.folder() + "/index.html", file.label() + "/index.html", file.label() + "/links.html"};
    if (!file.variant.is_null()) paths.push_back(file.folder() + "/" + variants_page(file));
    return joined(paths, file.link_pages);
}

std::vector<Page> pages_of(const Catalog& catalog) {
    std::map<std::string, std::string> links;  // By folder.
    std::map<std::string, std::string> flat;   // For --find-links, by page.
    std::map<std::pair<std::string, std::string>, Json> variants;
    std::map<std::string, std::set<std::string>> projects;  // By label.
    for (const auto& [name, file] : catalog) {
        links[file.folder()] += file_link(file);
        flat[file.label() + "/links.html"] += file_link(file, file.project + "/");
        for (const std::string& page : file.link_pages) flat[page] += file_link(file, file.folder() + "/");
        projects[file.label()].insert(file.project);
        if (!file.variant.is_null())
            merge_variant_metadata(variants[{file.folder(), variants_page(file)}], file.variant);
    }
    std::vector<Page> pages;
    for (const auto& [place, metadata] : variants) {
        pages.push_back({place.first + "/" + place.second, to_text(metadata)});
        links[place.first] += link_to(escape_url_path(place.second), place.second);
    }
    for (const auto& [folder, text] : links)
        pages.push_back({folder + "/index.html", list_page(folder, text)});
    for (const auto& [path, text] : flat) pages.push_back({path, list_page(path, text)});
    for (const auto& [label, names] : projects) {
        const Strings lines =
            map_each(names, [](const std::string& name) { return link_to(name + "/", name); });
        pages.push_back({label + "/index.html", list_page(label, join(lines, ""))});
    }
    pages.push_back({"index.html", install_page(catalog, projects)});
    return pages;
}

}  // namespace relctl
