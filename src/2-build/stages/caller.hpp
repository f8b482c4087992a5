#pragma once

#include <memory>

#include "compilers/compiler.hpp"

namespace relctl {

struct ScriptResult {
    int status = 0;
    std::uint64_t peak_bytes = 0;  // Of its largest process.
    double processor_seconds = 0;
};

// The connection to a program of a job, which containers/call.c has stopped before its main(). Each method
// throws if the program is gone.
class Caller {
public:
    virtual ~Caller() = default;

    [[nodiscard]] virtual const Call& call() const = 0;
    [[nodiscard]] virtual const Descriptor& root() const = 0;  // The folder `/`, as the program sees it.

    // Has it run a script, on its own streams but with standard error as descriptor 8. Several threads may do
    // so at once.
    virtual ScriptResult run(const std::string& script_in_job) = 0;

    // Has it replace `target` with a copy of `source`, and says whether it could.
    virtual bool copy(const std::string& source, const std::string& target) = 0;
};

// Gives the status for the program to exit with, or nothing to let it go on as it is. If it throws, the
// program prints the error and fails.
using CallHandler = std::function<std::optional<int>(Caller&)>;

// Answers calls at the socket in `folder` until the result is destroyed. Beyond `most` at once, they wait.
std::shared_ptr<void> listen_for_calls(const fs::path& folder, unsigned most, CallHandler handler);

}  // namespace relctl
