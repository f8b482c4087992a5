#include "stages/job_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/hash.hpp"
#include "base/paths.hpp"
#include "cache/cache.hpp"

namespace relctl {
namespace {

fs::path path_to(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.number()); }

// openat2(), which is newer than our headers. With RESOLVE_IN_ROOT, absolute links start at `root`.
int open_in_root(const Descriptor& root, const std::string& path, int flags) {
    constexpr long openat2 = 437;
    const struct {
        std::uint64_t flags, mode = 0, resolve = 0x10;
    } how{.flags = static_cast<std::uint64_t>(flags)};
    long number = -1;
    do {
        number = syscall(openat2, root.number(), path.c_str(), &how, sizeof how);
    } while (number < 0 && errno == EAGAIN);  // Something was renamed meanwhile.
    return static_cast<int>(number);
}

}  // namespace

FileHashCache::Content FileHashCache::content_of(const Descriptor& file) {
    struct stat status{};
    if (fstat(file.number(), &status) != 0) fail_on_file("read", path_to(file), errno);
    const std::string name = fmt::format("{} {} {} {}.{}", status.st_dev, status.st_ino, status.st_size,
                                         status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    {
        const std::scoped_lock lock(mutex_);
        if (const auto known = known_.find(name); known != known_.end()) return known->second;
    }
    // File times are coarse, so a file that is this new may change again and keep its time.
    const bool has_settled = std::time(nullptr) > status.st_ctim.tv_sec + 1;
    // Hashing a compiler's own tools takes a second, so that is remembered from run to run.
    const CacheEntry note(Section::history, sha256(name));
    const bool is_large = status.st_size > (1 << 20);
    if (const Json hash = is_large ? load_checked(note.path()) : Json(); hash.is_string())
        return {.hash = hash, .is_elf = true};
    const MappedFile mapped(path_to(file));
    const std::string_view text = as_text(mapped.bytes());
    // Compilers know these macros by name. A precompiled header may use them.
    const bool is_text = !text.substr(0, 1024).contains('\0');
    const auto names = [&](std::string_view macro) {
        return is_text && search(text, macro) != std::string_view::npos;
    };
    Content content{
        .hash = sha256(text),
        .uses_date = text.starts_with("gpch") || names("__DATE__") || names("__TIME__"),
        .uses_file_times = names("__TIMESTAMP__") || names("GCC dependency") || text.starts_with("CPCH"),
        .may_have_pragma_once = names("once"),
        .is_elf = text.starts_with("\177ELF"),
        .compiler = (status.st_mode & S_IXUSR) != 0 ? recognise_compiler(text) : nullptr};
    if (has_settled && is_large && content.is_elf && !content.compiler)
        save_checked(note.claim(), content.hash);
    const std::scoped_lock lock(mutex_);
    if (has_settled) known_[name] = content;
    return content;
}

Descriptor JobFiles::find(const std::string& path, int flags) const {
    flags |= O_PATH | O_CLOEXEC;
    Descriptor file(path.starts_with(call_folder)
                        ? open((intermediates / path.substr(call_folder.size())).c_str(), flags)
                        : open_in_root(root, path.starts_with('/') ? path : folder + "/" + path, flags));
    if (file.number() < 0 && errno != ENOENT && errno != ENOTDIR) fail_on_file("look at", path, errno);
    return file;
}

JobFiles::Seen JobFiles::look_at(const std::string& path) const {
    const Descriptor file = find(path);
    struct stat status{};
    if (fstat(file.number(), &status) != 0) return {};
    return {.state = state_of(status),
            .content = S_ISREG(status.st_mode) ? hashes.content_of(file) : FileHashCache::Content(),
            .inode = fmt::format("{} {}", status.st_dev, status.st_ino),
            .written = status.st_mtime,
            .size = static_cast<std::uint64_t>(status.st_size)};
}

std::optional<std::string> JobFiles::read(const std::string& path) const {
    const Descriptor file = find(path);
    return fs::is_regular_file(path_to(file)) ? std::optional(read_text(path_to(file))) : std::nullopt;
}

std::optional<std::string> JobFiles::link_target(const std::string& path) const {
    std::array<char, PATH_MAX> target;
    const ssize_t size = readlinkat(find(path, O_NOFOLLOW).number(), "", target.data(), target.size());
    return size > 0 ? std::optional(std::string(target.data(), static_cast<std::size_t>(size)))
                    : std::nullopt;
}

std::optional<std::string> JobFiles::hash_of_names(const std::string& path) const {
    const Descriptor file = find(path, O_DIRECTORY);
    return file.number() >= 0 ? std::optional(sha256(join(names_in(path_to(file)), "/"))) : std::nullopt;
}

}  // namespace relctl
