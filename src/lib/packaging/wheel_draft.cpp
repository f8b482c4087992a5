#include "packaging/wheel_draft.hpp"

#include <bit>
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "cache/cache.hpp"
#include "formats/zip/deflate.hpp"
#include "formats/zip/reader.hpp"
#include "formats/zip/writer.hpp"
#include "packaging/record.hpp"

namespace relctl {
namespace {

constexpr std::uint64_t worth_caching = 256 << 10;
constexpr std::uint64_t worth_deflating_early = 16 << 20;

std::uint32_t file_mode(bool executable) { return executable ? 0100755 : 0100644; }

using Trailer = std::array<std::uint32_t, 2>;

// An entry is the deflate stream, the CRC of its content, and a sum that shows damage to either.
Trailer trailer_of(Bytes stream, std::uint32_t crc) { return {crc, crc32_of(stream) ^ crc}; }

std::shared_ptr<MappedFile> cached_stream(const CacheEntry& cached) {
    const fs::path path = cached.path();
    if (!fs::is_regular_file(path) || fs::file_size(path) < sizeof(Trailer)) return nullptr;
    auto file = std::make_shared<MappedFile>(path);
    const Bytes stream = file->bytes().first(file->bytes().size() - sizeof(Trailer));
    const ByteReader trailer(file->bytes().last(sizeof(Trailer)), "a cached member");
    if (trailer_of(stream, trailer.u32(0))[1] != trailer.u32(4)) return nullptr;
    cached.touch();
    return file;
}

void cache_stream(const CacheEntry& cached, const Deflated& deflated) {
    AtomicFile file(cached.claim());
    file.write(deflated.stream);
    file.write(
        std::bit_cast<std::array<std::uint8_t, sizeof(Trailer)>>(trailer_of(deflated.stream, deflated.crc)));
    file.commit();
}

// `file` is what holds the content, if anything is to be let go of as it is read.
std::shared_ptr<const Deflated> deflated_stream(Bytes content, const MappedFile* file, int level,
                                                DeflateThreads& threads) {
    return std::make_shared<const Deflated>(deflate_in_pieces(content, level, threads, [&](Bytes used) {
        if (file != nullptr) file->release(used);
    }));
}

}  // namespace

WheelDraft::WheelDraft(const fs::path& wheel) : name_(WheelName::parse(wheel.filename().string())) {
    const auto file = std::make_shared<const MappedFile>(wheel);
    ZipArchive archive = read_zip(file->bytes());
    for (const ZipFlaw& flaw : archive.flaws) {
        if (!flaw.only_pypi_minds) {
            throw Malformed(flaw.member + (flaw.member.empty() ? "" : ": ") + flaw.message);
        }
    }
    for (ZipEntry& entry : archive.entries) {
        if (entry.is_folder()) continue;
        const std::string name = entry.name;
        if (!stays_inside(name) || normal_path(name) != name) {
            throw Malformed(name + " is not a plain path inside the wheel");
        }
        if (name.ends_with(".dist-info/WHEEL") && !folder_of(name).contains('/')) {
            dist_info_ = folder_of(name);
        }
        if (!entry.is_symlink()) entry.mode = file_mode(entry.is_executable());
        members_[name] = {.entry = std::move(entry), .is_packed = true, .owner = file};
    }
    for (const char* needed : {"WHEEL", "METADATA", "RECORD"}) {
        if (!has_member(join_path(dist_info_, needed))) throw Malformed(fmt::format("it has no {}", needed));
    }
    // These hashes are trusted here. The finished wheel is checked against them.
    for (const RecordRow& row : parse_record(as_text(content(dist_info_ + "/RECORD")), members_.size())) {
        if (row.hash.starts_with("sha256=") && has_member(row.path)) {
            members_[row.path].digest = row.hash.substr(7);
        }
    }
    for (const char* stale : {"RECORD", "RECORD.jws", "RECORD.p7s"}) remove(join_path(dist_info_, stale));
}

Strings WheelDraft::member_names() const {
    return map_each(members_, [](const auto& member) { return member.first; });
}

Buffer WheelDraft::content(const std::string& member) const {
    const Member& found = members_.at(member);
    return found.is_packed ? unpack(found.entry)
                           : Buffer(found.entry.packed.begin(), found.entry.packed.end());
}

bool WheelDraft::is_executable(const std::string& member) const {
    return members_.at(member).entry.is_executable();
}

// What a backend's RECORD says has not been checked yet.
std::string WheelDraft::digest_of(const std::string& member) const {
    const Member& found = members_.at(member);
    return found.file != nullptr && !found.digest.empty() ? found.digest
                                                          : hex_to_base64(sha256(content(member)));
}

void WheelDraft::put_bytes(const std::string& member, Bytes content, std::shared_ptr<const void> owner,
                           bool executable) {
    members_[member] = {.entry = {.mode = file_mode(executable), .size = content.size(), .packed = content},
                        .owner = std::move(owner)};
}

void WheelDraft::put(const std::string& member, std::string_view content, bool executable) {
    const auto text = std::make_shared<const std::string>(content);
    put_bytes(member, as_bytes(*text), text, executable);
}

void WheelDraft::put_file(const std::string& member, const fs::path& file, bool executable,
                          const std::string& digest) {
    const auto mapped = std::make_shared<const MappedFile>(file);
    put_bytes(member, mapped->bytes(), mapped, executable);
    members_[member].digest = hex_to_base64(digest);
    members_[member].file = mapped.get();
}

Headers WheelDraft::metadata() const { return Headers(as_text(content(dist_info_ + "/METADATA"))); }

void WheelDraft::set_metadata(const Headers& metadata) { put(dist_info_ + "/METADATA", metadata.text()); }

void WheelDraft::rename(const WheelName& name) {
    const std::string old_stem = dist_info_.substr(0, dist_info_.rfind('.'));
    for (const std::string& member : member_names()) {
        const auto [top, rest] = split_once(member, "/");
        if (top != dist_info_ && top != old_stem + ".data") continue;
        auto node = members_.extract(member);
        node.key() = fmt::format("{}-{}{}/{}", name.project, name.version, top.substr(old_stem.size()), rest);
        members_.insert(std::move(node));
    }
    name_ = name;
    dist_info_ = name.dist_info();
    Headers wheel(as_text(content(dist_info_ + "/WHEEL")));
    wheel.set("Tag", name.tags());
    if (!name.build.empty()) wheel.set("Build", {name.build});
    if (name.platforms != Strings{"any"}) wheel.set("Root-Is-Purelib", {"false"});
    put(dist_info_ + "/WHEEL", wheel.text());
}

bool WheelDraft::pack(Member& member, const PackOptions& options, DeflateThreads& threads) {
    ZipEntry& entry = member.entry;
    if (member.digest.empty()) {
        member.digest = hex_to_base64(member.is_packed ? sha256(unpack(entry)) : sha256(entry.packed));
    }
    if (std::exchange(member.is_packed, true)) return false;
    entry.method = zip_deflated;
    const bool is_cached = options.write_cache && entry.size >= worth_caching;
    const CacheEntry cached(Section::deflated, member.digest);
    if (const auto found = is_cached && options.read_cache ? cached_stream(cached) : nullptr) {
        entry.packed = found->bytes().first(found->bytes().size() - 8);
        entry.crc = ByteReader(found->bytes().last(8), "a cached member").u32(0);
        member.owner = found;
        return false;
    }
    const auto early = options.early.find(member.digest);
    const std::shared_ptr<const Deflated> stream =
        early != options.early.end() ? early->second
                                     : deflated_stream(entry.packed, member.file, options.level, threads);
    if (is_cached) cache_stream(cached, *stream);
    entry.packed = stream->stream;
    entry.crc = stream->crc;
    member.owner = stream;
    return true;
}

WheelDraft::Streams WheelDraft::deflate_early(const std::map<std::string, fs::path>& files,
                                              const PackOptions& options) {
    Streams streams;
    DeflateThreads threads(options.threads);
    for (const auto& [hash, path] : files) {
        const std::string digest = hex_to_base64(hash);
        if (fs::file_size(path) < worth_deflating_early ||
            (options.read_cache && fs::exists(CacheEntry(Section::deflated, digest).path())))
            continue;
        const MappedFile file(path);
        streams[digest] = deflated_stream(file.bytes(), &file, options.level, threads);
    }
    return streams;
}

fs::path WheelDraft::write(const fs::path& folder, const PackOptions& options) {
    std::vector<Member*> order;
    for (auto& [name, member] : members_) {
        member.entry.name = name;
        order.push_back(&member);
    }
    std::ranges::stable_sort(order, std::greater(), [](const Member* member) { return member->entry.size; });
    std::mutex mutex;
    DeflateThreads threads(options.threads);
    parallel_for(order.size(), options.threads, [&](std::size_t index) {
        if (!pack(*order[index], options, threads)) return;
        const std::scoped_lock lock(mutex);
        deflated_.push_back(order[index]->entry.name);
    });

    // The metadata goes last, where an installer can fetch it with one range request.
    std::ranges::sort(order, {}, [&](const Member* member) {
        return std::pair<bool, std::string_view>(member->entry.name.starts_with(dist_info_ + "/"),
                                                 member->entry.name);
    });
    std::vector<RecordRow> rows = map_each(order, [](const Member* member) {
        return RecordRow{.path = member->entry.name,
                         .hash = "sha256=" + member->digest,
                         .size = std::to_string(member->entry.size)};
    });
    rows.push_back({.path = dist_info_ + "/RECORD"});
    const std::string text = format_record(rows);
    Member record{.entry = {.name = rows.back().path, .size = text.size(), .packed = as_bytes(text)}};
    pack(record, {}, threads);
    order.push_back(&record);

    fs::path path = folder / name_.file_name();
    AtomicFile file(path);
    write_zip(file, map_each(order, [](const Member* member) { return member->entry; }), options.time);
    file.commit();
    return path;
}

std::int64_t release_time_or_now() {
    return environment_variable("SOURCE_DATE_EPOCH") ? release_time() : std::time(nullptr);
}

std::int64_t release_time() {
    const std::string text = environment_variable("SOURCE_DATE_EPOCH").value_or("315532800");
    const std::optional<std::uint64_t> seconds = parse_unsigned(text);
    if (!seconds || text.size() > 11) {
        throw Error(Exit::usage, fmt::format("SOURCE_DATE_EPOCH is `{}`", text),
                    "set it to a number of seconds since 1970");
    }
    return static_cast<std::int64_t>(*seconds);
}

}  // namespace relctl
