#include "base/process.hpp"

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/process/v2/environment.hpp>
#include <boost/process/v2/process.hpp>
#include <boost/process/v2/start_dir.hpp>
#include <boost/process/v2/stdio.hpp>
#include <csignal>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "base/machine.hpp"
#include "base/progress.hpp"

namespace relctl {
namespace {

namespace process = boost::process::v2;

constexpr double grace_seconds = 2;
constexpr std::size_t most_output = std::size_t{64} << 20;

// The child leads a new session, so that its whole group can be ended and none of it can stop for
// the terminal. It hears of our death, even by SIGKILL.
struct Supervised {
    static boost::system::error_code on_exec_setup(process::posix::default_launcher& /*launcher*/,
                                                   const fs::path& /*program*/,
                                                   const char* const*& /*arguments*/) {
        setsid();
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        return {};
    }
};

struct Pipe {
    Pipe() {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) {
            throw Error(Exit::machine, "cannot make a pipe: too many open files");
        }
        reader = Descriptor(ends[0]);
        writer = Descriptor(ends[1]);
    }
    Descriptor reader;
    Descriptor writer;
};

Strings environment_of(const Command& command) {
    Environment merged = command.environment;
    for (char* const* entry = environ; command.inherit_environment && *entry != nullptr; ++entry) {
        if (const auto variable = cut(*entry, "="); !has(command.unset, variable.first))
            merged.insert(variable);
    }
    Strings entries;
    for (const auto& [name, value] : merged) entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

// Leaves the child a zombie, so that its group's number cannot be given to another process yet.
bool has_exited(pid_t child) {
    siginfo_t info{};
    return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

class Collector {
public:
    Collector(const Command& command, const Pipe& output, const Pipe& errors)
        : command_(command),
          streams_{{{.fd = output.reader.number(), .events = POLLIN},
                    {.fd = errors.reader.number(), .events = POLLIN}}} {}

    // Returns whether anything happened within the time.
    bool collect(int milliseconds) {
        const bool all_closed = streams_[0].fd < 0 && streams_[1].fd < 0;
        if (poll(streams_.data(), streams_.size(), all_closed ? std::min(milliseconds, 1) : milliseconds) <=
            0) {
            return false;
        }
        take(streams_[0], outcome.output);
        take(streams_[1], outcome.errors);
        hand_over_lines();
        return true;
    }

    Outcome outcome;

private:
    static void take(pollfd& stream, std::string& text) {
        if (stream.revents == 0) return;
        std::array<char, 65536> block;
        const ssize_t count = read(stream.fd, block.data(), block.size());
        if (count <= 0) stream.fd = -1;
        if (count > 0) text.append(block.data(), static_cast<std::size_t>(count));
    }

    void hand_over_lines() {
        for (std::size_t end = 0;
             command_.on_line && (end = outcome.output.find('\n', seen_)) != std::string::npos;) {
            const std::size_t start = std::exchange(seen_, end + 1);
            command_.on_line(outcome.output.substr(start, end - start));
        }
        // A command that never stops printing must not exhaust memory. The end says what went wrong.
        for (std::string* text : {&outcome.output, &outcome.errors}) {
            if (text->size() <= most_output || (text == &outcome.output && command_.is_answer)) continue;
            text->erase(0, most_output / 2);
            if (text == &outcome.output) seen_ -= std::min(seen_, most_output / 2);
        }
    }

    const Command& command_;
    std::array<pollfd, 2> streams_;
    std::size_t seen_ = 0;
};

void end_group(pid_t child) {
    kill(-child, SIGTERM);
    for (const Stopwatch watch; !has_exited(child) && watch.seconds() < grace_seconds;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    kill(-child, SIGKILL);
}

Outcome supervise(const Command& command, bool interruptible) {
    const std::string& name = command.arguments.at(0);
    const std::optional<fs::path> program = find_program(name);
    if (!program) {
        throw Error(Exit::machine, fmt::format("`{}` was not found", name),
                    "install it, or add its folder to PATH");
    }

    Pipe output;
    Pipe errors;
    const Descriptor input(command.input_file.empty() ? "/dev/null" : command.input_file, O_RDONLY);
    if (!command.output_file.empty()) {
        output.writer = Descriptor(command.output_file, O_WRONLY | O_CREAT | O_TRUNC);
    }
    const int error_end =
        (command.separate_errors || !command.output_file.empty() ? errors : output).writer.number();

    boost::asio::io_context context;
    boost::system::error_code failure;
    process::posix::default_launcher launcher;
    process::process child = launcher(
        context, failure, *program, Strings(command.arguments.begin() + 1, command.arguments.end()),
        process::process_stdio{.in = input.number(), .out = output.writer.number(), .err = error_end},
        process::process_start_dir(command.folder.empty() ? fs::path(".") : command.folder),
        process::process_environment(environment_of(command)), Supervised{});
    if (failure) {
        throw Error(Exit::machine, fmt::format("cannot start {}: {}", program->string(), failure.message()));
    }
    output.writer = Descriptor();
    errors.writer = Descriptor();

    Collector collector(command, output, errors);
    Heartbeat heartbeat(command.activity, 5);
    try {
        for (const Stopwatch watch; !has_exited(child.id()) && !collector.outcome.timed_out;) {
            if (interruptible) throw_if_interrupted();
            collector.collect(50);
            heartbeat.beat();
            collector.outcome.timed_out =
                command.timeout_seconds > 0 && watch.seconds() > command.timeout_seconds;
        }
    } catch (...) {
        end_group(child.id());
        throw;
    }
    end_group(child.id());
    for (const Stopwatch watch; collector.collect(0) && watch.seconds() < grace_seconds;) {
    }
    child.wait(failure);
    const int status = child.native_exit_code();
    collector.outcome.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return std::move(collector.outcome);
}

}  // namespace

Outcome run(const Command& command) {
    throw_if_interrupted();
    return supervise(command, true);
}

void run_to_clean_up(const Command& command) noexcept {
    try {
        supervise(command, false);
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "warning: could not clean up: %s\n", failure.what());
    }
}

std::optional<fs::path> find_program(const std::string& name) {
    if (contains(name, "/")) return is_executable(name) ? std::optional(fs::absolute(name)) : std::nullopt;
    for (const std::string& folder : split(environment_variable("PATH").value_or("/usr/bin:/bin"), ":")) {
        if (is_executable(fs::path(folder) / name)) return fs::absolute(fs::path(folder) / name);
    }
    return std::nullopt;
}

}  // namespace relctl
