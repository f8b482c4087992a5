#include "base/progress.hpp"

#include <cstdio>
#include <fmt/format.h>
#include <mutex>
#include <set>
#include <unistd.h>

#include "base/host.hpp"
#include "base/text.hpp"

namespace relctl {
namespace {

bool is_live() {
    static const bool live = is_terminal(STDERR_FILENO) && !environment_variable("CI");
    return live;
}

// One call to stdio, which locks the stream, so lines of different threads never mix.
void emit(const std::string& text) { std::fputs(((is_live() ? "\r\x1b[K" : "") + text).c_str(), stderr); }

}  // namespace

void say(const std::string& line) { emit(printable(line) + "\n"); }

void show_status(const std::string& line) {
    // Wrapping is off while the status is written: only one row can be erased.
    emit(is_live() ? "\x1b[?7l" + printable(line) + "\x1b[?7h" : printable(line) + "\n");
}

void clear_status() { emit(""); }

int seconds_between_statuses() { return is_live() ? 1 : 15; }

void warn(const std::string& message) {
    static std::mutex mutex;
    static std::set<std::string> said;
    const std::scoped_lock lock(mutex);
    if (said.insert(message).second) say("warning: " + message);
}

void Heartbeat::beat() {
    const double seconds = watch_.seconds();
    if (activity_.empty() || seconds < next_) return;
    show_status(fmt::format("{} ({:.0f} s)", activity_, seconds));
    next_ = seconds + seconds_between_statuses();
}

}  // namespace relctl
