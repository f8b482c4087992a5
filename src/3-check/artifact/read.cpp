#include "artifact/read.hpp"

#include <algorithm>

#include "artifact/archive_members.hpp"
#include "artifact/builds.hpp"
#include "artifact/limits.hpp"
#include "base/hash.hpp"
#include "base/paths.hpp"
#include "formats/pe/sections.hpp"
#include "formats/zip/deflate.hpp"

namespace relctl {
namespace {

std::optional<ArtifactKind> kind_by_name(const std::string& name) {
    if (name.ends_with(".whl")) return ArtifactKind::wheel;
    if (name.ends_with(".tar.gz") || name.ends_with(".zip")) return ArtifactKind::sdist;
    return name.ends_with(".so") || Version::parse(split_once(name, ".so.").second)
               ? std::optional(ArtifactKind::library)
               : std::nullopt;
}

}  // namespace

ArtifactFacts read_artifact(const fs::path& path, const ReadOptions& options) {
    const MappedFile file(path);
    const std::string name = path.filename().string();
    const std::optional<ArtifactKind> kind = kind_by_name(name);
    if (!kind && !has_elf_magic(file.bytes())) {
        throw Error(Exit::usage, path.string() + " is not a wheel, an sdist or a shared library",
                    "name a .whl, .tar.gz or ELF file, or a folder of them");
    }
    ArtifactFacts artifact{.kind = kind.value_or(ArtifactKind::library),
                           .path = path.string(),
                           .file_name = name,
                           .size = file.bytes().size()};
    if (artifact.kind == ArtifactKind::library) {
        artifact.unpacked_size = artifact.size;
        MemberFacts& member = artifact.members.emplace_back(read_member(name, read_bytes(path), options));
        if (!member.elf) {
            member.elf =
                std::make_shared<const ElfFacts>(ElfFacts{.damage = {.message = "it is not an ELF file"}});
        }
        return artifact;
    }
    if (artifact.kind == ArtifactKind::wheel) artifact.wheel_name = WheelName::try_parse(name);
    try {
        if (name.ends_with(".tar.gz")) {
            read_tar_members(file, options, artifact);
        } else {
            ReadOptions for_zip = options;
            for_zip.reads_dlls = artifact.is_for_windows();
            read_zip_members(file, for_zip, artifact);
        }
    } catch (const Malformed& error) {
        artifact.unreadable = Damage::of(error);
        artifact.members.clear();
    }
    std::ranges::stable_sort(artifact.members, {}, &MemberFacts::name);
    read_merged_builds(artifact);
    return artifact;
}

std::vector<fs::path> find_artifacts(const Strings& paths) {
    std::vector<fs::path> files;
    for (const std::string& given : paths) {
        if (!fs::exists(given)) throw Error(Exit::usage, given + " does not exist", "check the path");
        const std::size_t before = files.size();
        if (!fs::is_directory(given)) files.emplace_back(given);
        for (const std::string& name : fs::is_directory(given) ? names_in(given) : Strings()) {
            if (kind_by_name(name) && !fs::is_directory(fs::path(given) / name)) {
                files.push_back(fs::path(given) / name);
            }
        }
        if (files.size() == before) {
            throw Error(Exit::usage, given + " holds no wheel, sdist or shared library",
                        "build first, or name another folder");
        }
    }
    return files;
}

MemberFacts read_member(std::string name, Buffer content, const ReadOptions& options) {
    Digests digests{.sha256 = sha256(content), .crc = has_elf_magic(content) ? crc32_of(content) : 0};
    return read_member(std::move(name), std::move(content), std::move(digests), options);
}

MemberFacts read_member(std::string name, Buffer content, Digests digests, const ReadOptions& options) {
    MemberFacts member{.name = std::move(name),
                       .size = content.size(),
                       .packed_size = content.size(),
                       .sha256 = std::move(digests.sha256)};
    if (has_elf_magic(content)) {
        member.crc = digests.crc;
        member.elf = std::make_shared<const ElfFacts>(read_elf(std::move(content), options.kernels));
    } else if (options.reads_dlls && has_pe_magic(content)) {
        member.elf = std::make_shared<const ElfFacts>(read_dll(std::move(content), options.kernels));
    } else if (member.name.ends_with(".py") || member.name.ends_with(".pth") ||
               member.name.ends_with(copied_source_suffix)) {
        member.loading = loading_in(as_text(content), options.reads_dlls);
    } else if (const std::uint64_t limit = text_limit(member.name, options);
               limit != 0 && content.size() <= limit) {
        member.text = as_text(content);
    }
    return member;
}

}  // namespace relctl
