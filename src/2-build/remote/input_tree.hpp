#pragma once

#include "remote/server.hpp"
#include "stages/job_files.hpp"

namespace relctl {

// A copy of some of a job's files, each at its own path, and with the links that lead to it.
class InputTree {
public:
    explicit InputTree(const JobFiles& files) : files_(files) {}

    // Returns the path without links, or nothing if neither a file nor a folder is there.
    std::optional<std::string> add(const std::string& path);

    [[nodiscard]] const InputFolder& root() const { return root_; }

private:
    InputFolder& folder_at(const std::string& path);

    const JobFiles& files_;
    InputFolder root_;
};

// One of this machine's files, which must stay until the blob is read.
Blob blob_of(const fs::path& file);

}  // namespace relctl
