#include "check/publish.hpp"

#include <deque>

#include "base/files.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"

namespace relctl {

Strings file_names_of(const std::vector<Verdict>& verdicts) {
    return map_each(verdicts, [](const Verdict& verdict) { return verdict.artifact->file_name; });
}

void publish_if_sound(Release& release, const fs::path& folder) {
    Strings names = file_names_of(release.verdicts);
    std::ranges::sort(names);
    if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
        throw Error(Exit::usage, "two files would both be written as " + *twice,
                    "give each its own output folder");
    }
    const bool is_sound = std::ranges::all_of(release.verdicts, &Verdict::ok);
    for (const Verdict& verdict : release.verdicts) release.exit = more_severe(release.exit, verdict.exit());
    std::deque<AtomicFile> copies;
    for (Verdict& verdict : release.verdicts) {
        const fs::path path = (is_sound ? folder : fs::path()) / verdict.artifact->file_name;
        if (is_sound) {
            if (fs::is_directory(path)) fail_on_file("write", path, EISDIR);
            copies.emplace_back(path).write(MappedFile(verdict.artifact->path).bytes());
            release.files.push_back(path);
        }
        verdict.relocate(path);
    }
    throw_if_interrupted();
    for (AtomicFile& copy : copies) copy.commit();
}

}  // namespace relctl
