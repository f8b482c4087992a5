#include "stages/job_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/hash.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

fs::path path_to(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.number()); }

// openat2(), which is newer than our headers. With RESOLVE_IN_ROOT, absolute links start at `root`.
int open_in_root(const Descriptor& root, const std::string& path) {
    constexpr long openat2 = 437;
    const struct {
        std::uint64_t flags = O_PATH | O_CLOEXEC, mode = 0, resolve = 0x10;
    } how;
    long number = -1;
    do {
        number = syscall(openat2, root.number(), path.c_str(), &how, sizeof how);
    } while (number < 0 && errno == EAGAIN);  // Something was renamed meanwhile.
    return static_cast<int>(number);
}

}  // namespace

FileHashMemo::Content FileHashMemo::content_of(const Descriptor& file) {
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
    const MappedFile mapped(path_to(file));
    const std::string_view text = as_text(mapped.bytes());
    const auto names = [&](std::string_view macro) {
        return !text.substr(0, 1024).contains('\0') && search(text, macro) != std::string_view::npos;
    };
    Content content{.hash = sha256(text),
                    .names_date = names("__DATE__") || names("__TIME__"),
                    .names_timestamp = names("__TIMESTAMP__")};
    const std::scoped_lock lock(mutex_);
    if (has_settled) known_[name] = content;
    return content;
}

JobFiles::Seen JobFiles::look_at(const std::string& path) const {
    const Descriptor file(
        path.starts_with(call_folder)
            ? open((intermediates / path.substr(call_folder.size())).c_str(), O_PATH | O_CLOEXEC)
            : open_in_root(root, path.starts_with('/') ? path : folder + "/" + path));
    if (file.number() < 0) {
        if (errno == ENOENT || errno == ENOTDIR) return {};
        fail_on_file("look at", path, errno);
    }
    Seen seen{.state = state_of(path_to(file))};
    if (seen.state.kind == PathState::Kind::file) seen.content = memo.content_of(file);
    if (path.ends_with('/')) seen.content.hash = sha256(join(names_in(path_to(file)), "/"));
    return seen;
}

}  // namespace relctl
