#pragma once

#include "remote/host_inputs.hpp"
#include "remote/server.hpp"

namespace relctl {

// The paths that a tool reads just to start, which are its program and its libraries. Nothing if unknown.
std::optional<Strings> paths_to_start(const std::string& program, const ToolRequest& request,
                                      Executor& local);

// The request's command as a worker is to run it. Nothing if it is quicker here, or may not or cannot leave.
std::optional<Strings> portable_command(const ToolRequest& request, const ToolSite& site);

// `toolchain` is from paths_to_start(). Nothing if the job lacks what a worker needs.
std::optional<RemoteAction> action_for(const Strings& command, const Strings& toolchain,
                                       const HostInputs& host, const ToolRequest& request,
                                       const ToolSite& site);

// Fetches the outputs. Throws a ServerError unless the tool did on the worker what it would have done here.
ToolResult take_result(const RemoteResult& remote, const RemoteAction& action, Server& server,
                       const ToolRequest& request, const ToolSite& site);

}  // namespace relctl
