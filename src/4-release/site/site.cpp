#include "site/site.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <regex>
#include <set>

#include "artifact/read.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "base/progress.hpp"
#include "packaging/wheel_draft.hpp"
#include "site/pages.hpp"
#include "sources/marks.hpp"

namespace relctl {
namespace {

std::string base_url_of(const std::string& text) {
    if (text.empty()) return {};
    const std::string host = split_once(split_once(text, "://").second, "/").first;
    if (!matches_any({"https://?*", "http://?*", "file:///*"}, text) ||
        text.find_first_of("?# \t\r\n\\") != std::string::npos || host.contains('@')) {
        throw Error(Exit::usage, "--base-url is not the plain address of a folder",
                    "write it as https://example.org/files/, with no login, query or space");
    }
    return text.ends_with('/') ? text : text + "/";
}

// To an installer, `Demo-1.0-py3.py2` and `demo-1-py2.py3` start the name of one file.
std::string identity_of(const std::string& file) {
    static const std::regex zeros(R"(^((?:\d+!)?\d+(?:\.\d+)*?)(?:\.0)+(?!\.?\d))");
    std::optional<WheelName> name = WheelName::try_parse(file);
    if (!name) return escaped_name(file);
    name->project = escaped_name(name->project);
    name->version = std::regex_replace(normal_version(name->version).value(), zeros, "$1");
    for (Strings* tags : {&name->pythons, &name->abis, &name->platforms}) sort_unique(*tags);
    return name->file_name();
}

class Site {
public:
    explicit Site(const SiteOptions& options) : options_(options) {}

    SiteUpdate update() {
        const std::vector<fs::path> files = find_artifacts(options_.check.paths);
        if (fs::exists(root_) && !fs::is_directory(root_))
            throw Error(Exit::usage, options_.out + " is not a folder", "name another");
        if (files.empty() && (options_.withdrawals.empty() || !fs::exists(root_ / site_catalog_name))) {
            throw Error(Exit::usage,
                        options_.withdrawals.empty() ? "no files were named"
                                                     : options_.out + " is not a site that relctl wrote",
                        "name wheels to add, or a site and files to withdraw from it");
        }
        if (!options_.link_page.empty() && !is_link_page_name(options_.link_page))
            throw Error(Exit::usage, "--links-page is not the name of a page",
                        "write one such as torch-2.8.0+cu126.html");
        fs::create_directories(root_);
        const FileLock lock(root_, FileLock::Kind::exclusive, "another run that is writing this site");
        read_catalog();
        for (const fs::path& file : files) sort_out(file);
        if (!check_new_files()) return std::move(update_);
        complete_entries();
        update_.withdrawn = withdraw(catalog_, options_.withdrawals);
        Catalog served = catalog_;
        std::erase_if(served, [](const auto& each) { return each.second.is_removed; });
        std::vector<Page> pages;
        try {
            pages = pages_of(served);
        } catch (const Malformed& error) {
            throw Error(Exit::usage,
                        std::string("the wheel variants do not fit those of the site: ") + error.what(),
                        "release them as a new version");
        }
        std::set<std::string> paths;
        for (const Page& page : pages) paths.insert(page.path);
        std::erase_if(pages, [&](const Page& page) { return is_written(page); });
        for (const std::string& name : update_.added) require_room_for(catalog_.at(name));

        // In this order, a run that is cut off leaves a whole site, and the next one finishes it.
        for (const auto& [name, path] : sources_) copy_in(catalog_.at(name), path);
        write_catalog();
        for (const Page& page : pages) write_file(root_ / page.path, page.text);
        for (const std::string& name : joined(update_.added, update_.known))
            update_.indexes.push_back((root_ / catalog_.at(name).label()).string());
        sort_unique(update_.indexes);
        delete_removed(paths);
        // A nightly's name does not come again.
        if (update_.withdrawn.contains("expired")) {
            for (const std::string& name : update_.withdrawn.at("expired")) catalog_.erase(name);
            write_catalog();
        }
        return std::move(update_);
    }

private:
    void read_catalog() {
        has_catalog_ = fs::exists(root_ / site_catalog_name);
        try {
            if (has_catalog_) catalog_ = parse_catalog(read_text(root_ / site_catalog_name));
        } catch (const Malformed& error) {
            throw Error(
                Exit::usage,
                fmt::format("{} cannot be read: {}", (root_ / site_catalog_name).string(), error.what()),
                "restore it, or index every release again into a new folder");
        }
        for (const auto& [name, file] : catalog_) digests_[identity_of(name)] = file.sha256;
    }

