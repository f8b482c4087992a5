#include "build/step_inputs.hpp"

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "wheel/draft.hpp"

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

bool names_the_date(std::string_view text) {
    return contains(text, "__DATE__") || contains(text, "__TIME__");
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

// The assembler's .incbin is in no dependency list, and a macro may hide its argument. So any
// quoted text that names a file counts.
void InputTracer::add_named_files(StepInputs& inputs) const {
    for (const auto& [file, digest] : FileHashes(inputs.files)) {
        for (const std::string& text :
             digest.empty() || !stays_inside(file) ? Strings() : split(read_text(root / file), "\"\\\n")) {
            for (const std::string& folder : is_word(text, "_-./ ") ? inputs.search_folders : Strings()) {
                const std::string named = normal_path(join_path(folder, text));
                boost::system::error_code error;
                if (stays_inside(named) && fs::is_regular_file(root / named, error)) {
                    inputs.files[named] = sources.hash(named);
                }
            }
        }
    }
}

StepInputs InputTracer::trace(const Strings& read, const Strings& words, Strings wanted) const {
    const auto in_project = [&](const std::string& path) -> std::optional<std::string> {
        const std::string relative =
            path.starts_with(root_in_job + "/") ? path.substr(root_in_job.size() + 1) : path;
        if (!stays_inside(relative) || path.starts_with(scratch_in_job + "/")) return std::nullopt;
        return contains(relative, "..") ? relative : normal_path(relative);
    };
    StepInputs inputs{.search_folders = {""}, .searched_for = std::move(wanted)};
    bool embeds_files = false;
    for (const std::string& path : read) {
        if (path.starts_with(scratch_in_job + "/")) continue;
        const std::optional<std::string> file = in_project(path);
        inputs.searched_for.push_back(file.value_or(path));
        if (file || hash_system_files) inputs.files[file.value_or(path)] = sources.hash(file.value_or(path));
        if (!file || inputs.files[*file].empty()) continue;
        inputs.search_folders.push_back(folder_of(*file));
        const MappedFile content(root / *file);
        append(inputs.searched_for, probed_headers(as_text(content.bytes())));
        if (names_the_date(as_text(content.bytes()))) inputs.time = release_time();
        embeds_files = embeds_files || contains(as_text(content.bytes()), ".incbin");
    }
    if (std::ranges::any_of(words, names_the_date)) inputs.time = release_time();
    for (const std::string& path : possible_paths(words)) {
        const std::optional<std::string> inner = in_project(path);
        boost::system::error_code error;
        if (inner && fs::is_regular_file(root / *inner, error)) inputs.files[*inner] = sources.hash(*inner);
        if (inner && !inputs.files.contains(*inner)) inputs.search_folders.push_back(*inner);
    }
    sort_unique(inputs.search_folders);
    if (embeds_files) add_named_files(inputs);
    sort_unique(inputs.searched_for);
    inputs.candidates = sources.candidates(inputs.search_folders, inputs.searched_for);
    return inputs;
}

Strings parse_depfile(std::string_view text) {
    Strings words{""};
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char next = i + 1 < text.size() ? text[i + 1] : '\n';
        if ((text[i] == '\\' && (next == ' ' || next == '#' || next == ':')) ||
            (text[i] == '$' && next == '$')) {
            words.back() += text[++i];
        } else if (contains(white_space, text.substr(i, 1)) || (text[i] == '\\' && next == '\n')) {
            words.emplace_back();
        } else {
            words.back() += text[i];
        }
    }
    const auto target =
        std::ranges::find_if(words, [](const std::string& word) { return word.ends_with(':'); });
    words.erase(words.begin(), target == words.end() ? target : target + 1);
    std::erase(words, "");
    return words;
}

// The linker escapes nothing, but it repeats each file on a line of its own.
Strings parse_linker_depfile(std::string_view text) {
    Strings files;
    for (const std::string& line : split_lines(text)) {
        if (line.ends_with(':')) files.push_back(line.substr(0, line.size() - 1));
    }
    return files;
}

}  // namespace relctl
