#include <fmt/format.h>

#include "artifact/archive_members.hpp"
#include "artifact/limits.hpp"
#include "base/paths.hpp"
#include "formats/tar/tar.hpp"
#include "formats/zip/deflate.hpp"

namespace relctl {
namespace {

void require_few_members(std::size_t count) {
    if (count > most_members) throw PastLimit("it holds too many files", counted(most_members, "member"));
}

// A header has its type at byte 156, and "ustar" at byte 257.
std::size_t count_file_headers(std::string_view piece) {
    constexpr std::size_t distance = 257 - 156;
    std::size_t count = 0;
    for (std::size_t at = distance; (at = piece.find("ustar", at)) != std::string_view::npos; ++at) {
        count += piece[at - distance] == '0' ? 1 : 0;
    }
    return count;
}

// A tar has no table of contents. Inflating it costs far less than parsing it, so this pass refuses a
// bomb early.
void check_stream(Bytes file) {
    std::uint64_t size = 0;
    std::size_t files = 0;
    gunzip_in_pieces(file, [&](Bytes piece) {
        size += piece.size();
        files += count_file_headers(as_text(piece));
        require_unpackable(size);
        require_plausible_ratio(file.size(), size);
        require_few_members(files);
    });
}

bool leads_outside(const TarEntry& entry, const std::string& name) {
    if (entry.kind == TarEntry::Kind::hard_link) return !stays_inside(entry.link);
    return entry.kind == TarEntry::Kind::symlink &&
           (entry.link.starts_with('/') ||
            !stays_inside(join_path(folder_of(split_once(name, "/").second), entry.link)));
}

}  // namespace

void read_tar_members(const MappedFile& file, const ReadOptions& options, ArtifactFacts& artifact) {
    if (!as_text(file.bytes()).starts_with("\x1f\x8b")) throw Malformed("it is not gzipped");
    check_stream(file.bytes());
    MemberTally tally(options);
    read_tar(file.bytes(), [&](const TarEntry& entry, const TarData& data) {
        if (entry.kind == TarEntry::Kind::folder) return;
        const std::string name = stays_inside(entry.name) ? normal_path(entry.name) : entry.name;
        // Sparse files take more than the stream showed, and old headers have no mark to count.
        tally.add(name, entry.size);
        require_plausible_ratio(artifact.size, tally.unpacked());
        require_few_members(artifact.members.size() + 1);
        require_readable_text(name, entry.size);
        // Only the start of a large member is needed, to tell whether it is native code.
        Buffer content(entry.size <= stream_above ? entry.size : 64);
        for (std::size_t at = 0, count = 1; at < content.size() && count != 0; at += count) {
            count = data(std::span(content).subspan(at));
        }
        MemberFacts& member = artifact.members.emplace_back(read_member(name, std::move(content), options));
        member.size = entry.size;
        member.symlink = entry.kind == TarEntry::Kind::symlink;
        if (leads_outside(entry, name)) {
            member.damage.message = fmt::format("it is a link to {}, outside the archive", entry.link);
        }
        if (entry.name.starts_with("./"))
            artifact.flaws.push_back(
                {.member = name, .message = "its name starts with ./", .only_pypi_minds = true});
        if (entry.sparse || entry.kind == TarEntry::Kind::other) {
            artifact.flaws.push_back({.member = name, .message = "it is a sparse or special file"});
        }
    });
    artifact.unpacked_size = tally.unpacked();
}

}  // namespace relctl
