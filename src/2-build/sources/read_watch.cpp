#include "sources/read_watch.hpp"

#include <array>
#include <fcntl.h>
#include <fstream>
#include <sys/stat.h>

namespace relctl {
namespace {

// A file system notes a read at least where the last one was before the last write.
void forget_reads(const fs::path& file) {
    const std::array<timespec, 2> times{{{.tv_sec = 0}, {.tv_nsec = UTIME_OMIT}}};
    utimensat(AT_FDCWD, file.c_str(), times.data(), 0);
}

bool is_unread(const fs::path& file) {
    struct stat status{};
    return stat(file.c_str(), &status) == 0 && status.st_atime == 0;
}

}  // namespace

WatchedFile::WatchedFile(fs::path file) : file_(std::move(file)) {
    forget_reads(file_);
    std::ifstream(file_.string()).get();
    can_tell_ = !is_unread(file_) || fs::is_empty(file_);
    forget_reads(file_);
}

bool WatchedFile::may_have_been_read() const { return !can_tell_ || !is_unread(file_); }

}  // namespace relctl
