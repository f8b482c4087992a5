#pragma once

#include "remote/server.hpp"
#include "stages/pool.hpp"

namespace relctl {

// The servers of a run. Whatever goes wrong with one is reported, and the work is done elsewhere.
class Cluster : public Workers {
public:
    // Throws if an address or the login is wrong in itself. With `may_use_cache` false, every tool runs anew.
    Cluster(const Strings& addresses, bool may_use_cache);

    std::optional<ToolResult> run(const ToolRequest& request, const Demand& demand,
                                  const ToolSite& site) override;
    [[nodiscard]] std::vector<const Scheduler*> queues() const override;

    // Calls `use` for each server that is in reach, until it returns true.
    bool ask_caches(const std::function<bool(Server&)>& use);

    // The same for all those that let clients write to their action cache.
    void tell_caches(const std::function<void(Server&)>& use);

    [[nodiscard]] std::vector<ServerFault> faults() const;

private:
    struct Member {
        Member(const ServerAddress& where, const ServerLogin& login);

        ServerAddress address;
        std::unique_ptr<Server> server;
        Scheduler queue;
        std::optional<bool> executes;
        bool takes_results = true;
        unsigned load = 0;  // The tools that have chosen it.
        unsigned failures_in_a_row = 0;
        double pause_seconds = 0;
        double paused_until = 0;
        std::map<std::string, std::size_t> faults;
    };

    bool attempt(Member& member, const std::function<void()>& work);
    void note_fault(Member& member, const std::string& what);
    [[nodiscard]] bool is_paused(const Member& member) const;
    [[nodiscard]] bool may_run(const Member& member) const;  // The caller holds the mutex.
    Member* choose(const std::set<const Member*>& tried);
    std::optional<Strings> toolchain_of(const std::string& program, const ToolRequest& request,
                                        const ToolSite& site);
    std::optional<ToolResult> run_on(Member& member, const RemoteAction& action, const Demand& demand,
                                     const ToolRequest& request, const ToolSite& site);

    const bool may_use_cache_;
    const std::string token_;
    const Stopwatch clock_;
    mutable std::mutex mutex_;
    std::list<Member> members_;
    KeyLocks probes_;
    std::map<std::string, std::optional<Strings>> toolchains_;
};

}  // namespace relctl
