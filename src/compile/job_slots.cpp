#include "compile/job_slots.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.hpp"

namespace relctl {

JobSlots::JobSlots(unsigned count) {
    const fs::path path = folder_.path() / "shared/slots";
    fs::create_directory(path.parent_path());
    if (mkfifo(path.c_str(), 0600) != 0) fail_on_file("create", path, errno);
    fifo_ = Descriptor(path, O_RDWR | O_NONBLOCK);
    add(count);
}

void JobSlots::share_with(Job& job, const Engine& engine) const {
    job.mounts.push_back({.host = folder_.path() / "shared", .guest = "/relctl/jobs", .writable = true});
    job.environment["RELCTL_JOBS"] = engine.path_of(job.mounts.back()) + "/slots";
}

void JobSlots::recover_from(const fs::path& steps) const {
    add(static_cast<std::size_t>(std::ranges::count_if(
        expand_glob(steps, "*.slot"), [&](const std::string& name) { return !fs::is_empty(steps / name); })));
}

void JobSlots::add(std::size_t count) const {
    const std::string lines(count, '\n');
    if (write(fifo_.number(), lines.data(), lines.size()) < 0) fail_on_file("write", folder_.path(), errno);
}

}  // namespace relctl
