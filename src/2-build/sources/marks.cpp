#include "sources/marks.hpp"

#include <fstream>

#include "base/json.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

constexpr const char* heading = "# Copied here by relctl build --in-place:";

// An object that relctl wrote and that has the key, or null.
Json own_document(const fs::path& file, const char* key) {
    if (!fs::is_regular_file(file)) return {};
    try {
        const MappedFile content(file);
        if (!as_text(content.bytes()).contains(R"("relctl")")) return {};
        Json document = parse_json_object(as_text(content.bytes()));
        return document.contains("relctl") && document.contains("format") && document.contains(key) ? document
                                                                                                    : Json();
    } catch (const Malformed&) {
        return {};
    }
}

std::string unescaped(std::string_view pattern) {
    std::string name;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        if (pattern[at] == '\\' && at + 1 < pattern.size()) ++at;
        name += pattern[at];
    }
    return name;
}

}  // namespace

std::optional<Strings> files_of_core(const fs::path& folder) {
    const Json record = own_document(folder / build_info_name, "settings_sha256");
    if (!record.contains("outputs")) return std::nullopt;
    Strings files{build_info_name};
    for (const auto& [name, digest] : record["outputs"].items()) files.push_back(name);
    sort_unique(files);
    return files;
}

bool is_manifest(const fs::path& file) { return !own_document(file, "recipe").is_null(); }

bool is_saved_stages(const fs::path& file) {
    if (!fs::is_regular_file(file)) return false;
    std::string start(saved_stages_mark.size(), ' ');
    std::ifstream(file.string()).read(start.data(), static_cast<std::streamsize>(start.size()));
    return start == saved_stages_mark;
}

Strings placed_in(const fs::path& folder) {
    const fs::path file = folder / ".gitignore";
    if (!fs::is_regular_file(file)) return {};
    const Strings lines = split_lines(read_text(file));
    Strings names;
    bool is_ours = false;
    for (const std::string& line : lines) {
        is_ours = line == heading || (is_ours && line.starts_with('/'));
        if (is_ours && line != heading) names.push_back(unescaped(line.substr(1)));
    }
    sort_unique(names);
    return names;
}

void mark_as_placed(const fs::path& folder, const Strings& names) {
    const fs::path file = folder / ".gitignore";
    const Strings marked = placed_in(folder);
    std::string lines;
    for (const std::string& name : names) {
        if (!std::ranges::binary_search(marked, name)) lines += "/" + escape_glob(name) + "\n";
    }
    if (lines.empty()) return;
    std::string text = fs::exists(file) ? read_text(file) : "";
    if (!fs::exists(file)) lines.insert(0, "/.gitignore\n");
    if (!text.empty() && !text.ends_with('\n')) text += "\n";
    write_file(fs::weakly_canonical(file), text + heading + "\n" + lines + "\n");
}

}  // namespace relctl
