#include "site/withdrawals.hpp"

#include <fmt/format.h>
#include <set>

#include "base/progress.hpp"
#include "packaging/versions.hpp"

namespace relctl {
namespace {

std::string release_of(const PublishedFile& file) { return split_once(file.version, "+").first; }

std::vector<PublishedFile*> files_matching_all(Catalog& catalog, const Strings& globs) {
    std::vector<PublishedFile*> files;
    for (const std::string& glob : globs) {
        const std::size_t before = files.size();
        for (auto& [name, file] : catalog) {
            if (is_named_by(glob, file)) files.push_back(&file);
        }
        if (files.size() > before) continue;
        throw Error(Exit::usage, fmt::format("the site has no file, label or version `{}`", glob),
                    "name a version as 1.1, a label as cu12, or files as 'demo-1.1+cu12-*'");
    }
    return files;
}

// Projects on one site need not share their versions.
void require_one_project(const Catalog& catalog, const std::string& glob) {
    std::set<std::string> projects;
    for (const auto& [name, file] : catalog) {
        if (!file.is_removed && glob == release_of(file)) projects.insert(split_once(name, "-").first);
    }
    if (projects.size() < 2) return;
    throw Error(Exit::usage,
                fmt::format("{} is a version of several projects: {}", glob,
                            join_some({projects.begin(), projects.end()})),
                fmt::format("name each one's files, as in --remove '{}-{}[-+]*'", *projects.begin(), glob));
}

void warn_of_post_releases(const Catalog& catalog, const std::string& version) {
    for (const auto& [name, file] : catalog) {
        if (!file.is_removed && !file.yanked && release_of(file).starts_with(version + ".post"))
            warn(fmt::format("{0} is still offered; to yank it too, pass --yank {0}", release_of(file)));
    }
}

// A yanked one is no use to anyone, so it does not count.
std::vector<PublishedFile*> old_nightlies(Catalog& catalog, std::size_t kept) {
    const auto version_of = [](const PublishedFile& file) {
        return PackageVersion::parse(release_of(file)).value();
    };
    std::vector<PublishedFile*> nightlies;
    std::map<std::string, std::set<PackageVersion>> versions;  // By folder.
    for (auto& [name, file] : catalog) {
        if (file.is_removed || !release_of(file).contains(".dev")) continue;
        nightlies.push_back(&file);
        std::set<PackageVersion>& newest = versions[file.folder()];
        if (!file.yanked) newest.insert(version_of(file));
        if (newest.size() > kept) newest.erase(newest.begin());
    }
    std::erase_if(nightlies, [&](const PublishedFile* file) {
        const std::set<PackageVersion>& newest = versions.at(file->folder());
        return newest.size() < kept || version_of(*file) >= *newest.begin();
    });
    return nightlies;
}

}  // namespace

bool is_named_by(const std::string& glob, const PublishedFile& file) {
    return matches_glob(glob, file.name) || escaped_name(glob) == escaped_name(file.label()) ||
           glob == file.version || glob == release_of(file);
}

std::optional<std::string> yank_of_release(const Catalog& catalog, const PublishedFile& added) {
    std::optional<std::string> reason;
    for (const auto& [name, file] : catalog) {
        if (file.is_removed || file.project != added.project || release_of(file) != release_of(added))
            continue;
        if (!file.yanked) return std::nullopt;
        reason = file.yanked;
    }
    return reason;
}

Withdrawn withdraw(Catalog& catalog, const Withdrawals& withdrawals) {
    for (const std::string& glob : withdrawals.remove) require_one_project(catalog, glob);
    Withdrawn changed;
    for (PublishedFile* file : files_matching_all(catalog, withdrawals.unyank)) {
        if (std::exchange(file->yanked, std::nullopt) && !file->is_removed)
            changed["unyanked"].push_back(file->name);
    }
    for (PublishedFile* file : files_matching_all(catalog, withdrawals.yank)) {
        const std::string reason = withdrawals.reason.value_or(file->yanked.value_or(""));
        if (std::exchange(file->yanked, reason) != reason && !file->is_removed)
            changed["yanked"].push_back(file->name);
    }
    for (PublishedFile* file : files_matching_all(catalog, withdrawals.remove)) {
        if (!std::exchange(file->is_removed, true)) changed["removed"].push_back(file->name);
    }
    for (const std::string& glob : withdrawals.yank) warn_of_post_releases(catalog, glob);
    if (!withdrawals.nightlies) return changed;
    for (PublishedFile* file : old_nightlies(catalog, static_cast<std::size_t>(*withdrawals.nightlies))) {
        file->is_removed = true;
        changed["expired"].push_back(file->name);
    }
    return changed;
}

}  // namespace relctl