    void write_catalog() const {
        const std::string text = catalog_text(catalog_);
        const fs::path file = root_ / site_catalog_name;
        if (!fs::exists(file) || read_text(file) != text) write_file(file, text);
    }

    // An entry from before there were upload times gets this run's, which is not too early.
    void complete_entries() {
        const std::time_t now = release_time_or_now();
        for (auto& [name, file] : catalog_) {
            if (file.upload_time.empty()) file.upload_time = fmt::format("{:%FT%T}Z", fmt::gmtime(now));
        }
        for (const std::string& name :
             options_.link_page.empty() ? Strings() : joined(update_.added, update_.known)) {
            catalog_.at(name).link_pages.push_back(options_.link_page);
            sort_unique(catalog_.at(name).link_pages);
        }
    }

    // Only what is still as relctl wrote it. `in_use` are the paths of the pages that stay.
    void delete_removed(const std::set<std::string>& in_use) const {
        const auto delete_if = [&](const std::string& path,
                                   const std::function<bool(const fs::path&)>& is_ours) {
            if (!in_use.contains(path) && fs::is_regular_file(root_ / path) && is_ours(root_ / path))
                fs::remove(root_ / path);
        };
        const auto has_hash = [](const std::string& hash) {
            return [hash](const fs::path& file) { return sha256_of_file(file) == hash; };
        };
        for (const auto& [name, file] : catalog_) {
            if (!file.is_removed) continue;
            delete_if(file.folder() + "/" + name, has_hash(file.sha256));
            delete_if(file.folder() + "/" + name + ".metadata", has_hash(file.metadata_sha256));
            for (const std::string& page : pages_that_list(file)) {
                delete_if(page, [](const fs::path& path) {
                    return path.extension() == ".json" || read_text(path).contains(page_mark);
                });
            }
            for (const std::string& folder : {file.folder(), file.label()}) {
                if (fs::is_directory(root_ / folder) && fs::is_empty(root_ / folder))
                    fs::remove(root_ / folder);
            }
        }
    }

    void sort_out(const fs::path& file) {
        const std::string name = file.filename().string();
        const std::string digest = sha256_of_file(file);
        const auto [known, is_new] = digests_.emplace(identity_of(name), digest);
        if (known->second != digest) {
            throw Error(
                Exit::usage,
                fmt::format("{} differs from the file of that name that is published, or given before it",
                            file.string()),
                "a published file never changes, as lock files hold its hash: release a new version, or "
                "build with --revision");
        }
        if (sources_.contains(name)) return;
        if (!is_new && !catalog_.contains(name)) return;
        if (!is_new && catalog_.at(name).is_removed) {
            const auto names_it = [&](const std::string& glob) {
                return is_named_by(glob, catalog_.at(name));
            };
            if (std::ranges::none_of(options_.withdrawals.unyank, names_it)) {
                update_.left_out.push_back(name);
                return;
            }
            catalog_.at(name).is_removed = false;
        }
        if (!is_new) update_.known.push_back(name);
        if (is_new || !is_in_place(catalog_.at(name))) sources_[name] = file;
    }

    [[nodiscard]] bool serves_metadata() const { return base_url_.empty() || !options_.metadata_out.empty(); }

    [[nodiscard]] bool is_in_place(const PublishedFile& file) const {
        const bool has_metadata =
            !file.name.ends_with(".whl") || !serves_metadata() ||
            (fs::exists(metadata_path(file)) && sha256_of_file(metadata_path(file)) == file.metadata_sha256);
        const fs::path path = root_ / file.folder() / file.name;
        return file.base_url == base_url_ && has_metadata &&
               (!base_url_.empty() || (fs::exists(path) && sha256_of_file(path) == file.sha256));
    }

    [[nodiscard]] fs::path metadata_path(const PublishedFile& file) const {
        return (base_url_.empty() ? root_ / file.folder() : fs::path(options_.metadata_out)) /
               (file.name + ".metadata");
    }

