#pragma once

#include "artifact/linkage.hpp"
#include "merge/merge.hpp"

namespace relctl {

// What becomes of each file of the builds.

// One of the contents that a file has.
struct FileCopy {
    std::vector<std::size_t> builds;
    MemberFacts facts;     // As the first of those has it.
    std::string identity;  // Of its content, and of all in the wheel that it loads.
    std::string stored;
    bool is_twin = false;                      // Another file's copy is stored there.
    std::map<std::string, std::string> needs;  // The members of that build, by the names it needs them by.

    [[nodiscard]] bool is_library() const {
        return facts.elf && facts.elf->is_sound() && facts.elf->kind == ElfFacts::Kind::library;
    }
};

struct MergedFile {
    enum class Way : std::uint8_t {
        shared,   // Every build has it alike.
        by_name,  // Its name says whose it is: a Python's suffix, or the hash of a vendored library.
        picked    // A stub stands in its place.
    };

    std::string title;  // With `*` for a Python's suffix.
    Way way = Way::shared;
    std::map<std::size_t, std::string> names;  // In the merged wheel, by the builds that have it.
    std::vector<FileCopy> copies;
};

BuildDifference difference_of(std::string what, const std::vector<std::uint64_t>& sizes);

// All but METADATA and WHEEL. Throws for files that differ and cannot be picked.
std::vector<MergedFile> compare_files(const std::vector<BuildDraft>& builds);

}  // namespace relctl
