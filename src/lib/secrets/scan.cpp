#include "secrets/scan.hpp"

#include <fmt/format.h>

#include "base/paths.hpp"
#include "formats/elf/layout.hpp"
#include "formats/fatbin/hip_bundles.hpp"
#include "formats/tar/tar.hpp"
#include "formats/zip/deflate.hpp"
#include "formats/zip/entry.hpp"
#include "formats/zip/reader.hpp"

namespace relctl {
namespace {

// An archive may hold itself.
constexpr int deepest_archive = 3;

// Members are read whole, so a larger one is searched only as it is packed.
constexpr std::uint64_t largest_member = 8 * gibibyte;

constexpr const char* inside = " in ";

class Scanner {
public:
    explicit Scanner(const Secrets& secrets) : secrets_(secrets) {}

    std::optional<std::string> scan(Bytes content, const std::string& name, int depth = 0) {
        // The innermost place is the most useful, so the plain bytes come last.
        try {
            if (depth < deepest_archive) scan_inside(content, name, depth + 1);
        } catch (const Malformed&) {  // NOLINT(bugprone-empty-catch): it only began as an archive does
        }
        note(split_once(name, inside).first, name);
        note(as_text(content), name);
        return found_;
    }

private:
    void note(std::string_view data, const std::string& name) {
        if (found_) return;
        if (const std::optional<std::string> variable = secrets_.find_in(data)) {
            found_ = fmt::format("{} holds the value of {}", secrets_.hide(name), *variable);
        }
    }

    void scan_inside(Bytes content, const std::string& name, int depth) {
        if (as_text(content).starts_with("PK\3\4")) {
            for (const ZipEntry& entry : read_zip(content).entries) {
                if (!found_ && entry.size <= largest_member)
                    scan(unpack(entry), entry.name + inside + name, depth);
            }
        } else if (name.ends_with(".tar.gz")) {
            read_tar(content, [&](const TarEntry& entry, const TarData& data) {
                if (found_ || entry.size > largest_member) return;
                Buffer member(entry.size);
                for (std::size_t at = 0, count = 1; at < member.size() && count != 0; at += count) {
                    count = data(std::span(member).subspan(at));
                }
                scan(member, entry.name + inside + name, depth);
            });
        } else if (as_text(content).starts_with("\x1f\x8b")) {
            std::string text;
            gunzip_in_pieces(content, [&](Bytes piece) {
                if (text.size() < largest_member) text += as_text(piece);
            });
            note(text, name);
        } else if (has_elf_magic(content)) {
            scan_gpu_code(read_elf_layout(content), name);
        }
    }

    void scan_gpu_code(const ElfLayout& layout, const std::string& name) {
        for (const ElfSection& section : layout.sections) {
            if (section.name == hip_section) {
                for_each_bundle(section.content, [&](Bytes bundle, std::uint64_t /*stored*/) {
                    note(as_text(bundle), "the GPU code of " + name);
                });
            }
            if (section.name != ".nv_fatbin" && section.name != "__nv_relfatbin") continue;
            for (const FatContainer& container : read_containers(section.content)) {
                for (const FatEntry& entry : container.entries) {
                    if (is_readable(entry)) note(as_text(unpack_entry(entry)), "the GPU code of " + name);
                }
            }
        }
    }

    const Secrets& secrets_;
    std::optional<std::string> found_;
};

}  // namespace

std::optional<std::string> find_secret(const fs::path& file, const std::string& name,
                                       const Secrets& secrets) {
    return secrets.empty() ? std::nullopt : Scanner(secrets).scan(MappedFile(file).bytes(), name);
}

void refuse_secrets(const fs::path& file, const std::string& name, const Secrets& secrets) {
    if (const std::optional<std::string> place = find_secret(file, name, secrets)) {
        throw Error(Exit::build, *place,
                    "keep that variable out of the build's output; if it is not a secret, write `pass_env: "
                    "{NAME: public}`");
    }
}

void scrub(const fs::path& folder, const Secrets& secrets) {
    if (secrets.empty()) return;
    for (const std::string& name : names_in(folder)) {
        const fs::path path = folder / name;
        const fs::file_status status = fs::symlink_status(path);
        const bool is_link = fs::is_symlink(status);
        if (secrets.find_in(name) || (is_link && secrets.find_in(fs::read_symlink(path).string()))) {
            remove_tree(path);
        } else if (fs::is_directory(status)) {
            fs::permissions(path, fs::add_perms | fs::owner_all);
            scrub(path, secrets);
        } else if (fs::is_regular_file(status)) {
            fs::permissions(path, fs::add_perms | fs::owner_read);
            if (!find_secret(path, name, secrets)) continue;
            if (name.ends_with(".log")) {
                write_file(path, secrets.hide(read_text(path)));
            } else {
                fs::remove(path);
            }
        }
    }
}

}  // namespace relctl
