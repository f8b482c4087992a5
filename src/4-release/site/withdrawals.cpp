#include "site/withdrawals.hpp"

#include <fmt/format.h>
#include <set>

#include "packaging/versions.hpp"

namespace relctl {
namespace {

std::string release_of(const PublishedFile& file) { return split_once(file.version, "+").first; }

std::vector<PublishedFile*> files_matching_all(Catalog& catalog, const Strings& globs) {
    std::vector<PublishedFile*> files;
    for (const std::string& glob : globs) {
        const std::size_t before = files.size();
        for (auto& [name, file] : catalog) {
            if (matches_glob(glob, name) || lower(glob) == file.label() || glob == file.version ||
                glob == release_of(file))
                files.push_back(&file);
        }
        if (files.size() > before) continue;
        throw Error(Exit::usage, fmt::format("the site has no file, label or version `{}`", glob),
                    "name a version as 1.1, a label as cu12, or files as 'demo-1.1+cu12-*'");
    }
    return files;
}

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
        newest.insert(version_of(file));
        if (newest.size() > kept) newest.erase(newest.begin());
    }
    std::erase_if(nightlies, [&](const PublishedFile* file) {
        return versions.at(file->folder()).contains(version_of(*file));
    });
    return nightlies;
}

}  // namespace

Withdrawn withdraw(Catalog& catalog, const Withdrawals& withdrawals) {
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
    if (!withdrawals.nightlies) return changed;
    for (PublishedFile* file : old_nightlies(catalog, static_cast<std::size_t>(*withdrawals.nightlies))) {
        file->is_removed = true;
        changed["expired"].push_back(file->name);
    }
    return changed;
}

}  // namespace relctl
