#pragma once

#include <memory>

#include "artifact/binary.hpp"
#include "artifact/loading.hpp"
#include "formats/zip/entry.hpp"
#include "formats/zip/reader.hpp"
#include "packaging/merged_builds.hpp"
#include "packaging/metadata.hpp"
#include "packaging/names.hpp"
#include "packaging/variants.hpp"

namespace relctl {

// All that the rules may know about an artifact. They never look at the machine.

struct MemberFacts {
    std::string name;
    std::uint64_t size = 0;
    std::uint64_t packed_size = 0;
    bool executable = false;
    bool symlink = false;
    std::string sha256;
    std::uint32_t crc = 0;   // Of a binary.
    std::string other_hash;  // As RECORD spells it, where RECORD uses another algorithm.
    Damage damage;
    std::optional<std::string> text;  // Kept for metadata and sidecars.
    std::shared_ptr<const ElfFacts> elf;
    Loading loading;

    [[nodiscard]] bool has_kernels() const { return elf && !elf->gpu.groups.empty(); }
    [[nodiscard]] bool has_cuda_kernels() const {
        return elf && has_code_of(Vendor::nvidia, elf->gpu.groups);
    }
};

enum class ArtifactKind : std::uint8_t {
    wheel,
    sdist,
    library,
    cores  // Core folders, with each file named by its place in the wheel to come.
};

struct ArtifactFacts {
    ArtifactKind kind = ArtifactKind::wheel;
    std::string path;
    std::string file_name;
    std::optional<WheelName> wheel_name;
    std::uint64_t size = 0;
    std::uint64_t unpacked_size = 0;
    Damage unreadable;  // Why the members could not be read.
    std::vector<ZipFlaw> flaws;
    std::vector<MemberFacts> members;  // Files only, sorted by name.

    std::shared_ptr<const MergedBuilds> merged;  // Of a merged wheel, and of each of its builds.
    const MergedBuild* build = nullptr;          // Set where these are the facts of only one of them.
    Damage unreadable_builds;

    [[nodiscard]] bool is_merged() const { return merged && build == nullptr; }

    [[nodiscard]] const MemberFacts* member(const std::string& name) const;
    // The members that a loader of the host could open, and that are not damaged.
    [[nodiscard]] std::vector<const MemberFacts*> binaries() const;
    // Folders at the top whose names end in .dist-info.
    [[nodiscard]] Strings dist_infos() const;
    [[nodiscard]] bool is_for_another_system() const;  // Than Linux.
    [[nodiscard]] bool is_for_windows() const {
        return wheel_name && wheel_name->platforms[0].starts_with("win");
    }

    // What any of its members does.
    [[nodiscard]] Loading loading() const;

    // A wheel's METADATA, or an sdist's PKG-INFO. Nothing if that cannot be read, which the rules report.
    [[nodiscard]] std::optional<Headers> metadata() const;

    // The text of a file in its .dist-info folder, if that was kept.
    [[nodiscard]] std::optional<std::string> dist_info_text(const std::string& name) const;
    // Of a wheel variant whose variant.json is sound.
    [[nodiscard]] std::optional<VariantProperties> variant_properties() const;
};

}  // namespace relctl
