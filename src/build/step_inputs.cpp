#include "build/step_inputs.hpp"

#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

// Headers that a file only asks about are in no dependency list until they exist.
Strings probed_headers(std::string_view text) {
    Strings names;
    for (std::size_t at = 0; (at = text.find("__has_include", at + 1)) != std::string_view::npos;) {
        const std::string_view call = text.substr(at, text.find_first_of(")\n", at) - at);
        const std::size_t open = call.find_first_of("<\"");
        if (open != std::string_view::npos) names.emplace_back(trim(call.substr(open), "<>\" \t"));
    }
    return names;
}

// Every part of a flag that could be a path: `-Wl,--version-script=a.map` holds a.map.
Strings possible_paths(const Strings& words) {
    Strings paths;
    for (const std::string& word : words) {
        Strings pieces = split(word, "=,@: '\"");
        pieces.push_back(word);
        for (std::string piece : pieces) {
            for (const std::string_view flag : {"-I", "-L", "-isystem", "-iquote", "-idirafter"}) {
                if (piece.starts_with(flag)) piece.erase(0, flag.size());
            }
            if (!piece.empty() && !piece.starts_with('-') && piece.size() < 255) paths.push_back(piece);
        }
    }
    return paths;
}

}  // namespace

StepInputs InputTracer::trace(const Strings& read, const Strings& words, Strings wanted) const {
    const auto in_project = [&](const std::string& path) -> std::optional<std::string> {
        const std::string relative =
            path.starts_with(root_in_job + "/") ? path.substr(root_in_job.size() + 1) : path;
        if (!stays_inside(relative) || path.starts_with(scratch_in_job + "/")) return std::nullopt;
        return contains(relative, "..") ? relative : normal_path(relative);
    };
    StepInputs inputs{.search_folders = {""}, .searched_for = std::move(wanted)};
    for (const std::string& path : read) {
        if (path.starts_with(scratch_in_job + "/")) continue;
        const std::optional<std::string> file = in_project(path);
        inputs.searched_for.push_back(file.value_or(path));
        if (file || hash_system_files) inputs.files[file.value_or(path)] = sources.hash(file.value_or(path));
        if (!file || inputs.files[*file].empty()) continue;
        inputs.search_folders.push_back(folder_of(*file));
        append(inputs.searched_for, probed_headers(as_text(MappedFile(root / *file).bytes())));
    }
    for (const std::string& path : possible_paths(words)) {
        const std::optional<std::string> inner = in_project(path);
        boost::system::error_code error;
        if (inner && fs::is_regular_file(root / *inner, error)) inputs.files[*inner] = sources.hash(*inner);
        if (inner && !inputs.files.contains(*inner)) inputs.search_folders.push_back(*inner);
    }
    sort_unique(inputs.search_folders);
    sort_unique(inputs.searched_for);
    inputs.candidates = sources.candidates(inputs.search_folders, inputs.searched_for);
    return inputs;
}

}  // namespace relctl
