#pragma once

#include <map>
#include <memory>

#include "base/files.hpp"
#include "formats/zip/pieces.hpp"
#include "packaging/metadata.hpp"
#include "packaging/names.hpp"

namespace relctl {

// A wheel being edited. Members that are not touched are copied still compressed.
class WheelDraft {
public:
    // Throws Malformed if the wheel is unsound, since writing it again would hide that.
    explicit WheelDraft(const fs::path& wheel);

    [[nodiscard]] const WheelName& name() const { return name_; }
    [[nodiscard]] const std::string& dist_info() const { return dist_info_; }
    [[nodiscard]] Strings member_names() const;
    [[nodiscard]] bool has_member(const std::string& member) const { return members_.contains(member); }
    [[nodiscard]] Buffer content(const std::string& member) const;
    [[nodiscard]] std::uint64_t size_of(const std::string& member) const {
        return members_.at(member).entry.size;
    }
    [[nodiscard]] bool is_executable(const std::string& member) const;

    // Of its content, as RECORD spells it.
    [[nodiscard]] std::string digest_of(const std::string& member) const;

    void put(const std::string& member, std::string_view content, bool executable = false);
    // The file must stay as it is until write(). `digest` is its SHA-256, if that is known.
    void put_file(const std::string& member, const fs::path& file, bool executable,
                  const std::string& digest = {});
    void put_copy(const std::string& member, const WheelDraft& from, const std::string& original) {
        members_[member] = from.members_.at(original);
    }
    void remove(const std::string& member) { members_.erase(member); }

    [[nodiscard]] Headers metadata() const;
    void set_metadata(const Headers& metadata);
    // Keeps the file name, METADATA, WHEEL and the names of the wheel's own folders in step.
    void rename(const WheelName& name);

    using Streams = std::map<std::string, std::shared_ptr<const Deflated>>;  // By their content's digest.

    struct PackOptions {
        std::int64_t time = 0;
        unsigned threads = 1;
        bool write_cache = false;  // Keeps large members, deflated, for the next time.
        bool read_cache = true;
        int level = usual_deflate_level;  // The cache holds only the usual one.
        Streams early;
    };

    // Does write()'s work for those of the files that are large, before there is a draft. They are given by
    // their SHA-256.
    static Streams deflate_early(const std::map<std::string, fs::path>& files, const PackOptions& options);

    // Writes RECORD, and the wheel under its own name in `folder`.
    fs::path write(const fs::path& folder, const PackOptions& options);

    // The members that write() compressed, rather than copied or found in the cache.
    [[nodiscard]] const Strings& deflated() const { return deflated_; }

private:
    struct Member {
        ZipEntry entry;
        std::string digest;                 // As RECORD spells it.
        bool is_packed = false;             // If not, `entry.packed` is the plain content.
        std::shared_ptr<const void> owner;  // Of the bytes that `entry` points to.
        const MappedFile* file = nullptr;   // That owner, if it is a file of plain content.
    };

    void put_bytes(const std::string& member, Bytes content, std::shared_ptr<const void> owner,
                   bool executable);
    static bool pack(Member& member, const PackOptions& options, DeflateThreads& threads);

    WheelName name_;
    std::string dist_info_;
    std::map<std::string, Member> members_;
    Strings deflated_;
};

// SOURCE_DATE_EPOCH, or else the first moment that a ZIP can hold.
std::int64_t release_time();
std::int64_t release_time_or_now();

}  // namespace relctl
