#include "base/paths.hpp"

#include <filesystem>
#include <fnmatch.h>

#include "base/lists.hpp"

namespace relctl {
namespace {

bool is_real_folder(const fs::path& path) { return fs::is_directory(fs::symlink_status(path)); }

void match_parts(const fs::path& root, const std::string& at, std::span<const std::string> parts,
                 Strings& found) {
    if (parts.empty()) {
        found.push_back(at);
        return;
    }
    boost::system::error_code ignored;
    if (!fs::is_directory(root / at, ignored)) return;
    const std::string& part = parts.front();
    // A name that exists as written is no pattern, whatever brackets it holds.
    if (fs::exists(fs::symlink_status(root / at / part, ignored))) {
        match_parts(root, join_path(at, part), parts.subspan(1), found);
        return;
    }
    if (part == "**" && parts.size() > 1) match_parts(root, at, parts.subspan(1), found);
    for (const std::string& name : names_in(root / at)) {
        if (fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
        const std::string next = join_path(at, name);
        if (part == "**" && is_real_folder(root / next)) {
            match_parts(root, next, parts, found);
        } else if (part != "**" || parts.size() == 1) {
            match_parts(root, next, parts.subspan(1), found);
        }
    }
}

}  // namespace

std::string normal_path(std::string_view path) {
    const std::string normal = std::filesystem::path(path).lexically_normal();
    return normal == "." ? "" : (path.starts_with('/') ? "/" : "") + std::string(trim(normal, "/"));
}

bool stays_inside(std::string_view path) {
    const std::string normal = normal_path(path);
    return !normal.starts_with('/') && normal != ".." && !normal.starts_with("../");
}

std::string join_path(std::string_view folder, std::string_view name) {
    return std::string(folder).append(folder.empty() || name.empty() ? "" : "/").append(name);
}

std::string base_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

std::string folder_of(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return std::string(path.substr(0, slash == std::string_view::npos ? 0 : slash));
}

std::string path_from(std::string_view folder, std::string_view path) {
    const auto rooted = [](std::string_view text) { return fs::path(normal_path("/" + std::string(text))); };
    return rooted(path).lexically_relative(rooted(folder)).string();
}

bool is_within(const fs::path& path, const fs::path& folder) {
    const auto resolved = [](const fs::path& given) {
        boost::system::error_code ignored;
        return normal_path(fs::weakly_canonical(fs::absolute(given), ignored).string() + "/");
    };
    const std::string top = resolved(folder);
    return top == "/" || (resolved(path) + "/").starts_with(top + "/");
}

Strings names_in(const fs::path& folder) {
    Strings names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        names.push_back(entry.path().filename().string());
    }
    std::ranges::sort(names);
    return names;
}

Strings list_files(const fs::path& root, const std::function<bool(const std::string&)>& skip) {
    Strings files;
    for (Strings folders{""}; !folders.empty();) {
        const std::string folder = folders.back();
        folders.pop_back();
        for (const std::string& name : names_in(root / folder)) {
            std::string path = join_path(folder, name);
            if (skip && skip(path)) continue;
            const fs::file_status status = fs::symlink_status(root / path);
            if (fs::is_directory(status)) {
                folders.push_back(std::move(path));
            } else if (fs::is_regular_file(status) || fs::is_symlink(status)) {
                files.push_back(std::move(path));
            }
        }
    }
    std::ranges::sort(files);
    return files;
}

Strings expand_glob(const fs::path& root, const std::string& pattern) {
    Strings found;
    match_parts(root, "", split(normal_path(pattern), "/"), found);
    sort_unique(found);
    return found;
}

}  // namespace relctl
