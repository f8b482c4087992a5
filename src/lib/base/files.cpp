#include "base/files.hpp"

#include <boost/filesystem/exception.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <random>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <system_error>
#include <thread>
#include <unistd.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/interrupt.hpp"
#include "base/progress.hpp"

namespace relctl {
namespace {

void make_parent(const fs::path& path) {
    boost::system::error_code error;
    if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
    if (error) fail_on_file("create", path.parent_path(), error.value());
}

fs::path temporary_beside(const fs::path& path) {
    return path.parent_path() / (".relctl-" + random_suffix());
}

Descriptor open_lock(const fs::path& path) {
    if (fs::is_directory(path)) return {path, O_RDONLY};
    make_parent(path);
    return {path, O_RDWR | O_CREAT};
}

Error file_error(std::string_view action, const fs::path& path, int error_number) {
    const std::string message =
        fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(error_number));
    if (error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG) {
        return {Exit::host, message,
                "free some disk space; `relctl cache prune --all` empties relctl's cache"};
    }
    return {Exit::usage, message, "check the path and its permissions"};
}

}  // namespace

void fail_on_file(std::string_view action, const fs::path& path, int error_number) {
    throw file_error(action, path, error_number);
}

Error current_error() {
    try {
        throw;
    } catch (const Error& error) {
        return error;
    } catch (const fs::filesystem_error& error) {
        return file_error("use", error.path1(), error.code().value());
    } catch (const Malformed& error) {
        return {Exit::usage, error.what()};
    } catch (const std::bad_alloc&) {
        return {Exit::host, "there is not enough memory", "free some, or use a larger machine"};
    } catch (const std::exception& error) {
        return {Exit::host, std::string("relctl failed unexpectedly: ") + error.what(), "please report this"};
    }
}

Descriptor::Descriptor(const fs::path& path, int flags, int mode)
    : number_(open(path.c_str(), flags | O_CLOEXEC, mode)) {
    if (number_ < 0) fail_on_file("open", path, errno);
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
}

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

MappedFile::MappedFile(const fs::path& path) {
    const Descriptor file(path, O_RDONLY | O_NONBLOCK);  // Opening a FIFO must not hang.
    struct stat status{};
    if (fstat(file.number(), &status) != 0) fail_on_file("read", path, errno);
    if (!S_ISREG(status.st_mode)) throw Error(Exit::usage, path.string() + " is not a regular file");
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size <= 65536) {  // Reading costs less than mapping.
        small_.resize(size);
        const ssize_t count = read(file.number(), small_.data(), size);
        if (count < 0) fail_on_file("read", path, errno);
        bytes_ = Bytes(small_).first(static_cast<std::size_t>(count));
        return;
    }
    const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start == MAP_FAILED) fail_on_file("read", path, errno);
    bytes_ = Bytes(static_cast<const std::uint8_t*>(start), size);
}

MappedFile::~MappedFile() {
    if (bytes_.size() > small_.size()) munmap(const_cast<std::uint8_t*>(bytes_.data()), bytes_.size());
}

void MappedFile::release(Bytes part) const {
    if (part.empty() || !small_.empty()) return;
    const auto slack = static_cast<std::size_t>((part.data() - bytes_.data()) % sysconf(_SC_PAGESIZE));
    madvise(const_cast<std::uint8_t*>(part.data() - slack), part.size() + slack, MADV_DONTNEED);
}

AtomicFile::AtomicFile(fs::path path, bool executable) : path_(std::move(path)) {
    make_parent(path_);
    const int mode = executable ? 0777 : 0666;
    const fs::path folder = path_.has_parent_path() ? path_.parent_path() : fs::path(".");
    // A file with no name leaves nothing behind, even after SIGKILL. Not every file system has them.
    file_ = Descriptor(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
    if (file_.number() >= 0) return;
    temporary_ = temporary_beside(path_);
    file_ = Descriptor(temporary_, O_WRONLY | O_CREAT | O_EXCL, mode);
}

AtomicFile::~AtomicFile() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(Bytes data) {
    while (!data.empty()) {
        const ssize_t written = ::write(file_.number(), data.data(), data.size());
        if (written < 0 && errno != EINTR) fail_on_file("write", path_, errno);
        if (written > 0) data = data.subspan(static_cast<std::size_t>(written));
    }
}

void AtomicFile::commit() {
    if (temporary_.empty()) {
        const std::string self = fmt::format("/proc/self/fd/{}", file_.number());
        const auto name_as = [&](const fs::path& name) {
            return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
        };
        if (!name_as(path_)) {
            temporary_ = temporary_beside(path_);
            if (!name_as(temporary_)) fail_on_file("write", path_, errno);
        }
    }
    file_ = Descriptor();
    if (!temporary_.empty() && rename(temporary_.c_str(), path_.c_str()) != 0) {
        fail_on_file("write", path_, errno);
    }
    temporary_.clear();
}

FileLock::FileLock(const fs::path& path, Kind kind, const std::string& holder) : file_(open_lock(path)) {
    Heartbeat heartbeat("waiting for " + holder, 1);
    while (flock(file_.number(), (kind == Kind::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) fail_on_file("lock", path, errno);
        throw_if_interrupted();
        heartbeat.beat();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

std::optional<FileLock> FileLock::if_free(const fs::path& path) {
    Descriptor file = open_lock(path);
    if (flock(file.number(), LOCK_EX | LOCK_NB) != 0) return std::nullopt;
    return FileLock(std::move(file));
}

std::string read_text(const fs::path& path) { return std::string(as_text(MappedFile(path).bytes())); }

Buffer read_bytes(const fs::path& path) {
    constexpr std::size_t step = std::size_t{16} << 20;
    const MappedFile file(path);
    Buffer buffer = make_buffer(file.bytes().size());
    for (std::size_t at = 0; at < buffer.size(); at += step) {
        const Bytes part = file.bytes().subspan(at, std::min(step, buffer.size() - at));
        std::ranges::copy(part, buffer.data() + at);
        file.release(part);
    }
    return buffer;
}

std::string sha256_of_file(const fs::path& path) { return sha256(MappedFile(path).bytes()); }

bool is_executable(const fs::path& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & S_IXUSR) != 0;
}

void write_file(const fs::path& path, Bytes data, bool executable) {
    AtomicFile file(path, executable);
    file.write(data);
    file.commit();
}

void write_file(const fs::path& path, std::string_view text, bool executable) {
    write_file(path, as_bytes(text), executable);
}

void copy_contents(const fs::path& from, const fs::path& to) {
    write_file(to, MappedFile(from).bytes(), is_executable(from));
}

void remove_tree(const fs::path& path) noexcept {
    boost::system::error_code error;
    fs::remove_all(path, error);
    if (!error || !fs::is_directory(fs::symlink_status(path, error))) return;
    chmod(path.c_str(), 0700);
    for (fs::directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
        remove_tree(entry->path());
    }
    fs::remove(path, error);
}

std::string random_suffix() {
    std::random_device random;
    return fmt::format("{:08x}{:04x}", random(), random() & 0xffffU);
}

}  // namespace relctl
