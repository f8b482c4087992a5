#include "check/read_artifact.hpp"

#include <fmt/format.h>

#include "archive/tar.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/machine.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "policy/expectations.hpp"
#include "wheel/metadata.hpp"

namespace relctl {
namespace {

// The limits are far above real use, and docs/rules.md states them.
constexpr std::uint64_t most_unpacked = 64 * gibibyte;
constexpr std::uint64_t most_binary = 8 * gibibyte;
constexpr std::uint64_t most_metadata = 16 * mebibyte;
constexpr std::uint64_t most_record = 128 * mebibyte;
constexpr std::uint64_t most_sidecar = 64 << 10;
constexpr std::uint64_t most_ratio = 200;

constexpr std::uint64_t memory_budget = 800 * mebibyte;
constexpr std::uint64_t stream_above = 64 * mebibyte;

bool is_bomb(std::uint64_t packed, std::uint64_t unpacked) {
    return unpacked > 128 * mebibyte && unpacked / most_ratio > packed;
}

// How large a member may be for the rules to get its text. 0 if they never need it.
std::uint64_t text_limit(const std::string& name) {
    const auto [top, rest] = cut(name, "/");
    if (rest == "RECORD" && top.ends_with(".dist-info")) return most_record;
    if (rest == "PKG-INFO" ||
        (top.ends_with(".dist-info") && has(Strings{"METADATA", "WHEEL", "entry_points.txt"}, rest))) {
        return most_metadata;
    }
    return name.ends_with(".json") ? most_sidecar : 0;
}

void require_readable_size(const std::string& name, std::uint64_t size) {
    if (text_limit(name) >= most_metadata && size > text_limit(name)) {
        throw Malformed(fmt::format("it is {}, above relctl's limit of {}", format_size(size),
                                    format_size(text_limit(name))));
    }
}

class ZipMembers {
public:
    ZipMembers(const MappedFile& file, const KernelDetail& detail) : file_(file), detail_(detail) {}

    MemberFacts read(const ZipEntry& entry) {
        MemberFacts member;
        try {
            require_readable_size(entry.name, entry.size);
            const bool needs_content =
                entry.size <= std::max(stream_above, text_limit(entry.name)) || has_elf_magic(peek(entry, 4));
            member =
                needs_content ? read_whole(entry) : MemberFacts{.sha256 = hash_in_pieces(entry, "sha256")};
        } catch (const Malformed& error) {
            member.damage = error.what();
        }
        member.name = entry.name;
        member.size = entry.size;
        member.packed_size = entry.packed.size();
        member.executable = entry.is_executable();
        member.symlink = entry.is_symlink();
        return member;
    }

    [[nodiscard]] std::string hash_in_pieces(const ZipEntry& entry, const std::string& algorithm) const {
        Hasher hasher(algorithm);
        unpack_in_pieces(
            entry, [&](Bytes piece) { hasher.add(piece); }, [&](Bytes used) { file_.release(used); });
        return hasher.hex();
    }

private:
    MemberFacts read_whole(const ZipEntry& entry) {
        if (entry.size > most_binary || is_bomb(entry.packed.size(), entry.size)) {
            throw Malformed(fmt::format("it would unpack from {} to {}, which is above relctl's limits",
                                        format_size(entry.packed.size()), format_size(entry.size)));
        }
        // The fast way needs the input in memory too.
        const bool has_room = entry.size + entry.packed.size() <= memory_budget;
        const Budget::Claim claim(budget_, entry.size + entry.packed.size());
        Buffer content = has_room ? unpack(entry) : make_buffer(entry.size);
        if (!has_room) {
            auto next = content.begin();
            unpack_in_pieces(
                entry, [&](Bytes piece) { next = std::ranges::copy(piece, next).out; },
                [&](Bytes used) { file_.release(used); });
        }
        release(entry.packed);
        return read_member(entry.name, std::move(content), detail_);
    }

    // A system call for each of many small members would cost more than reading them.
    void release(Bytes used) {
        if (used.size() > mebibyte) {
            file_.release(used);
        } else if (small_bytes_.fetch_add(used.size()) > stream_above) {
            small_bytes_ = 0;
            file_.release(file_.bytes());
        }
    }

