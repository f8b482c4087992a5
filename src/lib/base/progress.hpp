#pragma once

#include <chrono>
#include <string>

namespace relctl {

// Progress goes to standard error, from any thread.

// A line that stays.
void say(const std::string& line);

// Says each warning once in a run, however many cores meet it.
void warn(const std::string& message);

// On a terminal it replaces the last status; in CI or a log it is a plain line.
void show_status(const std::string& line);
void clear_status();
int seconds_between_statuses();  // Of work that goes on.

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Shows, now and then, that something silent is still going on.
class Heartbeat {
public:
    Heartbeat(std::string activity, double first_seconds)
        : activity_(std::move(activity)), next_(first_seconds) {}

    // Call it often. It prints only when it is time to.
    void beat();

private:
    std::string activity_;
    double next_;
    Stopwatch watch_;
};

}  // namespace relctl