    bool check_new_files() {
        if (sources_.empty()) return true;
        CheckOptions check = options_.check;
        check.index = "other";
        check.paths = map_each(sources_, [](const auto& source) { return source.second.string(); });
        update_.check = check_artifacts(check);
        if (count_of(update_.check.findings, Severity::error) != 0 ||
            !std::ranges::all_of(update_.check.verdicts, &Verdict::ok))
            return false;
        for (const Verdict& verdict : update_.check.verdicts) {
            PublishedFile file = describe_for_index(verdict);
            file.sha256 = digests_.at(identity_of(file.name));
            file.base_url = base_url_;
            if (verdict.artifact->wheel_name && serves_metadata())
                file.metadata_sha256 =
                    sha256(metadata_[file.name] = verdict.artifact->dist_info_text("METADATA").value());
            if (const auto known = catalog_.find(file.name); known != catalog_.end()) {
                file.upload_time = known->second.upload_time;
                file.yanked = known->second.yanked;
                file.link_pages = known->second.link_pages;
            } else {
                require_no_lost_build(file);
                file.yanked = yank_of_release(catalog_, file);
                if (file.yanked) warn(file.name + " is yanked, as the rest of its release is");
                update_.added.push_back(file.name);
            }
            catalog_[file.name] = file;
        }
        return true;
    }

    // Installers take the highest build tag, and do not go back to another for a torch that it lacks.
    void require_no_lost_build(const PublishedFile& added) const {
        const auto untagged = [](const std::string& file) {
            WheelName name = WheelName::parse(file);
            name.build.clear();
            return identity_of(name.file_name());
        };
        const auto number_of = [](const std::string& file) {
            return parse_unsigned(WheelName::parse(file).build);
        };
        for (const auto& [name, old] : catalog_) {
            if (added.builds.empty() || old.builds.empty() || old.is_removed || old.yanked ||
                untagged(name) != untagged(added.name) || number_of(name) > number_of(added.name))
                continue;
            const PublishedBuild* lost = find_first(old.builds, [&](const PublishedBuild& build) {
                return std::ranges::none_of(added.builds, [&](const PublishedBuild& each) {
                    return std::tie(each.pythons, each.cudas, each.torch) ==
                           std::tie(build.pythons, build.cudas, build.torch);
                });
            });
            if (lost == nullptr) continue;
            throw Error(
                Exit::usage,
                fmt::format("installers would prefer {} to {}, but the former has no build for Python {}{}{}",
                            added.name, name, join(lost->pythons),
                            lost->torch.empty() ? "" : ", torch" + lost->torch,
                            lost->cudas.empty() ? "" : ", CUDA " + join(lost->cudas)),
                "keep that cell in the matrix, or release a new version");
        }
    }

    // Throws if something else is in its place.
    [[nodiscard]] bool is_written(const Page& page) const {
        const fs::path path = root_ / page.path;
        if (!fs::exists(fs::symlink_status(path))) return false;
        const std::string text = read_text(path);
        if (text == page.text) return true;
        if (page.path.ends_with(".html") && !text.contains(page_mark))
            throw Error(Exit::usage, path.string() + " is not a page that relctl wrote",
                        "give --out a folder of its own within the site");
        if (!has_catalog_) {
            throw Error(Exit::usage,
                        fmt::format("{} has pages but no {}, so its releases would be lost", options_.out,
                                    site_catalog_name),
                        "restore that file, or index every release again into a new folder");
        }
        return false;
    }

    void require_room_for(const PublishedFile& file) const {
        if (file.version.contains('+') && matches_any({plain_label, "index.html"}, file.label()))
            throw Error(Exit::usage,
                        fmt::format("the local version of {} is a name that the site needs", file.name),
                        "give it another label");
        const fs::path path = root_ / file.folder() / file.name;
        if (base_url_.empty() && fs::exists(path) && sha256_of_file(path) != file.sha256)
            throw Error(Exit::usage, path.string() + " exists, with other content",
                        "release a new version, or move it away if it was never published");
    }

    void copy_in(const PublishedFile& file, const fs::path& source) const {
        throw_if_interrupted();
        const MappedFile content(source);
        if (sha256(content.bytes()) != file.sha256)
            throw Error(Exit::usage, source.string() + " changed while it was being indexed",
                        "run this again");
        if (base_url_.empty()) write_file(root_ / file.folder() / file.name, content.bytes());
        if (metadata_.contains(file.name)) write_file(metadata_path(file), metadata_.at(file.name));
    }

    const SiteOptions& options_;
    const fs::path root_ = options_.out;
    const std::string base_url_ = base_url_of(options_.base_url);
    bool has_catalog_ = false;
    Catalog catalog_;
    std::map<std::string, std::string> digests_;  // By identity.
    std::map<std::string, fs::path> sources_;     // Of the files to publish, by name.
    std::map<std::string, std::string> metadata_;
    SiteUpdate update_;
};

}  // namespace

SiteUpdate update_site(const SiteOptions& options) { return Site(options).update(); }

}  // namespace relctl
