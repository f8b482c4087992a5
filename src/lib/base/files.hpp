#pragma once

#include <boost/core/noncopyable.hpp>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <boost/filesystem/path.hpp>
#include <string>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace relctl {

namespace fs = boost::filesystem;

// Throws the Error that fits errno: a full disk is the machine's lack, the rest a path's fault.
[[noreturn]] void fail_on_file(std::string_view action, const fs::path& path, int error_number);

// The exception that is being handled, as an Error, whichever library threw it.
Error current_error();

class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const fs::path& path, int flags, int mode = 0666);
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor();

    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

class MappedFile : boost::noncopyable {
public:
    explicit MappedFile(const fs::path& path);
    ~MappedFile();

    [[nodiscard]] Bytes bytes() const { return bytes_; }
    // Takes a part that has been read out of this process's resident memory. It stays readable.
    void release(Bytes part) const;

private:
    Buffer small_;
    Bytes bytes_;
};

// A file that appears by rename, whole, or not at all.
class AtomicFile : boost::noncopyable {
public:
    explicit AtomicFile(fs::path path, bool executable = false);
    ~AtomicFile();

    void write(Bytes data);
    void commit();

private:
    fs::path path_;
    fs::path temporary_;  // Empty while the file has no name.
    Descriptor file_;
};

// On a file, which is made if need be, or a folder. Held until destroyed, or until the process dies in any
// way.
class FileLock {
public:
    enum class Kind : std::uint8_t { shared, exclusive };

    // If the wait is long enough to notice, the user is told that it is for `holder`.
    FileLock(const fs::path& path, Kind kind, const std::string& holder);

    // An exclusive lock, if nobody holds one of any kind.
    static std::optional<FileLock> if_free(const fs::path& path);

private:
    explicit FileLock(Descriptor file) : file_(std::move(file)) {}

    Descriptor file_;
};

std::string read_text(const fs::path& path);
Buffer read_bytes(const fs::path& path);
std::string sha256_of_file(const fs::path& path);
bool is_executable(const fs::path& path);

// These make the folders above `path`.
void write_file(const fs::path& path, Bytes data, bool executable = false);
void write_file(const fs::path& path, std::string_view text, bool executable = false);
void copy_contents(const fs::path& from, const fs::path& to);

// Never fails, and is not stopped by read-only folders.
void remove_tree(const fs::path& path) noexcept;

std::string random_suffix();

}  // namespace relctl
