#include "remote/cluster.hpp"

#include <boost/scope/scope_exit.hpp>
#include <fmt/format.h>

#include "base/host.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "remote/tool_action.hpp"

namespace relctl {
namespace {

constexpr const char* token_variable = "RELCTL_REMOTE_TOKEN";

// A server that fails is left alone for this long, and for twice as long each time that it fails again.
constexpr double first_pause_seconds = 30;
constexpr unsigned failures_before_pause = 3;
constexpr std::size_t most_kinds_of_fault = 5;

ServerAddress parse_address(const std::string& text, const std::string& token) {
    try {
        ServerAddress address = ServerAddress::parse(text);
        if (!token.empty() && !address.uses_tls && !address.is_local)
            throw Malformed(fmt::format("grpc:// would send {} in the clear; use grpcs://", token_variable));
        return address;
    } catch (const Malformed& error) {
        // It is not quoted, as it may hold a password.
        throw Error(Exit::usage, fmt::format("an address for --remote is wrong: {}", error.what()),
                    "write one such as grpcs://builds.example.org:443/main?jobs=64");
    }
}

}  // namespace

// A server on this machine has only this machine's memory.
Cluster::Member::Member(const ServerAddress& where, const ServerLogin& login)
    : address(where),
      server(open_server(where, login)),
      queue(where.jobs, where.memory.value_or(where.is_local ? usable_memory() / 10 * 9 : UINT64_MAX / 2)) {}

Cluster::Cluster(const Strings& addresses, bool may_use_cache)
    : may_use_cache_(may_use_cache), token_(trim(environment_variable(token_variable).value_or(""))) {
    if (!std::ranges::all_of(token_, [](char each) { return each > ' ' && each <= '~'; })) {
        throw Error(Exit::usage,
                    fmt::format("{} has a space, or a character that is not ASCII", token_variable),
                    "set it to the token alone, without `Bearer`");
    }
    const std::optional<std::string> authorities = environment_variable("RELCTL_REMOTE_CA");
    const ServerLogin login{token_, authorities ? read_text(*authorities) : ""};
    for (const std::string& text : addresses) members_.emplace_back(parse_address(text, token_), login);
}

std::vector<const Scheduler*> Cluster::queues() const {
    return map_each(members_, [](const Member& member) { return &member.queue; });
}

std::vector<ServerFault> Cluster::faults() const {
    const std::scoped_lock lock(mutex_);
    std::vector<ServerFault> all;
    for (const Member& member : members_) {
        for (const auto& [what, count] : member.faults) all.push_back({member.address.name, what, count});
    }
    return all;
}

void Cluster::note_fault(Member& member, const std::string& what) {
    const std::scoped_lock lock(mutex_);
    std::string text = token_.empty() ? what : replace_all(what, token_, "***");
    // A server may put the name of each action into its message.
    if (!member.faults.contains(text) && member.faults.size() >= most_kinds_of_fault)
        text = "it had other faults";
    ++member.faults[text];
    warn(fmt::format("{}: {}; the build goes on, and may take longer", member.address.name, text));
}

bool Cluster::is_paused(const Member& member) const {
    const std::scoped_lock lock(mutex_);
    return clock_.seconds() < member.paused_until;
}

bool Cluster::attempt(Member& member, const std::function<void()>& work) {
    if (is_paused(member)) return false;
    try {
        work();
        return true;
    } catch (const ServerError& error) {
        note_fault(member, error.what());
        const std::scoped_lock lock(mutex_);
        const bool must_pause =
            ++member.failures_in_a_row >= failures_before_pause || error.kind != ServerError::Kind::once;
        if (must_pause && clock_.seconds() >= member.paused_until) {
            member.pause_seconds = std::max(first_pause_seconds, 2 * member.pause_seconds);
            member.paused_until = clock_.seconds() + member.pause_seconds;
        }
        return false;
    }
}

bool Cluster::ask_caches(const std::function<bool(Server&)>& use) {
    bool is_done = false;
    for (Member& member : members_) {
        if (may_use_cache_ && !is_done) attempt(member, [&] { is_done = use(*member.server); });
    }
    return is_done;
}

void Cluster::tell_caches(const std::function<void(Server&)>& use) {
    for (Member& member : members_) {
        if (const std::scoped_lock lock(mutex_); !member.takes_results) continue;
        attempt(member, [&] {
            try {
                use(*member.server);
            } catch (const ServerError& error) {
                // Many servers let only their workers write. One that still answers has only refused that.
                if (error.kind == ServerError::Kind::unreachable) throw;
                member.server->can_execute();
                note_fault(member,
                           fmt::format("it takes no results from clients, so only what it runs is shared: {}",
                                       error.what()));
                const std::scoped_lock lock(mutex_);
                member.takes_results = false;
            }
        });
    }
}

bool Cluster::may_run(const Member& member) const {
    return member.executes != false && clock_.seconds() >= member.paused_until;
}

Cluster::Member* Cluster::choose(const std::set<const Member*>& tried) {
    const std::scoped_lock lock(mutex_);
    Member* best = nullptr;
    for (Member& member : members_) {
        if (tried.contains(&member) || !may_run(member)) continue;
        if (best == nullptr || member.load * best->address.jobs < best->load * member.address.jobs)
            best = &member;
    }
    if (best != nullptr) ++best->load;
    return best;
}

std::optional<Strings> Cluster::toolchain_of(const std::string& program, const ToolRequest& request,
                                             const ToolSite& site) {
    const std::string key = digest_of({site.core, program, request.variables});
    const KeyLocks::Lock probing(probes_, key);
    if (const std::scoped_lock lock(mutex_); toolchains_.contains(key)) return toolchains_.at(key);
    const std::optional<Strings> paths = paths_to_start(program, request, site.local);
    const std::scoped_lock lock(mutex_);
    return toolchains_[key] = paths;
}

std::optional<ToolResult> Cluster::run_on(Member& member, const RemoteAction& action, const Demand& demand,
                                          const ToolRequest& request, const ToolSite& site) {
    const Scheduler::Turn turn(member.queue, demand);
    throw_if_interrupted();
    const Stopwatch watch;
    std::optional<ToolResult> end;
    attempt(member, [&] {
        Server& server = *member.server;
        std::unique_lock lock(mutex_);
        if (!member.executes) {
            lock.unlock();
            const bool executes = server.can_execute();
            lock.lock();
            if (!std::exchange(member.executes, executes) && !executes)
                say(member.address.name + " is only a cache, so stages run here");
        }
        if (member.executes == false) return;
        lock.unlock();
        RemoteResult remote = server.execute(action, may_use_cache_);
        // A server may cache a failure, such as one for lack of memory.
        if (remote.was_cached && remote.status != 0) remote = server.execute(action, false);
        end = take_result(remote, action, server, request, site);
        end->cost.seconds = watch.seconds();
        lock.lock();
        member.failures_in_a_row = 0;
        member.pause_seconds = 0;
    });
    return end;
}

std::optional<ToolResult> Cluster::run(const ToolRequest& request, const Demand& demand,
                                       const ToolSite& site) {
    if (const std::scoped_lock lock(mutex_);
        std::ranges::none_of(members_, std::bind_front(&Cluster::may_run, this)))
        return std::nullopt;
    const std::optional<Strings> command = portable_command(request, site);
    if (!command) return std::nullopt;
    const std::optional<HostInputs> host =
        request.reads_sources ? find_host_inputs(request, site) : HostInputs();
    if (!host) return std::nullopt;
    const std::optional<Strings> toolchain = toolchain_of(command->at(0), request, site);
    const std::optional<RemoteAction> action =
        toolchain ? action_for(*command, *toolchain, *host, request, site) : std::nullopt;
    if (!action) return std::nullopt;
    std::set<const Member*> tried;
    while (Member* member = choose(tried)) {
        const boost::scope::scope_exit leave([&] {
            const std::scoped_lock lock(mutex_);
            --member->load;
        });
        if (std::optional<ToolResult> end = run_on(*member, *action, demand, request, site)) {
            end->cost.processor_seconds += host->processor_seconds;
            return end;
        }
        tried.insert(member);
    }
    return std::nullopt;
}

}  // namespace relctl
