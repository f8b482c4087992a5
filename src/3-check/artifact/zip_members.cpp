#include <algorithm>
#include <atomic>
#include <boost/scope/scope_fail.hpp>
#include <fmt/format.h>
#include <future>

#include "artifact/archive_members.hpp"
#include "artifact/limits.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "formats/zip/deflate.hpp"
#include "packaging/record.hpp"

namespace relctl {
namespace {

constexpr std::uint64_t most_binary = 8 * gibibyte;
constexpr std::uint64_t most_at_once = 800 * mebibyte;
constexpr std::uint64_t hash_beside_above = 8 * mebibyte;
constexpr std::uint64_t share_of_processor = 112 * mebibyte;

class ZipMembers {
public:
    ZipMembers(const MappedFile& file, const ReadOptions& options) : file_(file), options_(options) {}

    MemberFacts read(const ZipEntry& entry) {
        MemberFacts member;
        try {
            require_readable_text(entry.name, entry.size);
            const bool needs_content = entry.size <= stream_above || is_record(entry.name) ||
                                       has_elf_magic(peek(entry, 4)) ||
                                       (options_.reads_dlls && as_text(peek(entry, 2)) == "MZ");
            if (const auto known = options_.known.find({entry.name, entry.size, entry.crc});
                known != options_.known.end()) {
                member = *known->second;
            } else {
                member = needs_content ? read_whole(entry)
                                       : MemberFacts{.sha256 = hash_in_pieces(entry, "sha256")};
            }
        } catch (const Malformed& error) {
            member.damage = Damage::of(error);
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
        if (entry.size > most_binary) throw PastLimit("it is " + format_size(entry.size), "8 GiB");
        require_plausible_ratio(entry.packed.size(), entry.size);
        const Budget::Claim claim(budget_, entry.size);
        Digests digests{.crc = entry.crc};
        Buffer content =
            entry.size < hash_beside_above ? unpack(entry) : unpack_and_hash(entry, digests.sha256);
        if (digests.sha256.empty()) digests.sha256 = sha256(content);
        release(entry.packed);
        return read_member(entry.name, std::move(content), std::move(digests), options_);
    }

    // A second thread hashes each piece while the next is inflated.
    [[nodiscard]] Buffer unpack_and_hash(const ZipEntry& entry, std::string& hash) const {
        constexpr std::uint64_t failed = UINT64_MAX;
        Buffer content = reserve_buffer(entry.size);
        const std::uint8_t* start = content.data();
        std::atomic<std::uint64_t> ready = 0;
        std::future<std::string> hashing = std::async(std::launch::async, [&] {
            Hasher hasher;
            for (std::uint64_t done = 0, end = 0; done < entry.size; done = end) {
                ready.wait(done);
                end = ready;
                if (end == failed) break;
                hasher.add(Bytes(start + done, end - done));
            }
            return hasher.hex();
        });
        const auto announce = [&](std::uint64_t end) {
            ready = end;
            ready.notify_one();
        };
        const boost::scope::scope_fail stop([&] { announce(failed); });
        unpack_in_pieces(
            entry,
            [&](Bytes piece) {
                append(content, piece);
                announce(content.size());
            },
            [&](Bytes used) { file_.release(used); });
        hash = hashing.get();
        return content;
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
    const ReadOptions& options_;
    Budget budget_{std::min(most_at_once, share_of_processor* usable_processors())};
    std::atomic<std::uint64_t> small_bytes_{0};
};

// RECORD may use any strong hash. That is rare, so such members are simply read again.
void add_other_hashes(const ZipMembers& reader, const std::vector<ZipEntry>& entries,
                      std::vector<MemberFacts>& members) {
    std::map<std::string, std::string> algorithms;
    try {
        for (const MemberFacts& member : members) {
            if (!member.text || !is_record(member.name)) continue;
            for (const RecordRow& row : parse_record(*member.text, members.size())) {
                if (!row.hash.empty() && !row.hash.starts_with("sha256=")) {
                    algorithms[row.path] = split_once(row.hash, "=").first;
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

}  // namespace

void read_zip_members(const MappedFile& file, const ReadOptions& options, ArtifactFacts& artifact) {
    ZipArchive archive = read_zip(file.bytes());
    file.release(file.bytes());
    artifact.flaws = std::move(archive.flaws);
    std::erase_if(archive.entries, [](const ZipEntry& entry) {
        return entry.is_folder() && entry.size == 0 && stays_inside(entry.name) &&
               !has_control_character(entry.name);
    });
    MemberTally tally(options);
    for (const ZipEntry& entry : archive.entries) tally.add(entry.name, entry.size);
    artifact.unpacked_size = tally.unpacked();
    if (options.stop_at_pypi_ratio && artifact.unpacked_size > 128 * mebibyte &&
        exceeds_pypi_ratio(artifact.size, artifact.unpacked_size)) {
        throw PastLimit(fmt::format("it claims to unpack to {}, like a compression bomb",
                                    format_size(artifact.unpacked_size)),
                        "50 times its size, as PyPI does");
    }
    std::ranges::stable_sort(archive.entries, std::greater(),
                             [](const ZipEntry& entry) { return entry.size >> 16; });
    ZipMembers reader(file, options);
    artifact.members.resize(archive.entries.size());
    parallel_for(archive.entries.size(), usable_processors(),
                 [&](std::size_t i) { artifact.members[i] = reader.read(archive.entries[i]); });
    add_other_hashes(reader, archive.entries, artifact.members);
}

}  // namespace relctl
