#include "formats/tar/tar.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <clocale>
#include <fmt/format.h>
#include <memory>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

// libarchive converts names by the locale. Ours are UTF-8, whatever the user's locale is.
class Utf8Locale : boost::noncopyable {
public:
    Utf8Locale() : ours_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(ours_)) {}
    ~Utf8Locale() {
        uselocale(before_);
        if (ours_ != nullptr) freelocale(ours_);
    }

private:
    locale_t ours_;
    locale_t before_;
};

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

TarEntry describe(archive_entry* entry) {
    using Kind = TarEntry::Kind;
    const mode_t type = archive_entry_filetype(entry);
    const char* hard_link = archive_entry_hardlink(entry);
    const Kind kind = type == AE_IFREG   ? Kind::file
                      : type == AE_IFDIR ? Kind::folder
                      : type == AE_IFLNK ? Kind::symlink
                                         : Kind::other;
    return {.name = text_or_empty(archive_entry_pathname(entry)),
            .kind = hard_link != nullptr ? Kind::hard_link : kind,
            .executable = (archive_entry_perm(entry) & 0111) != 0,
            .sparse = archive_entry_sparse_count(entry) > 0,
            .size = static_cast<std::uint64_t>(std::max<la_int64_t>(archive_entry_size(entry), 0)),
            .link = text_or_empty(hard_link != nullptr ? hard_link : archive_entry_symlink(entry))};
}

class TarWriter {
public:
    TarWriter(fs::path path, std::optional<std::int64_t> time) : path_(std::move(path)), time_(time) {
        archive_write_set_format_pax_restricted(writer_.get());
        if (path_.extension() == ".gz") {
            archive_write_add_filter_gzip(writer_.get());
            archive_write_set_filter_option(writer_.get(), "gzip", "timestamp", nullptr);
        }
        check(archive_write_open_filename(writer_.get(), path_.c_str()));
    }

    void add_tree(const TarTree& tree, const std::string& relative) {
        throw_if_interrupted();
        const fs::path path = relative.empty() ? fs::canonical(tree.folder) : tree.folder / relative;
        const fs::file_status status = fs::symlink_status(path);
        const std::string name = join_path(tree.name, relative);
        if (fs::is_symlink(status)) {
            add(name, AE_IFLNK | 0777, {}, fs::read_symlink(path).string());
        } else if (fs::is_regular_file(status)) {
            add(name, AE_IFREG | (is_executable(path) ? 0755 : 0644), MappedFile(path).bytes(), {},
                fs::last_write_time(path));
        } else if (fs::is_directory(status)) {
            if (!name.empty()) add(name, AE_IFDIR | (name == "tmp" ? 01777 : 0755), {});
            for (const std::string& child : names_in(path)) {
                const std::string inner = join_path(relative, child);
                if (!tree.skip || !tree.skip(inner)) add_tree(tree, inner);
            }
        }
    }

    void finish() { check(archive_write_close(writer_.get())); }

private:
    void check(la_ssize_t status) const {
        if (status < 0 && status != ARCHIVE_WARN) fail_on_file("write", path_, archive_errno(writer_.get()));
    }

    void add(const std::string& name, mode_t mode, Bytes data, const std::string& link = {},
             std::time_t modified = 0) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             &archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(), mode);
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(data.size()));
        archive_entry_set_mtime(entry.get(), time_.value_or(modified), 0);
        if (!link.empty()) archive_entry_set_symlink(entry.get(), link.c_str());
        check(archive_write_header(writer_.get(), entry.get()));
        while (!data.empty()) {
            const la_ssize_t written = archive_write_data(writer_.get(), data.data(), data.size());
            check(written > 0 ? written : ARCHIVE_FATAL);
            data = data.subspan(static_cast<std::size_t>(written));
        }
    }

    Utf8Locale locale_;
    Archive writer_{archive_write_new(), &archive_write_free};
    fs::path path_;
    std::optional<std::int64_t> time_;
};

}  // namespace

void read_tar(Bytes file, const std::function<void(const TarEntry&, const TarData&)>& visit) {
    const Utf8Locale locale;
    const Archive reader(archive_read_new(), &archive_read_free);
    const auto check = [&](la_ssize_t status) {
        throw_if_interrupted();
        if (status < 0 && status != ARCHIVE_WARN) {
            throw Malformed("it is not a valid tar archive: " +
                            text_or_empty(archive_error_string(reader.get())));
        }
        return status;
    };
    archive_read_support_format_tar(reader.get());
    archive_read_support_filter_gzip(reader.get());
    check(archive_read_open_memory(reader.get(), file.data(), file.size()));
    if (archive_filter_count(reader.get()) > 2) throw Malformed("it is gzipped more than once");
    const TarData data = [&](std::span<std::uint8_t> room) {
        return static_cast<std::size_t>(
            std::max<la_ssize_t>(check(archive_read_data(reader.get(), room.data(), room.size())), 0));
    };
    for (archive_entry* entry = nullptr;
         check(archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
        visit(describe(entry), data);
    }
}

void extract_tar(const fs::path& archive, const fs::path& destination) {
    const auto place_of = [&](const std::string& name) {
        const std::string inner = split_once(normal_path(name), "/").second;
        if (!stays_inside(name) ||
            (!inner.empty() && !is_within((destination / inner).parent_path(), destination))) {
            throw Malformed(fmt::format("{} would be written outside its folder", name));
        }
        return destination / inner;
    };
    Buffer room(std::size_t{1} << 20);
    read_tar(MappedFile(archive).bytes(), [&](const TarEntry& entry, const TarData& data) {
        const fs::path path = place_of(entry.name);
        if (entry.kind == TarEntry::Kind::folder) fs::create_directories(path);
        if (entry.kind == TarEntry::Kind::symlink || entry.kind == TarEntry::Kind::hard_link) {
            fs::create_directories(path.parent_path());
            fs::remove(path);
            if (entry.kind == TarEntry::Kind::symlink) {
                fs::create_symlink(entry.link, path);
            } else {
                fs::create_hard_link(place_of(entry.link), path);
            }
        }
        if (entry.kind != TarEntry::Kind::file) return;
        AtomicFile file(path, entry.executable);
        for (std::size_t count = 0; (count = data(room)) != 0;) file.write(Bytes(room).first(count));
        file.commit();
    });
}

void write_tar(const fs::path& archive, const std::vector<TarTree>& trees, std::optional<std::int64_t> time) {
    TarWriter writer(archive, time);
    for (const TarTree& tree : trees) writer.add_tree(tree, "");
    writer.finish();
}

}  // namespace relctl
