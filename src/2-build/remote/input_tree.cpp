#include "remote/input_tree.hpp"

#include "base/paths.hpp"

namespace relctl {

InputFolder& InputTree::folder_at(const std::string& path) {
    InputFolder* folder = &root_;
    for (const std::string& name : split(path, "/")) folder = &folder->folders[name];
    return *folder;
}

std::optional<std::string> InputTree::add(const std::string& path) {
    const JobFiles::Seen seen = files_.look_at(path);
    const bool is_file = seen.state.kind == PathState::Kind::file;
    if (!is_file && seen.state.kind != PathState::Kind::folder) return std::nullopt;
    std::string folder;  // From the root, and without links.
    const Strings names = split(path.starts_with('/') ? path : files_.folder + "/" + path, "/");
    for (const std::string& name : names) {
        std::string next = name == ".." ? folder_of(folder) : normal_path(join_path(folder, name));
        if (const std::optional<std::string> target = files_.link_target("/" + next)) {
            const std::optional<std::string> real =
                add(target->starts_with('/') ? *target : "/" + folder + "/" + *target);
            if (!real) return std::nullopt;
            // Not every server takes an absolute link.
            folder_at(folder).links[name] = path_from(folder, *real);
            next = *real;
        } else if (is_file && &name == &names.back()) {
            folder_at(folder).files[name] = {
                .blob = {.digest = {seen.content.hash, seen.size},
                         .read = [&files = files_, path] { return files.read(path).value_or(""); }},
                .is_executable = seen.content.is_elf};
        } else {
            folder_at(next);
        }
        folder = next;
    }
    return folder;
}

Blob blob_of(const fs::path& file) {
    return {.digest = {sha256_of_file(file), fs::file_size(file)},
            .read = [file] { return read_text(file); }};
}

}  // namespace relctl
