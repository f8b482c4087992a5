#include "base/process.hpp"

#include <array>
#include <boost/asio/connect_pipe.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/readable_pipe.hpp>
#include <boost/asio/writable_pipe.hpp>
#include <boost/process/v2/environment.hpp>
#include <boost/process/v2/process.hpp>
#include <boost/process/v2/start_dir.hpp>
#include <boost/process/v2/stdio.hpp>
#include <csignal>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/error.hpp"
#include "base/host.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "base/progress.hpp"

namespace relctl {
namespace {

namespace asio = boost::asio;
namespace process = boost::process::v2;

// How often a wait looks for an interrupt or a timeout.
constexpr std::chrono::milliseconds tick(50);

constexpr double grace_seconds = 2;
constexpr std::size_t most_output = std::size_t{64} << 20;

// The child leads a new session, so that its whole group can be ended and none of it can stop for
// the terminal. It hears of our death, even by SIGKILL.
struct NewSession {
    static boost::system::error_code on_exec_setup(process::posix::default_launcher& /*launcher*/,
                                                   const fs::path& /*program*/,
                                                   const char* const*& /*arguments*/) {
        setsid();
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        return {};
    }
};

Strings environment_of(const Command& command) {
    Environment merged = command.environment;
    for (const auto& variable : command.inherit_environment ? own_environment() : Environment()) {
        if (!std::ranges::contains(command.unset, variable.first)) merged.insert(variable);
    }
    Strings entries;
    for (const auto& [name, value] : merged) entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

// Adds all that comes through a pipe to a string, while the context runs.
class PipeReader {
public:
    PipeReader(asio::io_context& context, std::string& text)
        : write_end(context), pipe_(context), text_(text) {
        boost::system::error_code failure;
        std::ignore = asio::connect_pipe(pipe_, write_end, failure);
        if (failure) throw Error(Exit::host, "cannot make a pipe: too many open files");
        read();
    }

    asio::writable_pipe write_end;

private:
    void read() {
        pipe_.async_read_some(asio::buffer(block_), [this](boost::system::error_code end, std::size_t count) {
            text_.append(block_.data(), count);
            if (!end) read();
        });
    }

    asio::readable_pipe pipe_;
    std::string& text_;
    std::array<char, 65536> block_;
};

class Child {
public:
    Child(const Command& command, const fs::path& program) : command_(command) {
        const Descriptor input(command.input_file.empty() ? "/dev/null" : command.input_file, O_RDONLY);
        const bool has_file = !command.output_file.empty();
        const Descriptor file =
            has_file ? Descriptor(command.output_file, O_WRONLY | O_CREAT | O_TRUNC) : Descriptor();
        // Not const: the launcher would then pass over it in silence.
        process::process_stdio streams{
            .in = input.number(),
            .out = has_file ? file.number() : output_.write_end.native_handle(),
            .err = (command.separate_errors || has_file ? errors_ : output_).write_end.native_handle()};
        boost::system::error_code failure;
        process_ = std::make_unique<process::process>(process::posix::default_launcher()(
            context_, failure, program, Strings(command.arguments.begin() + 1, command.arguments.end()),
            streams, process::process_start_dir(command.folder.empty() ? fs::path(".") : command.folder),
            process::process_environment(environment_of(command)), NewSession{}));
        if (failure) {
            throw Error(Exit::host, fmt::format("cannot start {}: {}", program.string(), failure.message()));
        }
        output_.write_end.close();
        errors_.write_end.close();
        process_->async_wait(
            [this](boost::system::error_code /*failure*/, int /*status*/) { has_exited_ = true; });
    }

    Outcome wait(bool interruptible) {
        Heartbeat heartbeat(command_.activity, 5);
        try {
            for (const Stopwatch watch; !has_exited_ && !outcome_.timed_out;) {
                if (interruptible) throw_if_interrupted();
                context_.run_one_for(tick);
                hand_over_lines();
                heartbeat.beat();
                outcome_.timed_out =
                    command_.timeout_seconds > 0 && watch.seconds() > command_.timeout_seconds;
            }
        } catch (...) {
            end_group();
            throw;
        }
        end_group();
        for (const Stopwatch watch; context_.poll_one() != 0 && watch.seconds() < grace_seconds;) {
        }
        hand_over_lines();
        const int status = process_->native_exit_code();
        outcome_.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        return std::move(outcome_);
    }

private:
    // Boost.Process can signal only the child itself, and not what the child has started.
    void end_group() {
        const pid_t group = process_->id();
        kill(-group, SIGTERM);
        for (const Stopwatch watch; !has_exited_ && watch.seconds() < grace_seconds;)
            context_.run_one_for(tick);
        kill(-group, SIGKILL);
        while (!has_exited_) context_.run_one_for(tick);
    }

    void hand_over_lines() {
        std::string& output = outcome_.output;
        for (std::size_t end = 0;
             command_.on_line && (end = output.find('\n', seen_)) != std::string::npos;) {
            const std::size_t start = std::exchange(seen_, end + 1);
            command_.on_line(output.substr(start, end - start));
        }
        // A command that never stops printing must not exhaust memory. The end says what went wrong.
        if (outcome_.errors.size() > most_output) outcome_.errors.erase(0, most_output / 2);
        if (output.size() > most_output && !command_.is_answer) {
            output.erase(0, most_output / 2);
            seen_ -= std::min(seen_, most_output / 2);
        }
    }

    const Command& command_;
    Outcome outcome_;
    asio::io_context context_;
    PipeReader output_{context_, outcome_.output};
    PipeReader errors_{context_, outcome_.errors};
    std::unique_ptr<process::process> process_;
    bool has_exited_ = false;
    std::size_t seen_ = 0;  // How much of the output on_line has had.
};

Outcome supervise(const Command& command, bool interruptible) {
    const std::string& name = command.arguments.at(0);
    const std::optional<fs::path> program = find_program(name);
    if (!program) {
        throw Error(Exit::host, fmt::format("`{}` was not found", name),
                    "install it, or add its folder to PATH");
    }

    return Child(command, *program).wait(interruptible);
}

}  // namespace

Environment own_environment() {
    Environment variables;
    for (char* const* entry = environ; *entry != nullptr; ++entry) variables.insert(split_once(*entry, "="));
    return variables;
}

std::string export_all(const Environment& variables) {
    std::string script;
    for (const auto& [name, value] : variables)
        script += fmt::format("export {}={}\n", name, shell_quote(value));
    return script;
}

Outcome run(const Command& command) {
    throw_if_interrupted();
    return supervise(command, true);
}

void run_to_clean_up(const Command& command) noexcept {
    try {
        supervise(command, false);
    } catch (const std::exception& failure) {
        warn(std::string("could not clean up: ") + failure.what());
    }
}

std::optional<fs::path> find_program(const std::string& name) {
    if (name.contains('/')) return is_executable(name) ? std::optional(fs::absolute(name)) : std::nullopt;
    for (const std::string& folder : split(environment_variable("PATH").value_or("/usr/bin:/bin"), ":")) {
        if (is_executable(fs::path(folder) / name)) return fs::absolute(fs::path(folder) / name);
    }
    return std::nullopt;
}

int run_in_foreground(const Strings& arguments) {
    asio::io_context context;
    process::process child(context, find_program(arguments.at(0)).value(),
                           Strings(arguments.begin() + 1, arguments.end()));
    child.async_wait([](boost::system::error_code /*failure*/, int /*status*/) {});
    context.run();
    const int status = child.native_exit_code();
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace relctl
