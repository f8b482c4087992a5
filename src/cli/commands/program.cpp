#include "commands/program.hpp"

#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <unistd.h>

#include "base/host.hpp"
#include "base/interrupt.hpp"
#include "base/progress.hpp"
#include "cache/usage.hpp"
#include "commands/all.hpp"
#include "commands/parser.hpp"
#include "output/render.hpp"

namespace relctl {
namespace {

// In the order of `relctl --help`.
std::vector<Subcommand> all_commands() {
    return {build_command(),
            assemble_command(),
            plan_command(),
            lock_command(),
            tune_command(),
            check_command(),
            inspect_command(),
            repair_command(),
            verify_command(),
            index_command(),
            explain_command(),
            init_command(),
            shell_command(),
            doctor_command(),
            cache_command(),
            schema_command(),
            completions_command(all_commands)};
}

// Known before the arguments are parsed, so that wrong usage is reported in JSON too.
bool asks_for_json(const Strings& words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == "--format=json" || (words[i] == "json" && i > 0 && words[i - 1] == "--format")) {
            return true;
        }
    }
    return false;
}

// The next file to be opened would take a closed stream's number, and with it our output.
void fill_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) std::ignore = open("/dev/null", O_RDWR);
    }
}

void print(const std::string& text) {
    if ((std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) &&
        errno != EPIPE) {
        fail_on_file("write", "standard output", errno);
    }
}

void add_step_summary(const Report& report) {
    const std::optional<std::string> path = environment_variable("GITHUB_STEP_SUMMARY");
    if (!path) return;
    const std::string summary = render_step_summary(report);
    if (write(Descriptor(*path, O_WRONLY | O_CREAT | O_APPEND).number(), summary.data(), summary.size()) <
        0) {
        fail_on_file("write", *path, errno);
    }
}

std::string render(const Report& report, const std::string& format) {
    if (format == "json") return render_json(report);
    if (format == "html") return render_html(report);
    return format == "github" ? render_annotations(report) : render_text(report);
}

Error error_for(int signal) {
    if (signal != SIGALRM)
        return {Exit::host, "interrupted", "run it again: it goes on from what is in the cache"};
    return {Exit::out_of_time, "stopped at the time limit, with more to do",
            "run it again, here or elsewhere with --load-stages: it goes on from the stages that are done"};
}

int run_command(int count, const char* const* arguments) {
    try {
        const Invocation invocation = parse_arguments(all_commands(), count, arguments);
        const Report report = invocation.run();
        clear_status();
        print(render(report, invocation.format));
        if (invocation.format == "github") add_step_summary(report);
        return static_cast<int>(report.exit);
    } catch (...) {
        const int signal = interrupt_signal();
        const Error error = signal != 0 ? error_for(signal) : current_error();
        clear_status();
        std::fputs(render_error(error, wants_colour(STDERR_FILENO)).c_str(), stderr);
        if (asks_for_json({arguments, arguments + count})) {
            std::fputs(render_json(report_of(error)).c_str(), stdout);
        }
        return signal != 0 && signal != SIGALRM ? 128 + signal : static_cast<int>(error.exit());
    }
}

}  // namespace

int run_program(int count, const char* const* arguments) {
    fill_closed_streams();
    catch_interrupts();
    const std::time_t start = std::time(nullptr);
    const int status = run_command(count, arguments);
    try {
        if (interrupt_signal() == 0) trim_cache(start - 1);  // File times lag the clock a little.
    } catch (...) {
        warn(std::string("the cache could not be trimmed: ") + current_error().what());
    }
    return status;
}

}  // namespace relctl
