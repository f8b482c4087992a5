#pragma once

#include "secrets/secrets.hpp"
#include "stages/executor.hpp"
#include "stages/job_files.hpp"
#include "stages/scheduler.hpp"

namespace relctl {

// The call that a tool belongs to.
struct ToolSite {
    std::string core;
    Executor& local;
    const JobFiles& files;
    const Secrets& secrets;
    fs::path helpers;  // Has the programs that were compiled from containers/.
};

// Other machines that run tools. Any thread may use them.
class Workers {
public:
    virtual ~Workers() = default;

    // Leaves the outputs as a local run would. Nothing means that the tool must run here.
    virtual std::optional<ToolResult> run(const ToolRequest& request, const Demand& demand,
                                          const ToolSite& site) = 0;

    [[nodiscard]] virtual std::vector<const Scheduler*> queues() const = 0;
};

}  // namespace relctl
