#pragma once

#include "base/files.hpp"

namespace relctl {

// Tells by a file's time of access whether it has been read since.
class WatchedFile {
public:
    explicit WatchedFile(fs::path file);

    // True where the file system keeps no such times.
    [[nodiscard]] bool may_have_been_read() const;

private:
    fs::path file_;
    bool can_tell_ = false;
};

}  // namespace relctl