    const MappedFile& file_;
    const KernelDetail& detail_;
    Budget budget_{memory_budget};
    std::atomic<std::uint64_t> small_bytes_{0};
};

// RECORD may use any strong hash. That is rare, so such members are simply read again.
void add_other_hashes(const ZipMembers& reader, const std::vector<ZipEntry>& entries,
                      std::vector<MemberFacts>& members) {
    std::map<std::string, std::string> algorithms;
    try {
        for (const MemberFacts& member : members) {
            if (text_limit(member.name) != most_record || !member.text) continue;
            for (const RecordRow& row : parse_record(*member.text, members.size())) {
                if (!row.hash.empty() && !row.hash.starts_with("sha256=")) {
                    algorithms[row.path] = cut(row.hash, "=").first;
                }
            }
        }
        for (std::size_t i = 0; i < entries.size() && !algorithms.empty(); ++i) {
            const auto algorithm = algorithms.find(entries[i].name);
            if (algorithm == algorithms.end()) continue;
            members[i].other_hash =
                hex_to_base64(reader.hash_in_pieces(entries[i], replace_all(algorithm->second, "_", "-")));
        }
    } catch (const Malformed&) {
        return;  // The `record` rule reports the rows that got no hash.
    }
}

void read_zip_members(const MappedFile& file, const ReadOptions& options, ArtifactFacts& artifact) {
    ZipArchive archive = read_zip(file.bytes());
    file.release(file.bytes());
    artifact.flaws = std::move(archive.flaws);
    std::erase_if(archive.entries, [](const ZipEntry& entry) {
        return entry.is_folder() && entry.size == 0 && stays_inside(entry.name) &&
               !has_control_character(entry.name);
    });
    for (const ZipEntry& entry : archive.entries) {
        artifact.unpacked_size += std::min(entry.size, most_unpacked + 1);
    }
    const bool pypi_refuses =
        options.stop_at_pypi_ratio && exceeds_pypi_ratio(artifact.size, artifact.unpacked_size);
    if (artifact.unpacked_size > most_unpacked || (pypi_refuses && artifact.unpacked_size > 128 * mebibyte)) {
        throw Malformed(fmt::format("it claims to unpack to {}, like a compression bomb, so it was not read",
                                    format_size(artifact.unpacked_size)));
    }
    std::ranges::stable_sort(archive.entries, std::greater(),
                             [](const ZipEntry& entry) { return entry.size >> 16; });
    ZipMembers reader(file, options.kernels);
    artifact.members.resize(archive.entries.size());
    parallel_for(archive.entries.size(), usable_processors(),
                 [&](std::size_t i) { artifact.members[i] = reader.read(archive.entries[i]); });
    add_other_hashes(reader, archive.entries, artifact.members);
}

void read_tar_members(const MappedFile& file, const KernelDetail& detail, ArtifactFacts& artifact) {
    if (!as_text(file.bytes()).starts_with("\x1f\x8b")) throw Malformed("it is not gzipped");
    read_tar(file.bytes(), [&](const TarEntry& entry, const TarData& data) {
        artifact.unpacked_size += std::min(entry.size, most_unpacked) + 512;
        if (artifact.unpacked_size > most_unpacked || is_bomb(artifact.size, artifact.unpacked_size) ||
            artifact.members.size() == most_members) {
            throw Malformed(
                "it holds more than relctl's limits allow, like a compression bomb, so it was not read");
        }
        if (entry.kind == TarEntry::Kind::folder) return;
        const std::string name = stays_inside(entry.name) ? normal_path(entry.name) : entry.name;
        require_readable_size(name, entry.size);
        // Only the start of a large member is needed, to tell whether it is native code.
        Buffer content(entry.size <= std::max(stream_above, text_limit(name)) ? entry.size : 64);
        for (std::size_t at = 0, count = 1; at < content.size() && count != 0; at += count) {
            count = data(std::span(content).subspan(at));
        }
        MemberFacts member = read_member(name, std::move(content), detail);
        member.size = entry.size;
        member.symlink = entry.kind == TarEntry::Kind::symlink;
        const bool is_link = member.symlink || entry.kind == TarEntry::Kind::hard_link;
        if (is_link && (entry.link.starts_with('/') ||
                        !stays_inside(member.symlink ? join_path(folder_of(cut(name, "/").second), entry.link)
                                                     : entry.link))) {
            member.damage = fmt::format("it is a link to {}, outside the archive", entry.link);
        }
        if (entry.sparse || entry.kind == TarEntry::Kind::other) {
            artifact.flaws.push_back({.member = name, .message = "it is a sparse or special file"});
        }
        artifact.members.push_back(std::move(member));
    });
    require_sound_gzip(file.bytes(), artifact.unpacked_size);
}

std::optional<ArtifactKind> kind_by_name(const std::string& name) {
    if (name.ends_with(".whl")) return ArtifactKind::wheel;
    if (name.ends_with(".tar.gz") || name.ends_with(".zip")) return ArtifactKind::sdist;
    return name.ends_with(".so") || Version::parse(cut(name, ".so.").second)
               ? std::optional(ArtifactKind::library)
               : std::nullopt;
}

}  // namespace

MemberFacts read_member(std::string name, Buffer content, const KernelDetail& detail) {
    MemberFacts member{.name = std::move(name),
                       .size = content.size(),
                       .packed_size = content.size(),
                       .sha256 = sha256(content)};
    if (has_elf_magic(content)) {
        member.elf = std::make_shared<const ElfFacts>(read_elf(std::move(content), detail));
    } else if (const std::uint64_t limit = text_limit(member.name); limit != 0 && content.size() <= limit) {
        member.text = as_text(content);
    }
    return member;
}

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
        MemberFacts& member =
            artifact.members.emplace_back(read_member(name, read_bytes(path), options.kernels));
        if (!member.elf) {
            member.elf = std::make_shared<const ElfFacts>(ElfFacts{.damage = "it is not an ELF file"});
        }
        return artifact;
    }
    if (artifact.kind == ArtifactKind::wheel) artifact.wheel_name = WheelName::try_parse(name);
    try {
        if (name.ends_with(".tar.gz")) {
            read_tar_members(file, options.kernels, artifact);
        } else {
            read_zip_members(file, options, artifact);
        }
    } catch (const Malformed& error) {
        artifact.unreadable = error.what();
        artifact.members.clear();
    }
    std::ranges::stable_sort(artifact.members, {}, &MemberFacts::name);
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

}  // namespace relctl
